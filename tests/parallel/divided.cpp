#include <parallel/devices.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/faults.hpp>

#include <viennacl_ext/parallel/divided_solver.hpp>
#include <viennacl_ext/synthetic/systems.hpp>

#include <boost/thread/barrier.hpp>

#include <thread>

namespace parallel_divided_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using la::krylov_method, la::preconditioner;
using test::says;
using rows = la::compressed_rows<double>;
using doubles = std::vector<double>;
using matrix = vx::parallel::divided_matrix<double>;
using solver = vx::parallel::divided_solver<double>;

constexpr double tolerance = 1e-8;

/// Shared, so that each context builds its programs once. Never destroyed, as test::device().
const vx::parallel::device_group& group_of(std::size_t size) {
  static auto* const groups = new std::map<std::size_t, vx::parallel::device_group>;
  return groups->try_emplace(size, test::devices(size)).first->second;
}

rows rows_of(const vx::synthetic::sparse_system& system) {
  return {system.rows(), system.starts, system.columns, system.values};
}

rows grid(vx::synthetic::grid_point size, const vx::synthetic::diffusion_params& prm = {}) {
  return rows_of(vx::synthetic::diffusion(size, prm));
}

doubles times(const rows& a, const doubles& x) {
  doubles y(a.rows());
  for (std::size_t row = 0; row < y.size(); ++row)
    for (std::size_t k = a.starts[row]; k < a.starts[row + 1]; ++k)
      y[row] += a.values[k] * x[a.columns[k]];
  return y;
}

/// Halves, whose sums and products are exact.
doubles wavy(std::size_t size) {
  doubles x(size);
  for (std::size_t i = 0; i < size; ++i)
    x[i] = std::round(8 * std::sin(static_cast<double>(i + 1))) / 2;
  return x;
}

double relative_gap(const doubles& found, const doubles& expected) {
  double miss = 0, size = 0;
  for (std::size_t i = 0; i < expected.size(); ++i) {
    miss += std::pow(found.at(i) - expected[i], 2);
    size += std::pow(expected[i], 2);
  }
  return std::sqrt(miss / size);
}

/// These rows of `a`, with column j as `new_columns[j]` if there are any.
rows picked(const rows& a, const std::vector<cl_uint>& which,
            const std::vector<cl_uint>& new_columns = {}) {
  rows made{a.width};
  for (const cl_uint row : which) {
    for (std::size_t k = a.starts[row]; k < a.starts[row + 1]; ++k) {
      made.columns.push_back(new_columns.empty() ? a.columns[k] : new_columns[a.columns[k]]);
      made.values.push_back(a.values[k]);
    }
    made.starts.push_back(made.columns.size());
  }
  return made;
}

std::vector<cl_uint> from_to(std::size_t first, std::size_t end) {
  std::vector<cl_uint> all(end - first);
  std::iota(all.begin(), all.end(), first);
  return all;
}

rows shuffled(const rows& a) {
  std::vector<cl_uint> order = from_to(0, a.rows()), places = order;
  std::shuffle(order.begin(), order.end(), std::mt19937(3));
  for (cl_uint place = 0; place < order.size(); ++place)
    places[order[place]] = place;
  return picked(a, order, places);
}

/// Checks the true residual, and gives the iterations.
int iterations_on(const matrix& divided, const rows& a, const la::solver_params& prm,
                  const doubles& motions = {}) {
  const doubles b = times(a, wavy(a.rows()));
  solver solve(divided, prm);
  solve.set_near_null_space(motions.size() / a.rows(), motions);
  doubles x;
  const la::solver_report report = solve(b, x);
  BOOST_TEST(report.converged(), report.status);
  BOOST_TEST(relative_gap(times(a, x), b) <= tolerance);
  return report.iterations;
}

/// Threads that stand for processes.
class cluster {
public:
  explicit cluster(std::size_t size) : posted_(size), all_there_(size) {}

  /// Calls `work(link)` for each rank, and gives what each has thrown.
  template <typename Work>
  std::vector<std::string> run(const Work& work) {
    std::vector<std::string> failures(posted_.size());
    std::vector<std::thread> ranks;
    ranks.reserve(posted_.size());
    for (std::size_t index = 0; index < posted_.size(); ++index)
      ranks.emplace_back([&, index] {
        try {
          work(std::make_shared<link>(*this, index));
        } catch (const std::exception& failure) {
          failures[index] = failure.what();
        }
      });
    for (std::thread& each : ranks)
      each.join();
    return failures;
  }

private:
  struct link : vx::parallel::rank_link {
    link(cluster& shared, std::size_t number) : all(shared), own(number) {}

    std::size_t index() const override { return own; }
    std::size_t size() const override { return all.posted_.size(); }
    std::vector<std::string> exchange(std::vector<std::string> messages) override {
      all.posted_[own] = messages;
      all.all_there_.wait();
      for (std::size_t other = 0; other < messages.size(); ++other)
        messages[other] = all.posted_[other][own];
      all.all_there_.wait();
      return messages;
    }

    cluster& all;
    std::size_t own;
  };

  std::vector<std::vector<std::string>> posted_;
  boost::barrier all_there_;
};

using shared_link = std::shared_ptr<vx::parallel::rank_link>;

bool all_have_double() {
  const std::vector<vx::device_info> all = vx::usable_devices();
  return std::all_of(all.begin(), all.end(), std::mem_fn(&vx::device_info::has_double));
}

} // namespace

BOOST_AUTO_TEST_SUITE(divided, *test::only_if(all_have_double))

// On one thread, as Oclgrind needs: the part's messages come back to it.
BOOST_AUTO_TEST_CASE(a_halo_adds_the_ghosts_entries, *boost::unit_test::label("tiny")) {
  const vx::context& ctx = test::device();
  const la::detail::team echo(0, 2, [](auto messages) { return messages; });
  // Column 3 is unknown 2 again, column 4 is not used, and column 5 is unknown 0.
  const rows a{6, {0, 2, 3, 6}, {5, 0, 1, 1, 3, 5}, {1, 2, 3, 4, 5, 6}};
  la::detail::halo<double> edge(ctx, echo,
                                {la::detail::uploaded(ctx, a), {{0, 2}, {0, 1}, {0, 0}}});
  const auto x = la::to_device(ctx, 3, 1, doubles{1, 10, 100}.data());
  const auto y = la::to_device(ctx, 3, 1, doubles(3).data());
  using columns = la::detail::matrix_operand<double>;
  edge.multiply(columns(y).column(0), columns(x).column(0), {2});
  BOOST_TEST(la::to_host(y) == doubles({6, 60, 1092}));
  BOOST_TEST(la::detail::downloaded(ctx, edge.detached()).values == doubles({0, 2, 3, 4, 0, 0}));
  BOOST_TEST(la::detail::downloaded(ctx, edge.attached().a).columns ==
             std::vector<cl_uint>({4, 0, 1, 1, 3, 4}));
}

BOOST_AUTO_TEST_CASE(products_are_exact) {
  vx::synthetic::diffusion_params windy;
  windy.wind = 3;
  const rows a = shuffled(grid({6, 5, 5}, windy));
  const doubles x = wavy(a.rows()), y = times(a, x);
  const matrix divided(group_of(2), a, {{}, {1, 1}});
  BOOST_TEST(divided.parts()[1].ghosts > 0U);
  auto there = divided.vector(x);
  divided.multiply(there, there);
  BOOST_TEST(there.to_host() == y);
  BOOST_TEST(dot(there, divided.vector(x)) ==
             std::inner_product(x.begin(), x.end(), y.begin(), 0.0));

  there.for_each_part(
      [](const vx::context&, std::size_t worker, viennacl::vector_base<double>& own) {
        la::scaled_sum(own, static_cast<double>(worker), own);
      });
  doubles expected = y;
  for (const std::size_t row : divided.rows_of(0))
    expected[row] = 0;
  BOOST_TEST(there.to_host() == expected);
}

BOOST_AUTO_TEST_CASE(parts_follow_the_speeds_and_a_poor_numbering_is_mended) {
  const rows a = grid({12, 12, 24});
  const std::vector<matrix::part_size> sizes = matrix(group_of(3), a, {{}, {1, 0, 3}}).parts();
  BOOST_TEST(std::abs(sizes[2].entries / static_cast<double>(sizes[0].entries) - 3) < 0.2);
  BOOST_TEST((sizes[1].rows == 0 && sizes[0].ghosts == 12 * 12));
#ifdef VIENNACL_EXT_WITH_METIS
  BOOST_TEST(matrix(group_of(2), shuffled(a), {{}, {1, 1}, false}).parts()[0].ghosts > 1500U);
  BOOST_TEST(matrix(group_of(2), shuffled(a), {{}, {1, 1}}).parts()[0].ghosts < 200U);
#endif
}

BOOST_AUTO_TEST_CASE(multigrid_takes_about_as_many_iterations) {
  vx::synthetic::diffusion_params jumping, layered;
  jumping.conductivity = vx::synthetic::chessboard_conductivity;
  layered.along_axes = {1, 1, 1000};
  const vx::synthetic::sparse_system solid = vx::synthetic::elasticity({7, 7, 14});
  const la::solver_params prm{tolerance, 200, preconditioner::amg};
  for (const auto& [a, motions] :
       std::vector<std::pair<rows, doubles>>{{grid({24, 24, 24}, jumping), {}},
                                             {grid({14, 14, 30}, layered), {}},
                                             {shuffled(grid({14, 14, 14})), {}},
                                             {rows_of(solid), solid.near_null_space}}) {
    const int alone = iterations_on({group_of(1), a}, a, prm, motions);
    for (const doubles& speeds : {doubles{1, 1, 1}, doubles{0, 2, 1}})
      BOOST_TEST(iterations_on({group_of(3), a, {{}, speeds}}, a, prm, motions) <= 1.5 * alone);
  }
}

BOOST_AUTO_TEST_CASE(each_method_with_jacobi_takes_the_same_steps) {
  vx::synthetic::diffusion_params windy;
  windy.wind = 1;
  for (const krylov_method method :
       {krylov_method::cg, krylov_method::bicgstab, krylov_method::gmres}) {
    const rows a = method == krylov_method::cg ? grid({8, 8, 8}) : grid({8, 8, 8}, windy);
    const matrix divided(group_of(3), a, {{}, {1, 2, 1}});
    la::solver_params prm{tolerance, 200, preconditioner::jacobi};
    prm.method = method;
    const int alone = iterations_on({group_of(1), a}, a, prm);
    BOOST_TEST(std::abs(iterations_on(divided, a, prm) - alone) <= 2);
    prm.precondition = preconditioner::incomplete;
    BOOST_TEST(iterations_on(divided, a, prm) < alone);
    prm.precondition = preconditioner::dense_lu;
    BOOST_TEST(iterations_on(divided, a, prm) == 1);
  }
}

BOOST_AUTO_TEST_CASE(floating_parts_are_joined_across_devices) {
  // A walled block, a node that is not used, and a rod that is held at its far end alone.
  vx::synthetic::diffusion_params walled;
  walled.has_walls = true;
  rows a = grid({5, 5, 12}, walled);
  const std::size_t block = a.rows();
  a.starts.push_back(a.starts.back());
  const rows rod = grid({200, 1, 1}, walled);
  for (std::size_t k = 0; k < rod.values.size(); ++k) {
    a.columns.push_back(rod.columns[k] + block + 1);
    a.values.push_back(rod.values[k] + (k + 1 == rod.values.size() ? 1 : 0));
  }
  for (std::size_t row = 1, first = a.starts.back(); row <= rod.rows(); ++row)
    a.starts.push_back(first + rod.starts[row]);
  a.width = a.rows();

  doubles truth = wavy(a.rows());
  const double mean = std::accumulate(truth.data(), truth.data() + block, 0.0) / block;
  std::for_each_n(truth.begin(), block, [&](double& each) { each -= mean; });
  truth[block] = 0;
  doubles b = times(a, truth), x;
  b[0] += 1e-4; // as rounding leaves it
  solver solve({group_of(3), a, {{}, {1, 2, 0.5}, false}}, {1e-10});
  BOOST_TEST(solve(b, x).converged());
  BOOST_TEST(relative_gap(x, truth) < 1e-4);
  b[0] += 1;
  BOOST_TEST(solve(b, x).status == la::solver_status::inconsistent);

  doubles constant(a.rows());
  std::fill_n(constant.begin(), block, 3);
  solve.set_null_space(1, constant);
  BOOST_TEST(solve(b, x).inconsistency > 0);
  BOOST_TEST(solve(times(a, truth), x).converged());
  BOOST_TEST(relative_gap(x, truth) < 1e-4);
}

BOOST_AUTO_TEST_CASE(ranks_give_the_bits_of_one_process) {
  const rows a = grid({10, 10, 18});
  const doubles b = times(a, wavy(a.rows()));
  doubles expected;
  const matrix together(group_of(3), a, {{}, {1, 1, 1}, false});
  BOOST_TEST(solver(together, {tolerance})(b, expected).converged());

  const std::array groups{group_of(2), group_of(1)};
  const std::array<std::size_t, 3> starts{0, together.rows_of(2).front(), a.rows()};
  std::array<doubles, 2> whole, own;
  BOOST_TEST(cluster(2).run([&](const shared_link& ranks) {
    const std::size_t rank = ranks->index();
    const vx::parallel::division_params prm{ranks, doubles(groups[rank].size(), 1), false};
    static_cast<void>(solver({groups[rank], a, prm}, {tolerance})(b, whole[rank]));
    const rows part = picked(a, from_to(starts[rank], starts[rank + 1]));
    static_cast<void>(
        solver({groups[rank], part, prm}, {tolerance})(times(part, wavy(a.rows())), own[rank]));
  }) == std::vector<std::string>(2));
  // Unlike devices would get other rows.
  if (group_of(3).device(2).kind == group_of(1).device(0).kind)
    BOOST_TEST(whole[0] == expected);
  BOOST_TEST(whole[1] == whole[0]);
  own[0].insert(own[0].end(), own[1].begin(), own[1].end());
  BOOST_TEST(relative_gap(own[0], expected) < 1e-6);
}

BOOST_AUTO_TEST_CASE(a_failure_on_one_rank_reaches_all) {
  const rows a = grid({6, 6, 8});
  const std::array groups{group_of(2), group_of(1)};
  const auto fails_with = [&](const char* cause, const auto& work) {
    for (const std::string& failure : cluster(2).run([&](const shared_link& ranks) {
           work(ranks->index() == 1, groups[ranks->index()], vx::parallel::division_params{ranks});
         }))
      BOOST_TEST(failure.find(cause) != std::string::npos, cause << " in " << failure);
  };
  fails_with("different matrices", [&](bool is_odd, const auto& group, const auto& how) {
    rows own = a;
    own.values[0] += is_odd ? 1 : 0;
    const matrix refused(group, own, how);
  });
  fails_with("each row on one", [&](bool /*is_odd*/, const auto& group, const auto& how) {
    const matrix refused(group, picked(a, from_to(0, 9)), how);
  });
  fails_with("has 3 elements", [&](bool is_odd, const auto& group, const auto& how) {
    matrix(group, a, how).vector(doubles(is_odd ? 3 : a.rows()));
  });
  fails_with("same parameters", [&](bool is_odd, const auto& group, const auto& how) {
    doubles x;
    static_cast<void>(solver({group, a, how}, {is_odd ? 1e-3 : 1e-4})(wavy(a.rows()), x));
  });
  fails_with("enough", [&](bool is_odd, const auto& group, const auto& how) {
    la::solver_params prm{tolerance, 200, preconditioner::none};
    if (is_odd)
      prm.progress = [](int, double) -> bool { throw vx::error("enough"); };
    doubles x;
    static_cast<void>(solver({group, a, how}, prm)(wavy(a.rows()), x));
  });
}

BOOST_AUTO_TEST_CASE(progress_runs_on_the_callers_thread_and_may_stop) {
  const rows a = grid({8, 8, 8});
  la::solver_params prm{tolerance, 200, preconditioner::none};
  prm.progress = [caller = std::this_thread::get_id()](int, double) {
    return std::this_thread::get_id() != caller;
  };
  doubles x;
  const matrix divided(group_of(2), a);
  BOOST_TEST(solver(divided, prm)(wavy(a.rows()), x).status == la::solver_status::stopped);
  prm.progress = [&](int, double) { return divided.vector().to_host().empty(); };
  BOOST_CHECK_EXCEPTION(static_cast<void>(solver(divided, prm)(wavy(a.rows()), x)),
                        vx::argument_error, says("its own device group"));
}

BOOST_AUTO_TEST_CASE(a_part_that_fails_ends_the_solve_and_the_next_is_sound) {
  const rows a = grid({8, 8, 9});
  const matrix divided(group_of(2), a, {{}, {1, 1}});
  const doubles b = wavy(a.rows());
  doubles expected;
  BOOST_TEST(solver(divided, {1e-3})(b, expected).converged());
  for (const test::driver_call kind : {test::driver_call::allocation, test::driver_call::launch})
    for (int spared = 0;; spared += 1 + spared / 2) {
      solver solve(divided, {1e-3});
      doubles x;
      if (!test::meets_fault(kind, spared, [&] { static_cast<void>(solve(b, x)); }))
        break;
      BOOST_TEST(solve(b, x).converged());
      BOOST_TEST(x == expected);
    }
}

BOOST_AUTO_TEST_CASE(two_devices_take_what_one_refuses) {
  const rows a = grid({16, 16, 16});
  vx::device_info small = test::devices(1).front();
  small.max_allocation_bytes = 3 * a.values.size() * sizeof(double) / 4;
  BOOST_CHECK_EXCEPTION(matrix(vx::parallel::device_group({small}), a), vx::device_error,
                        says("allows at most"));
  const matrix divided(vx::parallel::device_group({small, small}), a);
  auto x = divided.vector(wavy(a.rows()));
  divided.multiply(x, x);
  BOOST_TEST(x.to_host() == times(a, wavy(a.rows())));
}

BOOST_AUTO_TEST_CASE(wrong_arguments_are_named) {
  const rows a = grid({3, 3, 3});
  rows outside = a;
  outside.columns.back() = 27;
  const auto& group = group_of(2);
  BOOST_CHECK_EXCEPTION(matrix(group, outside), vx::argument_error, says("column 27"));
  BOOST_CHECK_EXCEPTION(matrix(group, picked(a, {0})), vx::argument_error, says("1x27"));
  BOOST_CHECK_EXCEPTION(matrix(group, a, {{}, {1}}), vx::argument_error, says("speeds"));
  BOOST_CHECK_EXCEPTION(matrix(group, a, {{}, {0, 0}}), vx::argument_error, says("all be 0"));
  auto foreign = matrix(group, a).vector();
  BOOST_CHECK_EXCEPTION(matrix(group, a).multiply(foreign, foreign), vx::argument_error,
                        says("the matrix that made it"));
  iterations_on({group, a}, a, {tolerance});
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace parallel_divided_tests

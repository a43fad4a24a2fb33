#include <linalg/operands.hpp>
#include <reference/dense_solve.hpp>

#include <viennacl_ext/linalg/solvers/cg.hpp>
#include <viennacl_ext/linalg/sparse.hpp>

#include <viennacl/linalg/cg.hpp>

namespace linalg_solver_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using boost::unit_test::label;
using la::solver_status;
using test::arena;
using test::doubles;
using test::precisions;

template <typename T>
viennacl::compressed_matrix<T> on_device(const reference::sparse_rows& rows) {
  std::vector<cl_uint> starts{0}, columns;
  std::vector<T> values;
  for (const auto& row : rows) {
    for (const auto& [column, value] : row) {
      columns.push_back(column);
      values.push_back(static_cast<T>(value));
    }
    starts.push_back(columns.size());
  }
  viennacl::compressed_matrix<T> matrix(test::on_device());
  matrix.set(starts.data(), columns.data(), values.data(), rows.size(), rows.size(), values.size());
  return matrix;
}

/// One system as a matrix on the host and as an operator on the device.
template <typename T>
struct grid_system {
  explicit grid_system(vx::extent size, double heaviest_mass = 1) : rows(size.pixels()) {
    doubles mass = test::eighths(rows.size()), right = test::eighths(rows.size()),
            down = test::eighths(rows.size());
    for (unsigned i = 0; i < rows.size(); ++i) {
      rows[i][i] += mass[i] = mass[i] > 1 ? heaviest_mass : 0.125;
      right[i] += 2;
      down[i] += 2;
      if ((i + 1) % size.width != 0)
        reference::join(rows, i, i + 1, right[i]);
      if (i + size.width < rows.size())
        reference::join(rows, i, i + size.width, down[i]);
    }
    laplacian.assign(size, arena<T>(mass).whole(), arena<T>(right).whole(), arena<T>(down).whole());
  }

  reference::sparse_rows rows;
  la::grid_laplacian<T> laplacian{test::device()};
};

/// Has no diagonal and no fused product.
template <typename T>
struct users_operator {
  const viennacl::compressed_matrix<T>& matrix;

  std::size_t size1() const { return matrix.size1(); }
  void apply(const viennacl::vector_base<T>& x, viennacl::vector_base<T>& y) const {
    la::multiply(y, matrix, x);
  }
};

template <typename T>
void check_every_operator(vx::extent size) {
  const grid_system<T> system(size);
  const auto matrix = on_device<T>(system.rows);
  const std::size_t n = size.pixels();
  const doubles truth = test::eighths(n);
  const arena<T> b(reference::product(system.rows, truth));
  const double tolerance = sizeof(T) == 4 ? 1e-6 : 1e-13;
  la::cg<T> solver(test::device(), {tolerance});

  const auto check = [&](const auto& a) {
    arena<T> x(2 * n);
    const la::cg_report report = solver(a, b.whole(), x.vector(1, 2, n));
    BOOST_TEST(report.converged());
    BOOST_TEST(report.residual <= tolerance);
    BOOST_TEST((report.iterations > 0 || n == 1));
    for (std::size_t i = 0; i < n; ++i)
      x.expected[1 + 2 * i] = truth[i];
    BOOST_TEST(x.as_expected(300 * tolerance));
  };
  check(matrix);
  check(system.laplacian);
  check(users_operator<T>{matrix});
}

} // namespace

BOOST_AUTO_TEST_SUITE(solver)

BOOST_AUTO_TEST_CASE(few_enough_for_oclgrind, *label("small")) {
  check_every_operator<float>({3, 2});
}

BOOST_AUTO_TEST_CASE_TEMPLATE(every_operator_finds_the_known_solution, T, precisions) {
  if (test::lacks_precision<T>())
    return;
  for (vx::extent size : {vx::extent{1, 1}, {1, 40}, {23, 9}, {260, 131}})
    check_every_operator<T>(size);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(products_in_place, T, precisions) {
  if (test::lacks_precision<T>())
    return;
  const grid_system<T> system({13, 11});
  reference::sparse_rows long_rows = system.rows;
  for (unsigned i = 0; i < 143; ++i)
    for (unsigned j = 0; j < i; j += 2)
      long_rows[i][j] = 0.25;
  long_rows[7].clear();
  for (const auto& rows : {system.rows, long_rows}) {
    arena<T> x(143);
    la::multiply(x.whole(), on_device<T>(rows), x.whole());
    x.expected = reference::product(rows, x.expected);
    BOOST_TEST(x.as_expected());
  }
  arena<T> x(143), diagonal(143);
  auto view = x.whole(), diagonal_view = diagonal.whole();
  system.laplacian.apply(view, view);
  system.laplacian.diagonal(diagonal_view);
  x.expected = reference::product(system.rows, x.expected);
  for (unsigned i = 0; i < 143; ++i)
    diagonal.expected[i] = system.rows[i].at(i);
  BOOST_TEST(x.as_expected());
  BOOST_TEST(diagonal.as_expected());
}

BOOST_AUTO_TEST_CASE(viennacls_own_solver_accepts_the_laplacian) {
  if (test::lacks_precision<double>())
    return;
  const grid_system<double> system({12, 9});
  arena<double> x(108);
  const viennacl::vector<double> b = x.whole();
  const viennacl::vector<double> solved =
      viennacl::linalg::solve(system.laplacian, b, viennacl::linalg::cg_tag(1e-10, 300));
  la::scaled_sum(x.whole(), 1, solved);
  x.expected = reference::solve(system.rows, x.expected);
  BOOST_TEST(x.as_expected(1e-7));
}

BOOST_AUTO_TEST_CASE(jacobi_and_a_warm_start_save_iterations) {
  const grid_system<float> system({30, 20}, 4096);
  const arena<float> b(600), x(600);
  la::solver_params prm;
  prm.precondition = la::preconditioner::none;
  const int plain = la::solve_cg(system.laplacian, b.whole(), x.whole(), prm).iterations;
  BOOST_TEST(2 * la::solve_cg(system.laplacian, b.whole(), x.whole()).iterations < plain);
  prm.warm_start = true;
  const la::cg_report again = la::solve_cg(system.laplacian, b.whole(), x.whole(), prm);
  BOOST_TEST(again.converged());
  BOOST_TEST(again.iterations == 0);
}

BOOST_AUTO_TEST_CASE(the_report_is_true_of_the_result) {
  const grid_system<float> system({30, 20});
  for (const auto& [prm, status] :
       {std::pair(la::solver_params{1e-6, 5}, solver_status::iteration_limit),
        {la::solver_params{1e-12, 5000}, solver_status::stalled}}) {
    const arena<float> both(600);
    const la::cg_report report = la::solve_cg(system.laplacian, both.whole(), both.whole(), prm);
    const doubles reached = reference::product(system.rows, both.held());
    double miss = 0, size = 0;
    for (std::size_t i = 0; i < 600; ++i) {
      miss += std::pow(reached[i] - both.expected[i], 2);
      size += std::pow(both.expected[i], 2);
    }
    BOOST_TEST(to_string(report.status) == to_string(status));
    BOOST_TEST(std::abs(report.residual - std::sqrt(miss / size)) < 1e-6);
    BOOST_TEST((report.iterations == prm.max_iterations) ==
               (status == solver_status::iteration_limit));
  }
}

BOOST_AUTO_TEST_CASE(right_hand_sides_of_any_size) {
  const auto matrix = on_device<float>({{{0, 2}, {1, 1}}, {{0, 1}, {1, 3}}});
  for (double size : {0.0, 1e-30, 1e30}) {
    arena<float> x(2);
    BOOST_TEST(
        la::solve_cg(matrix, arena<float>({4 * size, 7 * size}).whole(), x.whole()).converged());
    x.expected = {size, 2 * size};
    BOOST_TEST(x.as_expected(1e-5 * size));
  }
}

BOOST_AUTO_TEST_CASE(breakdown_and_nan_are_reported_and_leave_x_alone) {
  const auto fails = [](const reference::sparse_rows& rows, const doubles& b,
                        solver_status status) {
    for (auto precondition : {la::preconditioner::none, la::preconditioner::jacobi}) {
      const arena<float> x(2);
      const la::cg_report report = la::solve_cg(on_device<float>(rows), arena<float>(b).whole(),
                                                x.whole(), {1e-5, 100, precondition});
      BOOST_TEST(to_string(report.status) == to_string(status));
      BOOST_TEST(std::isnan(report.residual));
      BOOST_TEST(x.as_expected());
    }
  };
  fails({{{0, 1}, {1, 2}}, {{0, 2}, {1, 1}}}, {1, 0}, solver_status::breakdown);
  fails({{{0, 1}}, {{1, 0}}}, {0, 1}, solver_status::breakdown);
  fails({{{0, 1}}, {{1, NAN}}}, {1, 1}, solver_status::not_finite);
  fails({{{0, 1}}, {{1, 1}}}, {1, NAN}, solver_status::not_finite);
  fails({{{0, 1}}, {{1, 1}}}, {INFINITY, 1}, solver_status::not_finite);
}

BOOST_AUTO_TEST_CASE(refusals) {
  const auto matrix = on_device<float>({{{0, 1}}, {{1, 1}}});
  const arena<float> two(2), three(3);
  BOOST_CHECK_EXCEPTION((void)la::solve_cg(matrix, three.whole(), two.whole()), vx::argument_error,
                        test::says("right-hand side has 3 elements"));
  BOOST_CHECK_EXCEPTION((void)la::solve_cg(users_operator<float>{matrix}, two.whole(), two.whole(),
                                           {1e-5, 9, la::preconditioner::jacobi}),
                        vx::argument_error, test::says("diagonal()"));
  BOOST_CHECK_EXCEPTION((void)la::cg<float>(vx::context::best())(matrix, two.whole(), two.whole()),
                        vx::argument_error, test::says("different OpenCL contexts"));
  BOOST_CHECK_EXCEPTION(la::cg<float>(test::device(), {NAN}), vx::argument_error,
                        test::says("tolerance"));
}

BOOST_AUTO_TEST_CASE(a_sparse_product_takes_a_slice_that_runs_backwards) {
  const grid_system<float> system({5, 4});
  arena<float> x(20), y(20);
  la::multiply(y.whole(), on_device<float>(system.rows), x.vector(19, test::backwards, 20));
  y.expected = reference::product(system.rows, {x.expected.rbegin(), x.expected.rend()});
  BOOST_TEST(y.as_expected());
}

BOOST_AUTO_TEST_CASE(a_switch_of_queue_is_refused) {
  const vx::context first = vx::context::best();
  const vx::image<float> ones(first, vx::host_image<float>({2, 2}, 1));
  auto x = ones.as_vector();
  la::grid_laplacian<float> laplacian(first);
  laplacian.assign({2, 2}, x, x, x);
  la::cg<float> solver(first);
  first.finish();

  first.viennacl().add_queue(first.device().id);
  first.viennacl().switch_queue(1);
  const auto why = test::says("another queue");
  BOOST_CHECK_EXCEPTION((void)solver(laplacian, x, x), vx::argument_error, why);
  BOOST_CHECK_EXCEPTION((void)la::solve_cg(laplacian, x, x), vx::argument_error, why);
  BOOST_CHECK_EXCEPTION(laplacian.apply(x, x), vx::argument_error, why);
  BOOST_CHECK_EXCEPTION(laplacian.assign({2, 2}, x, x, x), vx::argument_error, why);
  first.viennacl().switch_queue(0);
  BOOST_TEST(solver(laplacian, x, x).converged());
}

BOOST_AUTO_TEST_CASE(solving_on_after_a_stall_gains_little) {
  // A chain so long that the first round's true residual ends above that of x = 0.
  constexpr unsigned n = 5000;
  reference::sparse_rows chain(n);
  doubles load(n);
  for (unsigned i = 0; i < n; ++i) {
    load[i] = 1 + std::sin(i) / 2;
    if (i > 0)
      reference::join(chain, i - 1, i, 1);
  }
  chain[0][0] = chain[n - 1][n - 1] = 2;
  const auto matrix = on_device<float>(chain);
  const arena<float> b(load), x(n);
  la::solver_params prm{1e-5, 100'000};
  const la::cg_report first = la::solve_cg(matrix, b.whole(), x.whole(), prm);
  prm.warm_start = true;
  BOOST_TEST(to_string(first.status) == to_string(solver_status::stalled));
  BOOST_TEST(first.residual < 2 * la::solve_cg(matrix, b.whole(), x.whole(), prm).residual);
}

BOOST_AUTO_TEST_CASE(a_copy_of_a_laplacian_has_weights_of_its_own) {
  const grid_system<float> system({3, 2});
  la::grid_laplacian<float> copy = system.laplacian;
  arena<float> x(6);
  auto view = x.whole();
  copy.assign({3, 2}, view, view, view);
  system.laplacian.apply(view, view);
  x.expected = reference::product(system.rows, x.expected);
  BOOST_TEST(x.as_expected());
}

BOOST_AUTO_TEST_CASE(empty_systems_and_matrices_with_no_entries) {
  viennacl::vector<float> none;
  BOOST_TEST(
      la::solve_cg(viennacl::compressed_matrix<float>(test::on_device()), none, none).converged());

  const viennacl::compressed_matrix<float> zero(2, 2, test::on_device());
  arena<float> b({1, 2}), x({3, 4});
  BOOST_CHECK_EXCEPTION((void)la::solve_cg(zero, none, x.whole()), vx::argument_error,
                        test::says("right-hand side has 0 elements"));
  for (auto precondition : {la::preconditioner::none, la::preconditioner::jacobi})
    BOOST_TEST((la::solve_cg(zero, b.whole(), x.whole(), {1e-5, 9, precondition}).status ==
                solver_status::breakdown));
  la::multiply(x.whole(), zero, b.whole());
  x.expected = {0, 0};
  BOOST_TEST(x.as_expected());
}

BOOST_AUTO_TEST_CASE(params_are_checked_without_a_device_and_statuses_print) {
  BOOST_CHECK_EXCEPTION(validate(la::solver_params{2}), vx::argument_error,
                        test::says("tolerance"));
  BOOST_CHECK_EXCEPTION(validate(la::solver_params{0, 1, la::preconditioner{9}}),
                        vx::argument_error, test::says("from automatic to dense_lu"));
  BOOST_TEST(vx::concat(solver_status::iteration_limit) == "reached the iteration limit");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_solver_tests

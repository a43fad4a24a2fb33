#include <linalg/systems.hpp>

namespace linalg_as_assembled_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using la::solver_status;
using test::fetched;
using test::largest;
using test::sparse;
using test::uploaded;

sparse with_walls(int side) {
  return test::diffusion({side, side, 1}, {{1, 1, 1}, {}, true});
}

sparse with_row_pinned(sparse a, int row) {
  a.row(row) *= 0;
  a.coeffRef(row, row) = 1;
  return a;
}

/// Stokes flow on a staggered grid, with the pressures first or last. They float.
sparse stokes(int side, bool has_pressures_first) {
  const int cells = side * side, faces = side * (side - 1),
            pressures = has_pressures_first ? 0 : 2 * faces,
            speeds = has_pressures_first ? cells : 0;
  test::triplets entries;
  for (const int axis : {0, 1}) {
    test::add_block(entries, test::diffusion({side - 1, side, 1}), speeds + axis * faces,
                    speeds + axis * faces);
    for (int face = 0; face < faces; ++face)
      for (const int end : {0, 1}) {
        const int along = face % (side - 1) + end, across = face / (side - 1);
        const int cell = pressures + (axis == 0 ? across * side + along : along * side + across),
                  speed = speeds + axis * faces + face;
        entries.insert(entries.end(), {{speed, cell, 2.0 * end - 1}, {cell, speed, 2.0 * end - 1}});
      }
  }
  return test::from_triplets(cells + 2 * faces, cells + 2 * faces, entries);
}

struct solution {
  la::solver_report report;
  Eigen::VectorXd x;
};

template <typename T = double>
solution solved(const sparse& a, const Eigen::VectorXd& b, const la::solver_params& prm = {1e-9}) {
  const auto x = uploaded<T>(b);
  solution found{la::solve(uploaded<T>(a), x.whole(), x.whole(), prm), fetched(x)};
  if (found.report.converged() && found.report.inconsistency < prm.tolerance)
    BOOST_TEST(test::true_residual(a, found.x, b) <= (sizeof(T) == 4 ? 2 : 1.01) * prm.tolerance);
  return found;
}

template <typename T = double>
solution check_solves(const sparse& a, const Eigen::VectorXd& truth, int most_iterations) {
  solution found = solved<T>(a, a * truth, {sizeof(T) == 4 ? 1e-5 : 1e-9});
  BOOST_TEST(found.report.status == solver_status::converged);
  BOOST_TEST(found.report.iterations <= most_iterations);
  BOOST_TEST(largest(found.x - truth) < (sizeof(T) == 4 ? 2e-2 : 1e-5));
  return found;
}

Eigen::VectorXd without_means(Eigen::VectorXd x, std::initializer_list<std::pair<int, int>> parts) {
  for (const auto& [first, size] : parts)
    x.segment(first, size).array() -= x.segment(first, size).mean();
  return x;
}

} // namespace

BOOST_AUTO_TEST_SUITE(as_assembled, NEEDS_DOUBLE)

BOOST_AUTO_TEST_CASE(few_enough_for_oclgrind, *boost::unit_test::label("small")) {
  check_solves(test::side_by_side({with_walls(2), sparse(1, 1), with_row_pinned(with_walls(2), 1)}),
               without_means(test::wavy(9), {{0, 4}, {4, 1}}), 2);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(signs_pins_and_penalties_keep_multigrid, T, test::precisions) {
  sparse penalised = with_walls(30);
  penalised.coeffRef(7, 7) += 1e30;
  penalised.coeffRef(500, 500) += 1e12;
  for (const sparse& a : {sparse(-test::diffusion({30, 30, 1})), with_row_pinned(with_walls(30), 0),
                          with_row_pinned(-with_walls(30), 450), penalised}) {
    const la::solver_report report = check_solves<T>(a, test::wavy(900), 22).report;
    BOOST_TEST(report.method == la::krylov_method::cg);
    BOOST_TEST(report.precondition == la::preconditioner::amg);
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(floating_parts_and_unused_nodes_get_a_mean_of_zero, T,
                              test::precisions) {
  const sparse a = test::side_by_side({with_walls(25), sparse(2, 2), test::diffusion({5, 5, 1}),
                                       3 * with_walls(2), with_walls(20)});
  check_solves<T>(
      a, without_means(test::wavy(a.rows()), {{0, 625}, {625, 1}, {626, 1}, {652, 4}, {656, 400}}),
      20);
}

BOOST_AUTO_TEST_CASE(a_right_side_may_be_off_by_rounding_but_by_no_more) {
  const sparse a = with_walls(25);
  const Eigen::VectorXd truth = without_means(test::wavy(625), {{0, 625}}), b = a * truth;
  const solution rounded = solved(a, b.array() + 1e-7 * b.norm() / 25);
  BOOST_TEST(rounded.report.converged());
  BOOST_TEST(rounded.report.residual == 1e-7, boost::test_tools::tolerance(0.01));
  BOOST_TEST(largest(rounded.x - truth) < 1e-6);
  la::solver_params prm{1e-9};
  prm.keep_best = true;
  const solution wrong = solved(a, b.array() + 0.01, prm);
  BOOST_TEST(wrong.report.status == solver_status::inconsistent);
  BOOST_TEST(largest(wrong.x - truth) < 1e-6);
}

BOOST_AUTO_TEST_CASE(rounding_in_large_rows_is_not_blamed_on_small_ones) {
  const auto jumping = [](double contrast) {
    return test::diffusion(
        {20, 20, 1},
        {{1, 1, 1}, [=](vx::synthetic::grid_point at) { return at[0] < 10 ? contrast : 1; }, true});
  };
  const sparse a = test::side_by_side({jumping(1e6), jumping(1e4)});
  const Eigen::VectorXd truth = without_means(test::wavy(800), {{0, 400}, {400, 400}});
  const solution found = solved(a, (a * truth).cast<float>().cast<double>());
  BOOST_TEST(found.report.status == solver_status::converged);
  BOOST_TEST(largest(found.x - truth) < 1e-3);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_residual_that_is_lost_in_rounding_proves_nothing, T,
                              test::precisions) {
  for (const Eigen::MatrixXd& dense :
       {Eigen::MatrixXd{{1, 2, 3}, {4, 5, 6}, {7, 8, 9}},
        Eigen::MatrixXd{{16, 2, 3, 13}, {5, 11, 10, 8}, {9, 7, 6, 12}, {4, 14, 15, 1}}})
    for (Eigen::Index row = 0; row < dense.rows(); ++row) {
      const sparse a = dense.sparseView();
      BOOST_TEST(!solved<T>(a, Eigen::VectorXd::Unit(a.rows(), row), {1e-5}).report.converged());
      BOOST_TEST(solved<T>(a, dense.col(row), {1e-5}).report.converged());
    }
}

BOOST_AUTO_TEST_CASE(central_differences_in_a_strong_wind_defeat_only_the_incomplete_factors) {
  constexpr int side = 91; // too large for dense factors
  const sparse still = test::diffusion({side, side, 1}),
               windy = test::diffusion({side, side, 1}, {{1, 1, 1}, {}, false, 1});
  const sparse a = still + 50 * (windy - sparse(windy.transpose()));
  BOOST_TEST(solved(a, a * test::wavy(a.rows()), {1e-6}).report.converged());
}

BOOST_AUTO_TEST_CASE(saddle_points_in_either_order) {
  for (const bool has_pressures_first : {false, true}) {
    const sparse a = stokes(14, has_pressures_first);
    const la::solver_report report = solved(a, a * test::wavy(a.rows())).report;
    BOOST_TEST(report.converged());
    BOOST_TEST(report.precondition == la::preconditioner::incomplete);
  }
}

BOOST_AUTO_TEST_CASE(random_patterns_get_eigens_solution) {
  for (unsigned seed = 0; seed < 16; ++seed) {
    std::mt19937 random(seed);
    const int size = 1 + static_cast<int>(seed * seed);
    std::vector<int> partners(size);
    std::iota(partners.begin(), partners.end(), 0);
    if (seed % 2 == 1)
      std::shuffle(partners.begin(), partners.end(), random);
    test::triplets entries;
    for (int i = 0; i < size; ++i) {
      const double scale = seed % 4 < 2 ? 1 : std::pow(10.0, static_cast<int>(random() % 13) - 6);
      entries.emplace_back(i, partners[i], scale * (random() % 3 == 0 ? -2.6 : 2.6));
      for (int k = 0; k < 3; ++k)
        entries.emplace_back(i, random() % size,
                             scale * (static_cast<double>(random() % 15) - 7) / 8);
    }
    sparse a = test::from_triplets(size, size, entries);
    if (seed % 3 == 0 && seed % 4 < 2)
      a += sparse(a.transpose());
    const Eigen::VectorXd b = a * test::wavy(size);
    BOOST_TEST_CONTEXT("seed " << seed)
    BOOST_TEST(largest(solved(a, b, {1e-12}).x - Eigen::MatrixXd(a).partialPivLu().solve(b)) <
               1e-6);
  }
}

BOOST_AUTO_TEST_CASE(what_cannot_be_solved_says_why) {
  const sparse windy = test::diffusion({9, 9, 1}, {{1, 1, 1}, {}, false, 2});
  const Eigen::VectorXd b = test::wavy(81);
  la::solver_params prm{1e-9};
  prm.method = la::krylov_method::cg;
  BOOST_TEST(solved(windy, b, prm).report.status == solver_status::not_symmetric);
  sparse spoilt = windy;
  spoilt.coeffRef(3, 4) = NAN;
  BOOST_TEST(solved(spoilt, b).report.status == solver_status::not_finite);
  BOOST_TEST(solved(windy, b, {1e-30}).report.status == solver_status::stalled);
  BOOST_TEST(solved(windy, b, {1e-9, 1}).report.status == solver_status::iteration_limit);
  sparse twice = windy;
  twice.row(5) = sparse(windy.row(6));
  BOOST_TEST(solved(twice, b).report.status == solver_status::breakdown);
  BOOST_CHECK_EXCEPTION(la::solver<double>(uploaded<double>(sparse(windy.topRows(80)))),
                        vx::argument_error, test::says("80x81"));
}

BOOST_AUTO_TEST_CASE(a_kept_solver_follows_new_values_of_another_kind) {
  auto a = uploaded<double>(with_walls(25));
  la::solver<double> solve(a, {1e-9});
  for (const sparse& now : {with_walls(25), sparse(7 * test::diffusion({25, 25, 1})),
                            test::diffusion({25, 25, 1}, {{1, 1, 1}, {}, false, 9})}) {
    la::set_values(a, now.valuePtr(), now.nonZeros());
    solve.update(a);
    const Eigen::VectorXd b = now * test::wavy(625);
    const auto x = uploaded<double>(b);
    BOOST_TEST(solve(x.whole(), x.whole()).iterations <= 20);
    BOOST_TEST(test::true_residual(now, fetched(x), b) <= 1e-9);
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_as_assembled_tests

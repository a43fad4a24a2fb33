#include <linalg/systems.hpp>

namespace linalg_preconditioner_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using test::fetched;
using test::largest;
using test::sparse;
using test::uploaded;

template <typename T = double, typename Preconditioner>
Eigen::VectorXd applied(const Preconditioner& m, const Eigen::VectorXd& r) {
  const auto z = uploaded<T>(r);
  auto view = z.whole();
  m.apply(view, view);
  return fetched(z);
}

/// Gaussian elimination that keeps only the entries of up to `most_level`.
Eigen::VectorXd by_textbook_ilu(Eigen::MatrixXd a, int most_level, const Eigen::VectorXd& r) {
  const Eigen::Index n = a.rows();
  Eigen::ArrayXXi level = (a.array() != 0).select(Eigen::ArrayXXi::Zero(n, n), 1000);
  for (Eigen::Index i = 0; i < n; ++i)
    for (Eigen::Index k = 0; k < i; ++k)
      for (Eigen::Index j = k + 1; j < n && level(i, k) <= most_level; ++j)
        level(i, j) =
            std::min(level(i, j), level(k, j) <= most_level ? level(i, k) + level(k, j) + 1 : 1000);
  for (Eigen::Index i = 0; i < n; ++i)
    for (Eigen::Index k = 0; k < i; ++k) {
      a(i, k) /= a(k, k);
      for (Eigen::Index j = k + 1; j < n; ++j)
        a(i, j) -= level(i, j) <= most_level ? a(i, k) * a(k, j) : 0;
    }
  return a.triangularView<Eigen::Upper>().solve(a.triangularView<Eigen::UnitLower>().solve(r));
}

sparse random_dominant(unsigned seed, int size) {
  std::mt19937 random(seed);
  test::triplets entries;
  for (int i = 0; i < size; ++i) {
    entries.emplace_back(i, i, i % 2 == 0 ? 9 : -7);
    entries.emplace_back(0, i, 0.03125);
    for (int k = 0; k < 3; ++k)
      entries.emplace_back(i, random() % size, 0.25 * (1 + random() % 7));
  }
  return test::from_triplets(size, size, entries);
}

void check_ilu(const sparse& host, int fill) {
  const Eigen::VectorXd r = test::wavy(host.rows());
  BOOST_TEST(largest(applied(la::incomplete_lu<double>(uploaded<double>(host), {fill}), r) -
                     by_textbook_ilu(host, fill, r)) < 1e-11);
}

template <typename T = double, typename Preconditioner>
int iterations_with(const Preconditioner& m, const sparse& host, double tolerance = 1e-8) {
  const Eigen::VectorXd b = host * test::wavy(host.rows());
  const auto x = uploaded<T>(b);
  const la::solver_report report =
      la::solve_cg(uploaded<T>(host), x.whole(), x.whole(), m, {tolerance, 300});
  BOOST_TEST(report.status == la::solver_status::converged);
  BOOST_TEST(test::true_residual(host, fetched(x), b) < 1.1 * tolerance);
  return report.iterations;
}

int amg_iterations(const sparse& host, const la::amg_params& prm = {}) {
  return iterations_with(la::amg<double>(uploaded<double>(host), prm), host);
}

} // namespace

BOOST_AUTO_TEST_SUITE(preconditioners, NEEDS_DOUBLE)

BOOST_AUTO_TEST_CASE(few_enough_for_oclgrind, *boost::unit_test::label("small")) {
  check_ilu(random_dominant(0, 12), 1);
  const sparse line = test::diffusion({6, 4, 1}),
               solid = test::as_sparse(vx::synthetic::elasticity({3, 2, 2}));
  for (const sparse& host : {line, solid}) {
    const la::amg<double> m(uploaded<double>(host), {0, 0.4, 1, 12});
    BOOST_TEST(m.levels().size() == 2U);
    BOOST_TEST(applied(m, test::wavy(host.rows())).dot(test::wavy(host.rows())) > 0);
  }
}

BOOST_AUTO_TEST_CASE(incomplete_factors_are_those_of_the_textbook) {
  for (unsigned seed = 0; seed < 9; ++seed)
    check_ilu(random_dominant(seed, 1 + 11 * seed), seed % 3);
}

BOOST_AUTO_TEST_CASE(wide_levels_and_new_values) {
  // Chains side by side have exact factors, and a level for each place along them.
  sparse host = test::diffusion({5, 9000, 1}, {{1, 0, 0}});
  host.prune(0.0);
  auto a = uploaded<double>(host);
  la::incomplete_cholesky<double> m(a);
  const Eigen::VectorXd x = test::wavy(host.rows());
  BOOST_TEST(largest(applied(m, host * x) - x) < 1e-12);
  la::scaled_sum(la::values_of(a), -2, la::values_of(a));
  m.update(a);
  BOOST_TEST(largest(applied(m, host * x) + x / 2) < 1e-12);
  BOOST_CHECK_EXCEPTION(m.update(uploaded<double>(test::diffusion({5, 9000, 1}))),
                        vx::argument_error, test::says("new pattern"));
}

BOOST_AUTO_TEST_CASE(bad_pivots_are_survived) {
  // Kershaw's matrix is definite, but its last pivot is negative.
  const sparse kershaw =
      Eigen::Matrix4d{{3, -2, 0, 2}, {-2, 3, -2, 0}, {0, -2, 3, -2}, {2, 0, -2, 3}}.sparseView();
  const la::incomplete_cholesky<double> shifted(uploaded<double>(kershaw));
  BOOST_TEST(shifted.shift() > 0);
  BOOST_TEST(iterations_with(shifted, kershaw) <= 4);
  const sparse floating = test::diffusion({50, 1, 1}, {{1, 1, 1}, {}, true});
  BOOST_TEST(
      iterations_with(la::incomplete_cholesky<double>(uploaded<double>(floating)), floating) <= 2);
  const sparse constrained = Eigen::Matrix2d{{0, 1}, {1, 2}}.sparseView();
  BOOST_TEST(largest(applied(la::incomplete_lu<double>(uploaded<double>(constrained)),
                             Eigen::Vector2d(1, 5)) -
                     Eigen::Vector2d(3, 1)) == 0);
}

BOOST_AUTO_TEST_CASE(multigrid_takes_few_iterations_on_any_size_and_coefficients) {
  BOOST_TEST(amg_iterations(test::diffusion({7, 7, 7})) == 1);
  BOOST_TEST(amg_iterations(test::diffusion({12, 12, 12})) <= 11);
  BOOST_TEST(amg_iterations(test::diffusion({30, 30, 30}), {0, 0.4, 2, 10}) <= 13);
  BOOST_TEST(amg_iterations(-test::diffusion({60, 60, 1}, {{1, 1e-3, 1}})) <= 15);
  BOOST_TEST(amg_iterations(test::diffusion(
                 {70, 70, 1}, {{1, 1, 1}, vx::synthetic::chessboard_conductivity})) <= 25);
}

BOOST_AUTO_TEST_CASE(a_cycle_is_symmetric_and_the_same_on_every_run) {
  const sparse host =
      test::diffusion({40, 30, 3}, {{1, 1, 1}, vx::synthetic::chessboard_conductivity});
  const la::amg_params prm{0, 0.4, 3, 8};
  const la::amg<double> m(uploaded<double>(host), prm), again(uploaded<double>(host), prm);
  const Eigen::VectorXd u = test::random_matrix(host.rows(), 1),
                        v = test::random_matrix(host.rows(), 1);
  BOOST_TEST(m.levels().size() >= 4U);
  BOOST_TEST(u.dot(applied(m, v)) == v.dot(applied(m, u)), boost::test_tools::tolerance(1e-9));
  BOOST_TEST(largest(applied(m, u) - applied(again, u)) == 0);
}

BOOST_AUTO_TEST_CASE(blocks_are_found_and_rigid_motions_help) {
  const vx::synthetic::sparse_system beam = vx::synthetic::elasticity({30, 4, 4});
  const sparse host = test::as_sparse(beam);
  const Eigen::MatrixXd motions = Eigen::MatrixXd::Map(beam.near_null_space.data(), host.rows(), 6);
  BOOST_TEST(largest((host * motions).row(3 * 15)) < 1e-12);
  const int scalar = amg_iterations(host, {1}), blocks = amg_iterations(host);
  const int rigid =
      iterations_with(la::amg<double>(uploaded<double>(host), uploaded<double>(motions)), host);
  BOOST_TEST(blocks < scalar);
  BOOST_TEST(2 * rigid < blocks);
}

BOOST_AUTO_TEST_CASE(a_hub_keeps_the_coarse_levels_sparse) {
  constexpr int side = 60, hub = side * side;
  test::triplets entries;
  test::add_block(entries, test::diffusion({side, side, 1}), 0, 0);
  for (int i = 0; i < hub; i += 3)
    entries.insert(entries.end(), {{i, i, 1}, {hub, hub, 1}, {i, hub, -1}, {hub, i, -1}});
  const sparse host = test::from_triplets(hub + 1, hub + 1, entries);
  const la::amg<double> m(uploaded<double>(host));
  BOOST_TEST(m.levels()[1].entries < m.levels()[0].entries);
  BOOST_TEST(iterations_with(m, host) <= 20);
}

BOOST_AUTO_TEST_CASE(multigrid_follows_new_values) {
  const auto with_slope = [](double slope) {
    return test::diffusion({50, 50, 1}, {{1, 1, 1}, [=](vx::synthetic::grid_point cell) {
                                           return 1 + slope * cell[0];
                                         }});
  };
  auto a = uploaded<double>(with_slope(0));
  la::amg<double> m(a, {0, 0.4, 2, 20});
  const sparse changed = with_slope(3);
  la::set_values(a, changed.valuePtr(), changed.nonZeros());
  m.update(a);
  BOOST_TEST(iterations_with(m, changed) <= amg_iterations(changed, {0, 0.4, 2, 20}) + 2);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_preconditioner_tests

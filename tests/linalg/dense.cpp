#include <linalg/systems.hpp>

namespace linalg_dense_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using Eigen::MatrixXd;
using test::fetched;
using test::largest;
using test::random_matrix;
using test::uploaded;

template <typename T>
constexpr double rounding = 200 * std::numeric_limits<T>::epsilon();

template <typename T, typename Factors>
void check_backward_error(Factors& factors, const MatrixXd& a) {
  const MatrixXd b = random_matrix(a.rows(), 3);
  auto x = uploaded<T>(b);
  factors.solve(x, x);
  BOOST_TEST((a * fetched(x) - b).norm() <= rounding<T> * a.norm() * fetched(x).norm() / 50);
  const auto one = uploaded<T>(Eigen::VectorXd(b.col(0)));
  factors.solve(one.whole(), one.whole());
  BOOST_TEST((a * fetched(one) - b.col(0)).norm() <=
             rounding<T> * a.norm() * fetched(one).norm() / 50);
}

template <typename T>
void check_factors(int size) {
  MatrixXd a = random_matrix(size, size);
  a(0, 0) = size == 1 ? 1 : 0;
  const auto turned = uploaded<T>(MatrixXd(a.transpose()));
  la::lu pivoted(viennacl::trans(turned));
  const MatrixXd both = fetched(pivoted.factors()), lower = both.triangularView<Eigen::UnitLower>();
  BOOST_TEST(largest(lower) <= 1);
  BOOST_TEST(largest(lower * both.triangularView<Eigen::Upper>() -
                     a(pivoted.row_order(), Eigen::all)) < rounding<T> * largest(both));
  check_backward_error<T>(pivoted, a);

  const MatrixXd definite = a * a.transpose() + size * MatrixXd::Identity(size, size);
  MatrixXd lower_half = definite;
  lower_half.triangularView<Eigen::StrictlyUpper>().setConstant(NAN);
  la::cholesky root(uploaded<T>(lower_half));
  BOOST_TEST(largest(MatrixXd(fetched(root.factor()).template triangularView<Eigen::Lower>()) -
                     MatrixXd(definite.llt().matrixL())) < rounding<T> * std::sqrt(size));
  check_backward_error<T>(root, definite);

  const MatrixXd tall = random_matrix(3 * size + 2, size), b = random_matrix(tall.rows(), 2);
  auto x = uploaded<T>(random_matrix(size, 2));
  la::qr(uploaded<T>(MatrixXd(1e25 * tall))).solve(uploaded<T>(MatrixXd(1e25 * b)), x);
  BOOST_TEST(largest(fetched(x) - tall.colPivHouseholderQr().solve(b)) < rounding<T>);
}

template <unsigned Mode>
void check_triangle(la::triangle half) {
  const MatrixXd a = random_matrix(70, 70) / 32 + 2 * MatrixXd::Identity(70, 70);
  const test::matrix_place place{70, 5, true, 1, 2};
  const test::arena<float> memory(place.elements());
  const MatrixXd b = fetched(place.in(memory));
  la::solve_triangular(uploaded<float>(a), half, place.in(memory));
  BOOST_TEST(largest(a.triangularView<Mode>() * fetched(place.in(memory)) - b) < rounding<float>);
}

} // namespace

BOOST_AUTO_TEST_SUITE(dense)

BOOST_AUTO_TEST_CASE(few_enough_for_oclgrind, *boost::unit_test::label("small")) {
  check_factors<float>(4);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(factors_agree_with_eigens, T, test::precisions) {
  if (test::lacks_precision<T>())
    return;
  for (const int size : {1, 33, sizeof(T) == 4 ? 64 : 290})
    BOOST_TEST_CONTEXT("size " << size) check_factors<T>(size);
}

BOOST_AUTO_TEST_CASE(a_tall_fit_by_many_groups) {
  const MatrixXd tall = random_matrix(70'000, 3);
  const Eigen::VectorXd b = tall * Eigen::Vector3d(1, -2, 3) + random_matrix(70'000, 1);
  const test::arena<float> x(3);
  la::qr(uploaded<float>(tall)).solve(uploaded<float>(b).whole(), x.whole());
  BOOST_TEST(largest(fetched(x) - tall.householderQr().solve(b)) < 1e-4);
}

BOOST_AUTO_TEST_CASE(each_triangle) {
  check_triangle<Eigen::Lower>(la::triangle::lower);
  check_triangle<Eigen::Upper>(la::triangle::upper);
  check_triangle<Eigen::UnitLower>(la::triangle::unit_lower);
  check_triangle<Eigen::UnitUpper>(la::triangle::unit_upper);
}

BOOST_AUTO_TEST_CASE(what_has_no_factors_is_told_and_refused) {
  MatrixXd a = random_matrix(40, 40), spoilt = a;
  a.row(35) = a.row(2);
  spoilt(39, 7) = NAN;
  const test::arena<float> x(40);
  la::lu singular(uploaded<float>(a));
  BOOST_TEST(singular.is_singular());
  BOOST_TEST(la::lu(uploaded<float>(spoilt)).is_singular());
  BOOST_CHECK_EXCEPTION(singular.solve(x.whole(), x.whole()), vx::argument_error,
                        test::says("singular"));
  BOOST_TEST(!la::cholesky(uploaded<float>(MatrixXd(a + a.transpose()))).is_positive_definite());
  BOOST_TEST(!la::qr(uploaded<float>(MatrixXd(a.transpose()))).has_full_rank());
  BOOST_TEST(!la::qr(uploaded<float>(spoilt)).has_full_rank());
  BOOST_CHECK_EXCEPTION(la::qr(uploaded<float>(random_matrix(2, 3))), vx::argument_error,
                        test::says("2x3"));
}

BOOST_AUTO_TEST_CASE(eigenpairs_at_both_ends_with_repeats, NEEDS_DOUBLE) {
  for (const int side : {2, 12}) {
    const test::sparse host = test::diffusion({side, side, 1});
    const auto a = uploaded<double>(host);
    const Eigen::VectorXd all =
        Eigen::SelfAdjointEigenSolver<MatrixXd>(MatrixXd(host), Eigen::EigenvaluesOnly)
            .eigenvalues();
    auto vectors = uploaded<double>(random_matrix(host.rows(), 3));
    const auto check = [&](const la::eigen_report& report, const Eigen::VectorXd& expected) {
      BOOST_TEST_REQUIRE(report.converged());
      const MatrixXd found = fetched(vectors);
      BOOST_TEST(largest(Eigen::Vector3d(report.values.data()) - expected) < 1e-10);
      BOOST_TEST(largest(host * found - found * expected.asDiagonal()) < 1e-6);
      BOOST_TEST(largest(found.transpose() * found - Eigen::Matrix3d::Identity()) < 1e-12);
      return report.iterations;
    };
    check(la::eigenpairs(a, vectors, {la::spectrum_end::highest, 1e-7}), all.tail(3).reverse());
    BOOST_TEST(
        check(la::eigenpairs(a, vectors, la::amg<double>(a), {la::spectrum_end::lowest, 1e-7}),
              all.head(3)) <= 20);
  }
  auto vectors = uploaded<double>(random_matrix(16, 1));
  BOOST_TEST(la::eigenpairs(uploaded<double>(test::diffusion({4, 4, 1}, {{1, 1, 1}, {}, false, 1})),
                            vectors)
                 .status == la::solver_status::not_symmetric);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_dense_tests

#include <linalg/systems.hpp>

#include <viennacl/linalg/jacobi_precond.hpp>

namespace linalg_krylov_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using la::solver_status;
using test::device;
using test::fetched;
using test::largest;
using test::sparse;
using test::uploaded;

const vx::synthetic::diffusion_params windy{{1, 1, 1}, {}, false, 3};

/// Scales by another factor at each call, which only a flexible method can take.
struct changing_preconditioner {
  int calls = 0;

  void apply(const viennacl::vector_base<float>& r, viennacl::vector_base<float>& z) {
    la::scaled_sum(z, 1 + ++calls % 3, r);
  }
};

struct preconditioner_of_whole_vectors {
  static void apply(const viennacl::vector<float>& r, viennacl::vector<float>& z) {
    la::scaled_sum(z, 0.25, r);
  }
};

template <typename T, template <typename> class Solver>
void check_against_eigen(const sparse& host) {
  const double tolerance = sizeof(T) == 4 ? 1e-5 : 1e-12;
  const Eigen::VectorXd b = test::wavy(host.rows()),
                        expected = Eigen::MatrixXd(host).partialPivLu().solve(b);
  const auto a = uploaded<T>(host);
  for (const auto kind : {la::preconditioner::none, la::preconditioner::jacobi}) {
    const auto x = uploaded<T>(b);
    const la::solver_report report =
        Solver<T>(device(), {tolerance, 500, kind})(a, x.whole(), x.whole());
    BOOST_TEST(report.status == solver_status::converged);
    BOOST_TEST(report.history.size() == report.iterations + 1U);
    BOOST_TEST(report.history.front() >= 1);
    BOOST_TEST(report.history.back() <= tolerance);
    BOOST_TEST(largest(fetched(x) - expected) < 100 * tolerance * largest(expected));
  }
}

template <typename T>
void check_methods(int side) {
  check_against_eigen<T, la::cg>(test::diffusion({side, side - 1, 1}));
  check_against_eigen<T, la::bicgstab>(test::diffusion({side, side - 1, 1}, windy));
  check_against_eigen<T, la::gmres>(test::diffusion({side, side - 1, 1}, windy));
}

} // namespace

BOOST_AUTO_TEST_SUITE(krylov)

BOOST_AUTO_TEST_CASE(few_enough_for_oclgrind, *boost::unit_test::label("small")) {
  check_methods<float>(3);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(each_method_finds_what_eigen_does, T, test::precisions) {
  if (!test::lacks_precision<T>())
    check_methods<T>(14);
}

BOOST_AUTO_TEST_CASE(gmres_takes_the_least_residual_of_its_krylov_space, NEEDS_DOUBLE) {
  const sparse host = test::diffusion({8, 7, 1}, windy);
  const Eigen::VectorXd b = test::wavy(56);
  Eigen::MatrixXd powers(56, 5);
  for (int j = 0; j < 5; ++j)
    powers.col(j) = host * (j == 0 ? b : Eigen::VectorXd(powers.col(j - 1)));
  const double least = (b - powers * powers.householderQr().solve(b)).norm() / b.norm();
  const auto x = uploaded<double>(b);
  const la::solver_report report = la::solve_gmres(uploaded<double>(host), x.whole(), x.whole(),
                                                   {0, 5, la::preconditioner::none});
  BOOST_TEST(report.status == solver_status::iteration_limit);
  BOOST_TEST(report.residual == least, boost::test_tools::tolerance(1e-9));
  BOOST_TEST(report.history.back() == least, boost::test_tools::tolerance(1e-9));
}

BOOST_AUTO_TEST_CASE(preconditioners_of_every_form) {
  const sparse host = test::diffusion({12, 11, 1});
  const auto a = uploaded<float>(host);
  const Eigen::VectorXd b = test::wavy(host.rows());
  const auto known = uploaded<float>(b), x = uploaded<float>(b);
  const auto check = [&](const la::solver_report& report) {
    BOOST_TEST(report.converged());
    BOOST_TEST(test::true_residual(host, fetched(x), b) < 1.1e-4);
  };
  la::solver_params prm{1e-4};
  prm.restart = 7;
  check(la::solve_gmres(a, known.whole(), x.whole(), changing_preconditioner(), prm));
  check(la::solve_bicgstab(a, known.whole(), x.whole(), preconditioner_of_whole_vectors(), prm));
  check(la::solve_cg(a, known.whole(), x.whole(), la::jacobi<float>(a), prm));
  const viennacl::linalg::jacobi_precond<viennacl::compressed_matrix<float>> stock(a, {});
  check(la::solve_cg(a, known.whole(), x.whole(), stock, prm));
  BOOST_CHECK_EXCEPTION(
      (void)la::solve_cg(a, known.whole(), x.whole(), {1e-4, 9, la::preconditioner::amg}),
      vx::argument_error, test::says("linalg::solve"));
}

BOOST_AUTO_TEST_CASE(several_right_hand_sides_in_place) {
  const sparse host = test::diffusion({9, 8, 1});
  Eigen::MatrixXd b = test::random_matrix(72, 3);
  b.col(1).setZero();
  auto x = uploaded<float>(b);
  const std::vector<la::solver_report> reports = la::solve_cg(uploaded<float>(host), x, x);
  BOOST_TEST_REQUIRE(reports.size() == 3U);
  BOOST_TEST(reports[1].iterations == 0);
  BOOST_TEST(largest(host * fetched(x) - b) < 1e-3);
}

BOOST_AUTO_TEST_CASE(a_null_space_an_absolute_tolerance_and_a_stop) {
  const sparse host = test::diffusion({12, 11, 1}, {{1, 1, 1}, {}, true});
  const auto a = uploaded<float>(host);
  const Eigen::VectorXd truth = test::wavy(132).array() - test::wavy(132).mean(), b = host * truth;
  const auto x = uploaded<float>(b),
             ones = uploaded<float>(Eigen::VectorXd(Eigen::VectorXd::Ones(132)));
  la::cg<float> solve(device());
  solve.set_null_space(ones.whole());
  BOOST_TEST(solve(a, x.whole(), x.whole()).converged());
  BOOST_TEST(largest(fetched(x) - truth) < 1e-3);
  const la::solver_report hopeless = solve(a, ones.whole(), x.whole());
  BOOST_TEST(hopeless.status == solver_status::inconsistent);
  BOOST_TEST(hopeless.inconsistency > 0.9);

  la::solver_params prm{0};
  prm.absolute_tolerance = 0.01 * b.norm();
  const la::solver_report rough = la::solve_cg(a, uploaded<float>(b).whole(), x.whole(), prm);
  BOOST_TEST(rough.converged());
  BOOST_TEST((rough.residual > 1e-3 && rough.residual <= 0.01));
  prm = {1e-6};
  prm.progress = [](int, double) { return false; };
  BOOST_TEST(la::solve_cg(a, uploaded<float>(b).whole(), x.whole(), prm).status ==
             solver_status::stopped);
}

BOOST_AUTO_TEST_CASE(failures_name_their_cause_and_the_best_iterate_can_be_had) {
  const sparse host = test::diffusion({12, 11, 1}, {{1, 1, 1}, {}, false, 50});
  const Eigen::VectorXd b = test::wavy(132);
  const auto known = uploaded<float>(b), x = uploaded<float>(b);
  la::solver_params prm{1e-5, 60};
  BOOST_TEST(la::solve_cg(uploaded<float>(host), known.whole(), x.whole(), prm).status ==
             solver_status::not_symmetric);
  BOOST_TEST(x.as_expected(1e-6));
  prm.keep_best = true;
  const la::solver_report kept = la::solve_cg(uploaded<float>(host), known.whole(), x.whole(), prm);
  BOOST_TEST(kept.residual == (b - host * fetched(x)).norm() / b.norm(),
             boost::test_tools::tolerance(1e-3));

  // A cyclic shift, on which GMRES gains nothing until its last step.
  test::triplets shift;
  for (int i = 0; i < 132; ++i)
    shift.emplace_back((i + 1) % 132, i, 1);
  const auto unit = uploaded<float>(Eigen::VectorXd(Eigen::VectorXd::Unit(132, 0)));
  BOOST_TEST(la::solve_gmres(uploaded<float>(test::from_triplets(132, 132, shift)), unit.whole(),
                             x.whole())
                 .status == solver_status::stagnated);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(a_penalty_row_does_not_hide_the_others, T, test::precisions) {
  if (test::lacks_precision<T>())
    return;
  for (const double penalty : {1e3, 1e7, 1e15, 1e30}) {
    sparse host = test::diffusion({10, 9, 1}, {{1, 1, 1}, {}, true});
    host.coeffRef(0, 0) += penalty;
    const Eigen::VectorXd truth = test::wavy(90);
    const auto x = uploaded<T>(Eigen::VectorXd(host * truth));
    BOOST_TEST(la::solve_cg(uploaded<T>(host), x.whole(), x.whole()).status ==
               solver_status::converged);
    BOOST_TEST(largest(fetched(x) - truth) < 5e-3);
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_krylov_tests

#include <linalg/operands.hpp>

#include <viennacl_ext/linalg/least_squares.hpp>

#include <cfloat>

namespace linalg_fitting_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using boost::unit_test::label;
using test::arena;
using test::doubles;

/// Each observation is a row of J, a target and a weight.
constexpr const char* linear_model = R"(
  #define MODEL_PARAMETERS __global const real* table
  #define MODEL_ARGUMENTS table
  INLINE void observe(normal_sums* sums, long i, const real* x, MODEL_PARAMETERS) {
    table += i * (UNKNOWNS + 2);
    real jacobian[UNKNOWNS], residual = -table[UNKNOWNS];
    for (int j = 0; j < UNKNOWNS; ++j) {
      jacobian[j] = table[j];
      residual += table[j] * x[j];
    }
    add_row(sums, jacobian, residual, fabs(table[UNKNOWNS + 1]));
  })";

constexpr const char* circle_model = R"(
  #define MODEL_PARAMETERS __global const real* points
  #define MODEL_ARGUMENTS points
  INLINE void observe(normal_sums* sums, long i, const real* x, MODEL_PARAMETERS) {
    const real dx = x[0] - points[2 * i], dy = x[1] - points[2 * i + 1], reach = hypot(dx, dy);
    const real jacobian[3] = {dx / reach, dy / reach, -1};
    add_row(sums, jacobian, reach - x[2], 1);
  })";

double robust_weight(la::loss kind, double size) {
  switch (kind) {
  case la::loss::huber:
    return std::min(1.0, 1 / size);
  case la::loss::cauchy:
    return 1 / (1 + size * size);
  case la::loss::tukey:
    return size < 1 ? std::pow(1 - size * size, 2) : 0;
  default:
    return 1;
  }
}

template <typename T>
void check_sums(std::size_t n, std::size_t count, la::loss kind) {
  const arena<T> table(count * (n + 2));
  const doubles x = test::eighths(n);
  doubles matrix(n * n), gradient(n);
  double squares = 0, weights = 0;
  for (std::size_t i = 0; i < count; ++i) {
    const double* row = &table.expected[i * (n + 2)];
    const double residual = std::inner_product(x.begin(), x.end(), row, -row[n]);
    const double weight = std::abs(row[n + 1]) * robust_weight(kind, std::abs(residual) / 3);
    for (std::size_t j = 0; j < n * n; ++j)
      matrix[j] += weight * row[j / n] * row[j % n];
    for (std::size_t j = 0; j < n; ++j)
      gradient[j] += weight * row[j] * residual;
    squares += weight * residual * residual;
    weights += weight;
  }
  const la::normal_system found =
      la::normal_equations<T>(test::device(), n, linear_model)(count, x, kind, 3, table.handle());
  const auto close = [&](double a, double b) {
    return std::abs(a - b) <= 64 * std::numeric_limits<T>::epsilon() * (squares + weights);
  };
  BOOST_TEST(
      std::equal(matrix.begin(), matrix.end(), found.matrix.begin(), found.matrix.end(), close));
  BOOST_TEST(std::equal(gradient.begin(), gradient.end(), found.gradient.begin(),
                        found.gradient.end(), close));
  BOOST_TEST(close(found.squares, squares));
  BOOST_TEST(close(found.weight, weights));
}

/// Fits y = 20 + 30 t to 200 points, of which the first and `every` so many others hold `no_data`.
template <typename T>
la::solver_status line_fit(double no_data, int every, const la::least_squares_params& prm,
                           doubles& x) {
  constexpr int count = 200;
  doubles table;
  for (int i = 0; i < count; ++i) {
    const double t = 2.0 * i / count - 1;
    table.insert(table.end(), {1, t, i % every == 0 ? no_data : 20 + 30 * t, 1});
  }
  const la::least_squares<T> fit(test::device(), 2, linear_model, prm);
  return fit(count, x, arena<T>(table).handle()).status;
}

} // namespace

BOOST_AUTO_TEST_SUITE(fitting)

BOOST_AUTO_TEST_CASE(few_enough_for_oclgrind, *label("small")) {
  check_sums<float>(1, 4100, la::loss::huber);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(twelve_unknowns_under_every_loss, T, test::precisions) {
  if (test::lacks_precision<T>())
    return;
  for (auto kind : {la::loss::squared, la::loss::huber, la::loss::cauchy, la::loss::tukey})
    check_sums<T>(12, 30011, kind);
}

BOOST_AUTO_TEST_CASE(a_circle_among_outliers) {
  doubles points;
  for (int i = 0; i < 5000; ++i) {
    const bool outlier = i % 10 < 3;
    const double radius = outlier ? 8 + 2 * std::sin(7.0 * i) : 5 + 0.01 * std::sin(13.0 * i);
    points.insert(points.end(), {3 + radius * std::cos(i), -2 + radius * std::sin(i)});
  }
  const arena<float> on_device(points);
  const auto miss = [&](la::loss kind) {
    doubles x{2, 0, 3};
    BOOST_TEST(la::least_squares<float>(test::device(), 3, circle_model,
                                        {kind, 0.05})(5000, x, on_device.whole())
                   .converged());
    return std::hypot(x[0] - 3, x[1] + 2, x[2] - 5);
  };
  BOOST_TEST(miss(la::loss::squared) > 0.5);
  BOOST_TEST(miss(la::loss::huber) < 0.03);
  BOOST_TEST(miss(la::loss::cauchy) < 0.002);
  BOOST_TEST(miss(la::loss::tukey) < 0.0005);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(no_data_values_do_not_defeat_a_robust_fit, T, test::precisions) {
  if (test::lacks_precision<T>())
    return;
  using limits = std::numeric_limits<T>;
  for (const double no_data : {T(1e9), T(-1e20), limits::max(), limits::infinity()})
    for (const int every : {200, 4})
      for (const auto kind : {la::loss::huber, la::loss::cauchy, la::loss::tukey}) {
        BOOST_TEST_INFO_SCOPE(kind << ", with " << no_data << " in every " << every);
        doubles x(2);
        BOOST_TEST(line_fit<T>(no_data, every, {kind, 0.01}, x) == la::solver_status::converged);
        BOOST_TEST(std::hypot(x[0] - 20, x[1] - 30) < 0.01);
      }
}

BOOST_AUTO_TEST_CASE(a_no_data_value_for_oclgrind, *label("tiny")) {
  doubles x(2);
  BOOST_TEST(line_fit<float>(FLT_MAX, 200, {}, x) == la::solver_status::converged);
  BOOST_TEST(std::hypot(x[0] - 20, x[1] - 30) < 0.01);
  BOOST_TEST(line_fit<float>(NAN, 200, {la::loss::huber}, x) == la::solver_status::not_finite);
}

BOOST_AUTO_TEST_CASE(params_can_change_and_are_checked) {
  la::least_squares<float> fit(test::device(), 1, linear_model, {la::loss::squared});
  const arena<float> table({1, 0, 1, 1, 0, 1, 1, 0, 1, 1, 100, 1});
  doubles x(1);
  BOOST_TEST((fit(4, x, table.handle()).converged() && x[0] == 25));
  fit.set_params({la::loss::tukey});
  BOOST_CHECK_EXCEPTION(fit.set_params({la::loss::huber, 1e100}), vx::argument_error,
                        test::says("scale"));
  BOOST_TEST(vx::concat(fit.get_params().kind) == "tukey");
  BOOST_TEST((fit(4, x, table.handle()).converged() && std::abs(x[0]) < 1e-3));
  BOOST_CHECK_EXCEPTION(validate(la::least_squares_params{la::loss{9}}), vx::argument_error,
                        test::says("kind must be from squared to tukey"));
}

BOOST_AUTO_TEST_CASE(failures_leave_the_estimate_alone) {
  const la::least_squares<float> fit(test::device(), 2, linear_model);
  const auto status = [&](const doubles& table, std::size_t rows) {
    doubles x{7, 8};
    const la::solver_status ended = fit(rows, x, arena<float>(table).handle()).status;
    BOOST_TEST((x == doubles{7, 8}) == (ended >= la::solver_status::breakdown));
    return ended;
  };
  BOOST_TEST((status({1, 2, 5, 1, 2, 4, 9, 1}, 2) == la::solver_status::breakdown));
  BOOST_TEST((status({1}, 0) == la::solver_status::breakdown));
  BOOST_TEST((status({1, 0, NAN, 1, 0, 1, 9, 1}, 2) == la::solver_status::not_finite));
  BOOST_TEST(
      (status({1, 0, 5, 1, 0, 1, 9, 1, NAN, NAN, NAN, 0}, 3) == la::solver_status::converged));
  BOOST_CHECK_EXCEPTION(la::normal_equations<float>(test::device(), 13, linear_model),
                        vx::argument_error, test::says("from 1 to 12"));
}

BOOST_AUTO_TEST_CASE(data_must_be_in_the_context) {
  const la::least_squares<float> fit(test::device(), 2, linear_model);
  doubles x{7, 8};
  const vx::image<float> elsewhere(vx::context::best(), {4, 1});
  BOOST_CHECK_EXCEPTION((void)fit(1, x, elsewhere.as_vector()), vx::argument_error,
                        test::says("different OpenCL contexts"));
  BOOST_CHECK_EXCEPTION((void)fit(1, x, elsewhere.as_matrix()), vx::argument_error,
                        test::says("different OpenCL contexts"));
  const viennacl::vector<float> on_host(4, viennacl::context(viennacl::MAIN_MEMORY));
  BOOST_CHECK_EXCEPTION((void)fit(1, x, on_host), vx::argument_error,
                        test::says("not in OpenCL memory"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_fitting_tests

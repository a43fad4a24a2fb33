#include <linalg/systems.hpp>

#include <viennacl/linalg/prod.hpp>

namespace linalg_sparse_algebra_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using test::device;
using test::fetched;
using test::largest;
using test::sparse;
using test::uploaded;

/// Rows are unsorted and have places twice. Many are empty, in runs, and a few have up to `longest`
/// entries.
struct ragged {
  ragged(unsigned seed, int rows, int columns, int longest) : random(seed) {
    test::triplets entries;
    raw.width = columns;
    for (int row = 0; row < rows; ++row) {
      const bool is_long = row == rows / 3 || random() % 200 == 0;
      const auto length = is_long ? longest - random() % 2 : row / 50 % 3 == 1 ? 0 : random() % 9;
      for (std::size_t k = 0; k < length; ++k) {
        raw.columns.push_back(random() % columns);
        raw.values.push_back(static_cast<float>(random() % 5) - 2);
        entries.emplace_back(row, raw.columns.back(), raw.values.back());
      }
      raw.starts.push_back(raw.columns.size());
    }
    host = test::from_triplets(rows, columns, entries);
  }

  std::mt19937 random;
  la::compressed_rows<float> raw;
  sparse host;
};

/// All sums are of small whole numbers and eighths, and so exact.
void check_products(const ragged& a) {
  const auto matrix = la::to_device(device(), a.raw);
  const Eigen::VectorXd x = test::random_matrix(a.host.cols(), 1),
                        y = test::random_matrix(a.host.rows(), 1);
  const auto in = uploaded<float>(x), out = uploaded<float>(y);
  la::multiply(out.whole(), matrix, in.whole(), 2, -0.5);
  BOOST_TEST(largest(fetched(out) - (2 * (a.host * x) - 0.5 * y)) == 0);
  la::multiply(in.whole(), viennacl::trans(matrix), uploaded<float>(y).whole());
  BOOST_TEST(largest(fetched(in) - a.host.transpose() * y) == 0);

  const Eigen::MatrixXd several = test::random_matrix(a.host.cols(), 3);
  const test::matrix_place place{static_cast<std::size_t>(a.host.rows()), 3, true, 1, 2};
  const test::arena<float> memory(place.elements());
  const Eigen::MatrixXd before = fetched(place.in(memory));
  la::multiply(place.in(memory), matrix, uploaded<float>(several), 1, 1);
  BOOST_TEST(largest(fetched(place.in(memory)) - before - a.host * several) == 0);
}

void check_equal(const viennacl::compressed_matrix<float>& found, const sparse& expected,
                 bool is_unique) {
  const la::compressed_rows<float> rows = la::to_host(found);
  BOOST_TEST_REQUIRE(rows.rows() == static_cast<std::size_t>(expected.rows()));
  BOOST_TEST_REQUIRE(rows.width == static_cast<std::size_t>(expected.cols()));
  bool is_sorted = true;
  for (std::size_t row = 0; row < rows.rows(); ++row)
    is_sorted = is_sorted && std::is_sorted(rows.columns.begin() + rows.starts[row],
                                            rows.columns.begin() + rows.starts[row + 1]);
  BOOST_TEST(is_sorted);
  BOOST_TEST((sparse(la::to_eigen(found).cast<double>()) - expected).norm() == 0);
  if (is_unique)
    BOOST_TEST(rows.values.size() == static_cast<std::size_t>(expected.nonZeros()));
}

void check_algebra(const ragged& a, const ragged& b) {
  const auto first = la::to_device(device(), a.raw);
  check_equal(la::transpose(first), a.host.transpose(), false);
  check_equal(la::product(first, la::to_device(device(), b.raw)), a.host * b.host, true);
}

} // namespace

BOOST_AUTO_TEST_SUITE(sparse_algebra)

BOOST_AUTO_TEST_CASE(few_enough_for_oclgrind, *boost::unit_test::label("small")) {
  check_products(ragged(1, 20, 9, 1900));
  check_algebra(ragged(2, 9, 70, 70), ragged(3, 70, 80, 70));
}

BOOST_AUTO_TEST_CASE(products_with_rows_of_any_lengths) {
  for (unsigned seed = 0; seed < 12; ++seed)
    BOOST_TEST_CONTEXT("seed " << seed)
  check_products(ragged(seed, std::array{1, 7, 900, 40'000}[seed % 4], 1 + 97 * seed,
                        std::array{1, 1800, 3}[seed % 3]));
  check_products(ragged(0, 60, 500, 100'000));
}

BOOST_AUTO_TEST_CASE(transposes_and_products_of_any_patterns) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    const int inner = std::array{1, 40, 5000}[seed % 3];
    BOOST_TEST_CONTEXT("seed " << seed)
    check_algebra(ragged(seed, std::array{1, 7, 300, 5000}[seed % 4], inner, 1 + 40 * seed),
                  ragged(seed + 50, inner, 1 + 300 * seed, 1 + 25 * seed));
  }
  // A row too long for an item to take each of its entries.
  check_algebra(ragged(1, 3, 60'000, 30'000), ragged(2, 60'000, 50'000, 2));
}

BOOST_AUTO_TEST_CASE(matrices_without_entries) {
  const auto none = uploaded<float>(sparse(3, 2)),
             some = uploaded<float>(sparse(Eigen::MatrixXd::Ones(2, 4).sparseView()));
  check_equal(la::transpose(none), sparse(2, 3), true);
  check_equal(la::product(none, some), sparse(3, 4), true);
  auto y = uploaded<float>(Eigen::MatrixXd(Eigen::MatrixXd::Ones(3, 2)));
  la::multiply(y, none, uploaded<float>(test::random_matrix(2, 2)), 1, 3);
  BOOST_TEST(fetched(y).sum() == 18);
  BOOST_CHECK_EXCEPTION(la::product(some, none), vx::argument_error, test::says("2x4 and 3x2"));
}

BOOST_AUTO_TEST_CASE(new_values_and_viennacls_own_product) {
  const sparse host = test::diffusion({9, 5, 1});
  auto a = la::product(uploaded<float>(host), uploaded<float>(host));
  std::vector<float> values = la::to_host(a).values;
  for (float& value : values)
    value *= 2;
  la::set_values(a, values);
  la::scaled_sum(la::values_of(a), 0.25, la::values_of(a));
  const Eigen::VectorXf x = test::random_matrix(45, 1).cast<float>();
  const viennacl::vector<float> y = viennacl::linalg::prod(a, la::to_device(device(), x));
  BOOST_TEST(largest(la::to_eigen(y).cast<double>() - 0.5 * (host * (host * x.cast<double>()))) ==
             0);
  values.pop_back();
  BOOST_CHECK_EXCEPTION(la::set_values(a, values), vx::argument_error,
                        test::says("list of values"));
}

BOOST_AUTO_TEST_CASE(raw_arrays_are_checked) {
  const auto refused = [](std::vector<long> starts, std::vector<int> columns, const char* cause) {
    const std::vector<float> values(3);
    BOOST_CHECK_EXCEPTION(
        la::to_device(device(), 2, 2, starts.data(), columns.data(), values.data()),
        vx::argument_error, test::says(cause));
  };
  refused({1, 2, 3}, {1, 2, 2}, "count from 0");
  refused({0, 2, 1}, {0, 1, 1}, "row 1 ends before");
  refused({0, 1, 2}, {0, 2}, "entry 1 is in column 2");
  refused({0, 1, 2}, {-1, 0}, "column -1");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_sparse_algebra_tests

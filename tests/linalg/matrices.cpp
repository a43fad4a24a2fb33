#include <linalg/operands.hpp>

#include <viennacl_ext/linalg/matrix_product.hpp>

namespace linalg_matrices_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using boost::unit_test::label;
using test::arena;
using test::matrix_place;
using test::precisions;

template <typename T>
void check_with_vectors(std::size_t rows, std::size_t columns) {
  for (const matrix_place& place : test::every_place(rows, columns)) {
    arena<T> a(place.elements()), x(columns + 1), y(2 * rows);
    la::multiply(y.vector(1, 2, rows), place.in(a), x.vector(1, 1, columns), 0.5, -2);
    for (std::size_t i = 0; i < rows; ++i) {
      y.expected[1 + 2 * i] *= -2;
      for (std::size_t j = 0; j < columns; ++j)
        y.expected[1 + 2 * i] += 0.5 * a.expected[place.index(i, j)] * x.expected[1 + j];
    }
    BOOST_TEST(y.as_expected());

    arena<T> z(rows), out(test::doubles(columns, NAN));
    la::multiply(out.whole(), viennacl::trans(place.in(a)), z.whole());
    la::outer_product(place.in(a), z.whole(), x.vector(1, 1, columns), 2, 3);
    out.expected.assign(columns, 0);
    for (std::size_t i = 0; i < rows; ++i)
      for (std::size_t j = 0; j < columns; ++j) {
        double& entry = a.expected[place.index(i, j)];
        out.expected[j] += entry * z.expected[i];
        entry = 2 * z.expected[i] * x.expected[1 + j] + 3 * entry;
      }
    BOOST_TEST(out.as_expected());
    BOOST_TEST(a.as_expected());
  }
}

/// c = 0.5 a b - c, in twelve mixtures of the operands' layouts.
template <typename T>
void check_products(std::size_t rows, std::size_t depth, std::size_t columns) {
  const auto as = test::every_place(rows, depth), bs = test::every_place(depth, columns);
  const auto cs = test::every_place(rows, columns);
  for (std::size_t turn = 0; turn < 12; ++turn) {
    const matrix_place &pa = as[turn % 6], &pb = bs[(turn + turn / 6 * 3) % 6], &pc = cs[turn / 2];
    arena<T> a(pa.elements()), b(pb.elements()), c(pc.elements());
    la::multiply(pc.in(c), pa.in(a), pb.in(b), 0.5, -1);
    for (std::size_t i = 0; i < rows; ++i)
      for (std::size_t j = 0; j < columns; ++j) {
        double sum = 0;
        for (std::size_t k = 0; k < depth; ++k)
          sum += a.expected[pa.index(i, k)] * b.expected[pb.index(k, j)];
        c.expected[pc.index(i, j)] = 0.5 * sum - c.expected[pc.index(i, j)];
      }
    BOOST_TEST(c.as_expected());
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(matrices)

BOOST_AUTO_TEST_CASE(few_enough_for_oclgrind, *label("small")) {
  check_with_vectors<float>(5, 70);
  check_products<float>(3, 9, 5);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(with_vectors_in_every_layout, T, precisions) {
  if (test::lacks_precision<T>())
    return;
  for (const auto& [rows, columns] : {std::pair(1, 1), {33, 70}, {260, 129}, {3, 9001}, {9001, 2}})
    check_with_vectors<T>(rows, columns);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(products_in_every_layout, T, precisions) {
  if (test::lacks_precision<T>())
    return;
  check_products<T>(1, 1, 1);
  check_products<T>(131, 21, 67);
  check_products<T>(65, 8, 260);
}

// On a GPU this is large enough to go to CLBlast, where the build has it.
BOOST_AUTO_TEST_CASE(a_large_product) {
  check_products<float>(260, 257, 259);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(an_output_may_be_its_own_input, T, precisions) {
  if (test::lacks_precision<T>())
    return;
  const matrix_place square{37, 37, false};
  arena<T> a(square.elements()), x(37);
  const test::doubles old = a.expected, old_x = x.expected;
  const auto entry = [&](std::size_t i, std::size_t j) { return old[square.index(i, j)]; };
  la::multiply(x.whole(), square.in(a), x.whole());
  la::multiply(square.in(a), viennacl::trans(square.in(a)), square.in(a));
  for (std::size_t i = 0; i < 37; ++i) {
    x.expected[i] = 0;
    for (std::size_t j = 0; j < 37; ++j) {
      x.expected[i] += entry(i, j) * old_x[j];
      a.expected[square.index(i, j)] = 0;
      for (std::size_t k = 0; k < 37; ++k)
        a.expected[square.index(i, j)] += entry(k, i) * entry(k, j);
    }
  }
  BOOST_TEST(x.as_expected());
  BOOST_TEST(a.as_expected());

  arena<T> b(old);
  la::outer_product(square.in(b), b.vector(0, 1, 37), b.vector(0, 1, 37));
  for (std::size_t i = 0; i < 37; ++i)
    for (std::size_t j = 0; j < 37; ++j)
      b.expected[square.index(i, j)] = entry(i, 0) * entry(j, 0);
  BOOST_TEST(b.as_expected());
}

BOOST_AUTO_TEST_CASE(stock_matrices_and_their_ranges) {
  viennacl::matrix<float, viennacl::column_major> a(6, 4, test::on_device());
  const arena<float> x({1, 2, 3}), y({10, 20});
  la::outer_product(viennacl::project(a, viennacl::slice(1, 2, 3), viennacl::slice(1, 1, 2)),
                    x.whole(), y.whole());
  BOOST_TEST(float{a(5, 2)} == 60);
  arena<float> product(2);
  la::multiply(product.whole(), viennacl::project(a, viennacl::range(2, 4), viennacl::range(1, 3)),
               y.whole());
  product.expected = {0, 1000};
  BOOST_TEST(product.as_expected());

  BOOST_CHECK_EXCEPTION(la::multiply(x.whole(), a, y.whole()), vx::argument_error,
                        test::says("a 6x4 matrix cannot take 2 elements to 3"));
  BOOST_CHECK_EXCEPTION(la::multiply(a, a, a), vx::argument_error, test::says("no product of 6x4"));
  BOOST_CHECK_EXCEPTION(la::outer_product(a, x.whole(), y.whole()), vx::argument_error,
                        test::says("3x2"));
}

BOOST_AUTO_TEST_CASE(a_slice_may_run_backwards_over_the_output) {
  const auto rows = [](const arena<float>& of, std::size_t first, std::size_t step,
                       std::size_t count) {
    return viennacl::matrix_base<float>(of.handle(), test::on_device(), count, first, step, 40, 40,
                                        0, 1, 40, true);
  };
  arena<float> a(1600), b(1600);
  const test::doubles old = a.expected;
  la::multiply(rows(a, 0, 1, 30), rows(a, 39, test::backwards, 30), rows(b, 0, 1, 40));
  for (std::size_t i = 0; i < 30; ++i)
    for (std::size_t j = 0; j < 40; ++j) {
      a.expected[40 * i + j] = 0;
      for (std::size_t k = 0; k < 40; ++k)
        a.expected[40 * i + j] += old[40 * (39 - i) + k] * b.expected[40 * k + j];
    }
  BOOST_TEST(a.as_expected());
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_matrices_tests

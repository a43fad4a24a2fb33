#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/core.hpp>

#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/direct_solve.hpp>
#include <viennacl/linalg/norm_frobenius.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/linalg/sum.hpp>

namespace core_matrix_view_tests {
namespace {

namespace vx = viennacl_ext;
using boost::unit_test::label;
using viennacl::trans;
using viennacl::linalg::prod;
using pixels = vx::host_image<float>;
using rows = std::vector<std::vector<float>>;

/// Small whole numbers, so that all sums and products are exact.
pixels numbers(vx::extent size, unsigned seed) {
  return test::noise<float>(size, seed, 7);
}

viennacl::matrix<float> stock_matrix(const vx::host_view<const float>& values) {
  rows held;
  for (int y = 0; y < values.height(); ++y)
    held.emplace_back(values.row(y), values.row(y) + values.width());
  viennacl::matrix<float> made(values.height(), values.width(), test::device().viennacl());
  viennacl::copy(held, made);
  return made;
}

void copy_out(const viennacl::matrix<float>& matrix, const vx::host_view<float>& values) {
  rows held(matrix.size1(), std::vector<float>(matrix.size2()));
  viennacl::copy(matrix, held);
  for (int y = 0; y < values.height(); ++y)
    std::copy(held[y].begin(), held[y].end(), values.row(y));
}

struct place {
  vx::extent whole;
  int x, y;
  vx::extent size;

  template <typename Image>
  auto of(const Image& image) const {
    return image.region(x, y, size);
  }
};

/// A whole image, its corners, whole rows, a row and a column.
const place places[] = {{{3, 3}, 0, 0, {3, 3}}, {{8, 6}, 2, 4, {3, 2}}, {{8, 6}, 0, 0, {4, 3}},
                        {{8, 6}, 0, 2, {8, 3}}, {{8, 6}, 0, 0, {5, 1}}, {{8, 6}, 7, 1, {1, 5}}};

/// `operation(a, b, t)` must do to a view what it does to a matrix, and to no other pixel. `b` has
/// the shape of `a`, and `t` that of its transpose.
template <typename Operation>
void acts_as_on_a_matrix(const place& where, const Operation& operation) {
  BOOST_TEST_INFO_SCOPE(where.size << " at " << where.x << ", " << where.y);
  const place turned{{where.whole.height, where.whole.width},
                     where.y,
                     where.x,
                     {where.size.height, where.size.width}};
  pixels a = numbers(where.whole, 1);
  const pixels b = numbers(where.whole, 2), t = numbers(turned.whole, 3);
  const vx::image<float> a_image(test::device(), a), b_image(test::device(), b),
      t_image(test::device(), t);

  auto view = where.of(a_image).as_matrix();
  operation(view, where.of(b_image).as_matrix(), turned.of(t_image).as_matrix());
  viennacl::matrix<float> matrix = stock_matrix(where.of(a.view()));
  operation(matrix, stock_matrix(where.of(b.view())), stock_matrix(turned.of(t.view())));
  copy_out(matrix, where.of(a.view()));
  BOOST_TEST(test::same_pixels(a_image.download(), a));
}

template <typename Operation>
void acts_as_on_a_matrix(const Operation& operation) {
  for (const place& where : places)
    acts_as_on_a_matrix(where, operation);
}

} // namespace

BOOST_AUTO_TEST_SUITE(matrix_view)

BOOST_AUTO_TEST_CASE(the_rest_of_the_image_is_no_padding, *label("tiny")) {
  const place& corner = places[1];
  acts_as_on_a_matrix(corner, [](auto& a, const auto&, const auto&) { a.clear(); });
  acts_as_on_a_matrix(corner, [](auto& a, const auto&, const auto& t) { a = trans(t); });
  const vx::image<float> ones(test::device(), pixels({8, 6}, 1));
  BOOST_TEST(float(viennacl::linalg::norm_frobenius(ones.region(0, 0, {3, 3}).as_matrix())) == 3,
             boost::test_tools::tolerance(1e-6F));
}

BOOST_AUTO_TEST_CASE(assignments) {
  const viennacl::context here(test::device().viennacl());
  acts_as_on_a_matrix([](auto& a, const auto&, const auto&) { a.clear(); });
  acts_as_on_a_matrix([](auto& a, const auto& b, const auto&) { (a = b) *= 3; });
  acts_as_on_a_matrix([](auto& a, const auto&, const auto& t) { a = trans(t); });
  acts_as_on_a_matrix([](auto& a, const auto& b, const auto& t) {
    a += b;
    a -= trans(t);
    a = 2.0F * a - b + trans(t + t);
    a += viennacl::linalg::element_prod(a, b);
    a -= b;
  });
  acts_as_on_a_matrix([&](auto& a, const auto&, const auto&) {
    a = viennacl::scalar_matrix<float>(a.size1(), a.size2(), 5, here);
    a(0, 0) = 9;
  });
}

BOOST_AUTO_TEST_CASE(products) {
  const auto multiply = [](auto& a, const auto& b, const auto& t) {
    a += prod(prod(b, t), b);
    a = prod(a, viennacl::matrix<float>(prod(t, b)));
    a = prod(b, prod(t, b)) - a;
    const viennacl::vector<float> column = viennacl::column(b, 0), sums = prod(t, column);
    a += viennacl::linalg::outer_prod(column, sums);
  };
  acts_as_on_a_matrix(multiply);
  // Large enough for ViennaCL's tiled kernel, which loads vectors.
  for (const place& where : {place{{133, 133}, 0, 0, {133, 133}}, {{141, 140}, 4, 3, {132, 132}}})
    acts_as_on_a_matrix(where, [](auto& a, const auto& b, const auto& t) {
      a = prod(b, t);
      a += prod(trans(t), trans(b));
    });
}

BOOST_AUTO_TEST_CASE(square_matrices) {
  const viennacl::context here(test::device().viennacl());
  viennacl::compressed_matrix<float> sparse(3, 3, here);
  viennacl::copy(std::vector<std::map<unsigned, float>>{{{1, 2}}, {{0, 3}, {2, 1}}, {{2, 4}}},
                 sparse);
  const auto check = [](const auto& operation) {
    acts_as_on_a_matrix({{8, 6}, 5, 3, {3, 3}}, operation);
  };
  check([&](auto& a, const auto&, const auto&) { a = viennacl::identity_matrix<float>(3, here); });
  check([&](auto& a, const auto& b, const auto&) { a = prod(sparse, b); });
  check([&](auto& a, const auto& b, const auto&) { a = prod(sparse, trans(b)); });
  check([](auto& a, const auto& b, const auto& t) {
    const viennacl::linalg::unit_lower_tag lower;
    viennacl::vector<float> x = viennacl::row(t, 1);
    viennacl::linalg::inplace_solve(b, x, lower);
    a = viennacl::diag(x);
    viennacl::linalg::inplace_solve(trans(b), a, lower);
  });
}

BOOST_AUTO_TEST_CASE(reading_gives_what_a_matrix_does) {
  for (const place& where : places) {
    const pixels values = numbers(where.whole, 4);
    const auto view = where.of(vx::image<float>(test::device(), values)).as_matrix();
    const auto matrix = stock_matrix(where.of(values.view()));
    const auto readings = [](const auto& a) {
      using vector = viennacl::vector<float>;
      const vector last_row = viennacl::row(a, a.size1() - 1),
                   last_column = viennacl::column(a, a.size2() - 1);
      return vx::concat(a, last_row, last_column, vector(viennacl::diag(a)),
                        vector(prod(a, last_row)), vector(prod(trans(a), last_column)),
                        vector(viennacl::linalg::row_sum(a)),
                        vector(viennacl::linalg::column_sum(a)));
    };
    BOOST_TEST(readings(view) == readings(matrix));
    BOOST_TEST(float(viennacl::linalg::norm_frobenius(view)) ==
               float(viennacl::linalg::norm_frobenius(matrix)));
  }
}

BOOST_AUTO_TEST_CASE(a_column_is_a_copy_and_a_view_is_an_operator) {
  const pixels values({3, 2}, 4);
  const vx::image<float> whole(test::device(), values);
  const auto view = whole.as_matrix();
  BOOST_TEST(vx::concat(viennacl::column(view, 2)) == "[2](4,4)");
  viennacl::vector<float> y = viennacl::column(view, 1);
  view.apply(whole.region(0, 0, {3, 1}).as_vector(), y);
  BOOST_TEST(vx::concat(y) == "[2](48,48)");
  BOOST_TEST(test::same_pixels(whole.download(), values));
}

BOOST_AUTO_TEST_CASE(sources_may_overlap_the_view, *label("tiny")) {
  const pixels before = numbers({6, 5}, 5);
  const vx::image<float> whole(test::device(), before);
  auto square = whole.region(1, 1, {4, 4}).as_matrix();
  square = whole.region(0, 0, {4, 4}).as_matrix();
  square = trans(square);
  pixels expected = before;
  for (int y = 0; y < 4; ++y)
    for (int x = 0; x < 4; ++x)
      expected(1 + x, 1 + y) = before(y, x);
  BOOST_TEST(test::same_pixels(whole.download(), expected));
}

BOOST_AUTO_TEST_CASE(parts_of_a_view_are_views) {
  pixels expected({9, 6}, 1);
  const vx::image<float> whole(test::device(), expected);
  const auto view = whole.region(1, 1, {8, 5}).as_matrix();
  const auto part = viennacl::project(view, viennacl::range(3, 5), viennacl::range(4, 8));
  auto alternate = viennacl::project(part, viennacl::slice(1, 1, 1), viennacl::slice(1, 2, 2));
  auto same = alternate;
  same.clear();
  expected(6, 5) = expected(8, 5) = 0;
  BOOST_TEST(test::same_pixels(whole.download(), expected));
  BOOST_TEST(vx::concat(part) == "[2,4]((1,1,1,1),(1,0,1,0))");
  BOOST_CHECK_THROW(viennacl::project(view, viennacl::range(4, 6), viennacl::range(0, 1)),
                    vx::argument_error);
}

BOOST_AUTO_TEST_CASE(copies_have_elements_of_their_own) {
  const pixels values = numbers({5, 4}, 6);
  const vx::image<float> whole(test::device(), values);
  const auto view = whole.region(1, 1, {3, 2}).as_matrix();
  viennacl::matrix<float> matrix = view;
  auto copy = view;
  BOOST_TEST(vx::concat(copy) == vx::concat(view));
  matrix.clear();
  copy.clear();
  BOOST_TEST(test::same_pixels(whole.download(), values));
}

BOOST_AUTO_TEST_CASE(unsuited_sources_are_refused) {
  const viennacl::context here(test::device().viennacl());
  auto view = vx::image<float>(test::device(), {3, 2}).as_matrix();
  const viennacl::matrix<float> tall(3, 2, here), wide(2, 3, here), square(3, 3, here);
  const viennacl::matrix<float, viennacl::column_major> by_columns(2, 3, here);
  const auto elsewhere = vx::image<float>(vx::context::best(), {3, 2}).as_matrix();
  using test::says;
  BOOST_CHECK_EXCEPTION(view = tall, vx::argument_error, says("3x2 does not fit a view of 2x3"));
  BOOST_CHECK_EXCEPTION(view += wide + square, vx::argument_error, says("3x3 does not fit"));
  BOOST_CHECK_EXCEPTION(view = trans(wide), vx::argument_error, says("3x2 does not fit"));
  BOOST_CHECK_EXCEPTION(view = viennacl::identity_matrix<float>(3, here), vx::argument_error,
                        says("3x3 does not fit"));
  BOOST_CHECK_EXCEPTION(view = prod(wide, wide), vx::argument_error,
                        says("3 columns has no product"));
  BOOST_CHECK_EXCEPTION(view -= by_columns, vx::argument_error, says("row-major"));
  BOOST_CHECK_EXCEPTION(view = elsewhere, vx::argument_error, says("another context"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace core_matrix_view_tests

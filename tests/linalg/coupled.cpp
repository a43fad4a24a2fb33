#include <linalg/operands.hpp>
#include <reference/dense_solve.hpp>

#include <viennacl_ext/linalg/coupled_laplacian.hpp>
#include <viennacl_ext/linalg/solvers/cg.hpp>

namespace linalg_coupled_tests {
namespace {

namespace la = viennacl_ext::linalg;
using test::arena;
using test::doubles;

/// Gives `a` weights, and gives the same matrix on the host.
template <typename T>
reference::sparse_rows weigh(la::coupled_laplacian<T>& a, viennacl_ext::extent size) {
  const auto cells = static_cast<unsigned>(size.pixels()),
             width = static_cast<unsigned>(size.width);
  doubles blocks = test::eighths(3 * cells), links = test::eighths(2 * cells);
  for (double& link : links)
    link += 2;
  reference::sparse_rows rows(2 * cells);
  for (unsigned i = 0; i < cells; ++i)
    for (const unsigned axis : {0, 1}) {
      const unsigned own = 2 * i + axis;
      rows[own][own] += blocks[3 * i + 2 * axis] += 5;
      rows[own][own ^ 1] = blocks[3 * i + 1];
      if ((i + 1) % width != 0)
        reference::join(rows, own, own + 2, links[2 * i]);
      if (i + width < cells)
        reference::join(rows, own, own + 2 * width, links[2 * i + 1]);
    }
  a.resize(size);
  la::scaled_sum(a.blocks(), 1, arena<T>(blocks).whole());
  la::scaled_sum(a.links(), 1, arena<T>(links).whole());
  return rows;
}

} // namespace

BOOST_AUTO_TEST_SUITE(coupled_grid, *boost::unit_test::label("small"))

BOOST_AUTO_TEST_CASE_TEMPLATE(products_and_both_solvers, T, test::precisions) {
  if (test::lacks_precision<T>())
    return;
  la::coupled_laplacian<T> a(test::device());
  BOOST_CHECK_EXCEPTION(a.blocks(), viennacl_ext::argument_error, test::says("resize()"));
  for (const viennacl_ext::extent size : {viennacl_ext::extent{1, 1}, {7, 5}, {1, 6}, {6, 1}}) {
    const reference::sparse_rows rows = weigh(a, size);
    const arena<T> b(rows.size());
    arena<T> x(b.expected);
    auto unknown = x.whole();
    a.apply(unknown, unknown);
    x.expected = reference::product(rows, b.expected);
    BOOST_TEST(x.as_expected());

    a.diagonal(unknown);
    for (unsigned i = 0; i < rows.size(); ++i)
      x.expected[i] = rows[i].at(i);
    BOOST_TEST(x.as_expected());

    x.expected = reference::solve(rows, b.expected);
    a.relax(b.whole(), unknown, 40, 1.3);
    BOOST_TEST(x.as_expected(1e-5));
    la::scaled_sum(unknown, 1, b.whole());
    BOOST_TEST(la::cg<T>(test::device())(a, b.whole(), unknown).converged());
    BOOST_TEST(x.as_expected(1e-4));
    BOOST_CHECK_EXCEPTION(a.relax(b.whole(), unknown, 1, 2), viennacl_ext::argument_error,
                          test::says("omega"));
  }
}

BOOST_AUTO_TEST_CASE(a_few_sweeps_over_several_tiles_are_those_of_the_textbook) {
  const viennacl_ext::extent size{57, 25};
  constexpr double omega = 1.5;
  la::coupled_laplacian<float> a(test::device());
  const reference::sparse_rows rows = weigh(a, size);
  const arena<float> b(rows.size());
  for (const int sweeps : {1, 5, 6}) {
    arena<float> x(rows.size());
    auto unknown = x.whole();
    a.relax(b.whole(), unknown, sweeps, omega);
    for (unsigned half = 0; half < 2U * sweeps; ++half)
      for (unsigned i = 0; i < rows.size(); ++i) {
        if ((i / 2 % size.width + i / 2 / size.width + half) % 2 != 0)
          continue;
        double residual = b.expected[i];
        for (const auto& [j, weight] : rows[i])
          residual -= weight * x.expected[j];
        x.expected[i] += omega * residual / rows[i].at(i);
      }
    BOOST_TEST(x.as_expected(1e-5));
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_coupled_tests

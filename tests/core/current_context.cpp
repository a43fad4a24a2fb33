#include <support/device.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/core.hpp>

#include <viennacl/compressed_matrix.hpp>
#include <viennacl/linalg/lanczos.hpp>
#include <viennacl/linalg/power_iter.hpp>

#include <future>

namespace core_current_context_tests {
namespace {

namespace vx = viennacl_ext;

bool is_current(const vx::context& ctx) {
  return &viennacl::ocl::current_context() == &ctx.viennacl();
}

} // namespace

BOOST_AUTO_TEST_SUITE(current_context)

BOOST_AUTO_TEST_CASE(stock_algorithms_make_their_temporaries_in_it) {
  const vx::current_context scope(test::device());
  constexpr unsigned n = 40;
  std::vector<std::map<unsigned, float>> rows(n);
  for (unsigned i = 0; i < n; ++i)
    rows[i][i] = i == 7 ? 100.0F : static_cast<float>(i + 1);
  viennacl::compressed_matrix<float> a(n, n, test::device().viennacl());
  viennacl::copy(rows, a);

  const auto close = boost::test_tools::tolerance(1e-3F);
  BOOST_TEST(viennacl::linalg::eig(a, viennacl::linalg::power_iter_tag(1e-6)) == 100, close);
  BOOST_TEST(viennacl::linalg::eig(a, viennacl::linalg::lanczos_tag(0.75, 1, 1, 20)).at(0) == 100,
             close);

  viennacl::matrix<float> dense = viennacl::scalar_matrix<float>(n, n, 2);
  viennacl::vector<float> x = viennacl::unit_vector<float>(n, 7);
  dense = viennacl::trans(dense);
  x = viennacl::linalg::prod(a, x);
  x = viennacl::linalg::prod(dense, x);
  x += viennacl::linalg::prod(dense, x);
  BOOST_TEST(float(x[0]) == 200 + 2 * n * 200);
}

BOOST_AUTO_TEST_CASE(scopes_nest_and_restore) {
  const vx::context numbered(viennacl::ocl::current_context()), own = vx::context::best();
  for (int again = 0; again < 2; ++again) {
    const vx::current_context outer(own);
    for (const vx::context& inner : {test::device(), numbered, own, vx::context(own.viennacl())}) {
      const vx::current_context scope(inner);
      BOOST_TEST(is_current(inner));
    }
    BOOST_TEST(is_current(own));
  }
  BOOST_TEST(is_current(numbered));
}

BOOST_AUTO_TEST_CASE(a_scope_may_be_replaced) {
  const vx::context numbered(viennacl::ocl::current_context()), own = vx::context::best();
  std::unique_ptr<vx::current_context> scope;
  for (const vx::context& next : {own, test::device(), test::device(), own}) {
    scope = std::make_unique<vx::current_context>(next);
    BOOST_TEST(is_current(next));
  }
  scope.reset();
  BOOST_TEST(is_current(numbered));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_current_is_refused) {
  const vx::current_context scope(test::device());
  viennacl::ocl::context standing;
  standing.add_device(test::device().device().id);
  standing.init();
  standing.add_queue(test::device().device().id);
  BOOST_CHECK_EXCEPTION(const vx::current_context refused{vx::context(standing)},
                        vx::argument_error, test::says("free-standing"));
  auto other_thread = std::async(std::launch::async,
                                 [] { const vx::current_context refused(vx::context::best()); });
  BOOST_CHECK_EXCEPTION(other_thread.get(), vx::argument_error, test::says("thread_safe"));
  BOOST_TEST(is_current(test::device()));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace core_current_context_tests

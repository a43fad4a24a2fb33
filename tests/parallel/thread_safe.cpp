// Stock ViennaCL on six threads at once, under the target viennacl_ext::thread_safe.

#include <viennacl_ext/core/current_context.hpp>
#include <viennacl_ext/parallel/device_group.hpp>

#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/prod.hpp>
#include <viennacl/matrix.hpp>
#include <viennacl/vector.hpp>

#include <boost/test/unit_test.hpp>
#include <boost/thread/barrier.hpp>

namespace {

namespace vx = viennacl_ext;

constexpr std::size_t threads = 6, side = 8;

/// Names no context anywhere, so all of it runs in the thread's current one. Gives 8 + 128 * scale.
float in_the_current_context(float scale) {
  using viennacl::linalg::prod;
  viennacl::matrix<float> a = viennacl::scalar_matrix<float>(side, side, scale);
  const viennacl::matrix<float> identity = viennacl::identity_matrix<float>(side);
  const viennacl::vector<float> ones = viennacl::scalar_vector<float>(side, 1);
  viennacl::vector<float> x = viennacl::unit_vector<float>(side, 2), y = ones;
  a = viennacl::trans(a);
  a = prod(a, identity);
  y += prod(a, ones);
  x = prod(a, x);
  y += float{side} * x;
  viennacl::backend::finish();
  return viennacl::linalg::inner_prod(y, ones);
}

} // namespace

BOOST_AUTO_TEST_CASE(a_workers_context_is_its_current_one) {
  for (int round = 0; round < 3; ++round) {
    vx::parallel::device_group workers(std::vector(threads, vx::best_device()));
    boost::barrier together(threads);
    auto outcomes = workers.submit_to_all([&](const vx::context& ctx, std::size_t index) {
      together.wait();
      const bool current = &viennacl::ocl::current_context() == &ctx.viennacl();
      return current ? in_the_current_context(static_cast<float>(index)) : NAN;
    });
    for (std::size_t index = 0; index < threads; ++index)
      BOOST_TEST(outcomes[index].get() == static_cast<float>(8 + 128 * index));
  }
}

BOOST_AUTO_TEST_CASE(each_thread_has_scopes_of_its_own) {
  const vx::parallel::device_group workers(std::vector(threads, vx::best_device()));
  boost::barrier together(threads);
  auto outcomes = workers.submit_to_all([&](const vx::context& ctx, std::size_t) {
    const auto is_current = [](const vx::context& expected) {
      return &viennacl::ocl::current_context() == &expected.viennacl();
    };
    const vx::context other(ctx.device());
    auto scope = std::make_unique<vx::current_context>(ctx);
    scope = std::make_unique<vx::current_context>(other);
    together.wait();
    const bool switched = is_current(other);
    scope.reset();
    return switched && is_current(ctx);
  });
  for (auto& outcome : outcomes)
    BOOST_TEST(outcome.get());
}

BOOST_AUTO_TEST_CASE(each_thread_switches_among_numbered_contexts_alone) {
  boost::barrier together(threads);
  std::vector<std::future<float>> outcomes;
  for (long id = 1; id <= long{threads}; ++id)
    outcomes.push_back(std::async(std::launch::async, [&, id] {
      together.wait();
      viennacl::ocl::setup_context(id, std::vector{vx::best_device().id});
      viennacl::ocl::switch_context(id);
      together.wait();
      const bool current = &viennacl::ocl::current_context() == &viennacl::ocl::get_context(id);
      return current ? in_the_current_context(static_cast<float>(id)) : NAN;
    }));
  for (std::size_t index = 0; index < threads; ++index)
    BOOST_TEST(outcomes[index].get() == static_cast<float>(8 + 128 * (index + 1)));
}

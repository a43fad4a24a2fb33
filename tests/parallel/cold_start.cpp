// The library's own calls, made for the first time by six threads at once, without the thread_safe
// target. It is a program of its own so that nothing has run before, and means most under
// ThreadSanitizer.

#include <stereo/pairs.hpp>

#include <viennacl_ext/core/detail/build_ahead.hpp>
#include <viennacl_ext/core/viennacl_views.hpp>
#include <viennacl_ext/imgproc.hpp>
#include <viennacl_ext/linalg.hpp>
#include <viennacl_ext/parallel.hpp>

#include <boost/thread/barrier.hpp>

namespace {

namespace vx = viennacl_ext;

constexpr int shift = 5;

float mean_disparity(const vx::context& ctx) {
  const auto pair = test::shifted_pair({64, 24}, shift);
  vx::stereo::sgm::params prm(vx::stereo::preset::fast);
  prm.disparities = 24;
  vx::stereo::result found;
  vx::stereo::sgm(ctx, prm)(pair.left, pair.right, found);
  vx::image<float> smoothed;
  vx::imgproc::smoother<float> smooth(ctx);
  if (!smooth(found.disparity, found.confidence, {ctx, pair.left}, smoothed).converged())
    return NAN;
  return vx::linalg::sum(smoothed.as_vector()) / static_cast<float>(smoothed.size().pixels());
}

} // namespace

BOOST_AUTO_TEST_CASE(six_threads_make_and_destroy_groups) {
  constexpr int threads = 6, rounds = 2;
  boost::barrier together(threads);
  std::vector<std::future<std::vector<float>>> outcomes;
  outcomes.reserve(threads);
  for (int thread = 0; thread < threads; ++thread)
    outcomes.push_back(std::async(std::launch::async, [&] {
      std::vector<float> means(rounds);
      together.wait();
      for (float& mean : means)
        mean = vx::parallel::device_group({vx::best_device()}).submit(0, mean_disparity).get();
      return means;
    }));
  for (auto& outcome : outcomes)
    for (float mean : outcome.get())
      BOOST_TEST(std::abs(mean - shift) < 0.3F);
}

BOOST_AUTO_TEST_CASE(programs_that_are_built_concurrently_are_built_once) {
  const vx::context ctx = vx::context::best();
  const auto setter = [&](int value) {
    return vx::program(ctx, "set", {"__kernel void set(__global int* a) { *a = VALUE; }"},
                       vx::build_options().define("VALUE", value))["set"];
  };
  const std::size_t before = ctx.viennacl().program_num();
  vx::detail::build_jobs jobs{[&] { vx::program(ctx, "broken", {"#error"}); }};
  for (const int value : {1, 2, 3, 1, 2, 3})
    jobs.emplace_back([=] { setter(value); });
  vx::detail::build_concurrently(jobs);
  BOOST_TEST(ctx.viennacl().program_num() == before + 3);
  const vx::image<int> out(ctx, vx::extent{1, 1});
  setter(2)({1, 1}, out.handle());
  BOOST_TEST(out.download()(0, 0) == 2);
  BOOST_TEST(ctx.viennacl().program_num() == before + 3);
}

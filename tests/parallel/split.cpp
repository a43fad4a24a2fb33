// One pair over several devices gives the bits of one device.

#include "devices.hpp"

#include <stereo/pairs.hpp>
#include <support/budget.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/parallel/split_matcher.hpp>

namespace parallel_split_tests {
namespace {

namespace vx = viennacl_ext;
using vx::parallel::device_group;
using vx::parallel::split_matcher;
using vx::stereo::host_result;
using vx::stereo::preset;

/// Shared, so that each program is compiled once. Never destroyed, like test::device().
device_group& three_devices() {
  static auto* const shared = new device_group(test::devices(3));
  return *shared;
}

template <typename Params>
Params params_for(preset chosen) {
  Params prm(chosen);
  prm.disparities = 24;
  prm.speckle_size = 30;
  prm.fill = true;
  return prm;
}

template <typename Matcher, typename T>
void check_splits(const typename Matcher::params& prm, const reference::stereo_pair<T>& pair) {
  const vx::stereo::frame left(pair.left, pair.left_mask), right(pair.right, pair.right_mask);
  host_result expected;
  auto unlimited = prm;
  unlimited.memory_budget = 0;
  Matcher(test::device(), unlimited)(left, right, expected);
  split_matcher<Matcher> match(three_devices(), prm);
  // The last has a band that is thinner than the halos round it.
  for (const std::vector<double>& speeds :
       {std::vector<double>{0, 1, 0}, {1, 1, 0}, {3, 0, 1}, {1, 1, 1}, {10, 1, 8}}) {
    BOOST_TEST_CONTEXT(pair.left.size()
                       << ", speeds " << speeds[0] << ' ' << speeds[1] << ' ' << speeds[2]) {
      match.set_speeds(speeds);
      host_result found;
      match(left, right, found);
      test::check_same(found, expected);
    }
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(split)

BOOST_AUTO_TEST_CASE(every_preset_on_one_two_and_three_devices) {
  const auto pair = test::layered_pair<std::uint8_t>({83, 149}, 0, 22, 6);
  for (preset chosen : {preset::fast, preset::standard, preset::accurate}) {
    check_splits<vx::stereo::sgm>(params_for<vx::stereo::sgm_params>(chosen), pair);
    check_splits<vx::stereo::bm>(params_for<vx::stereo::bm_params>(chosen), pair);
  }
}

BOOST_AUTO_TEST_CASE(under_a_budget_with_masks_and_a_depth_that_one_band_decides) {
  auto pair = test::layered_pair<std::uint16_t>({60, 411}, 0, 22, 7, 9);
  std::iota(pair.left.row(0), pair.left.row(4), std::uint16_t{3800});
  pair.left_mask = test::patchy_mask(pair.left.size(), 3);
  auto prm = params_for<vx::stereo::sgm_params>(preset::accurate);
  // What a CPU needs at least grows with its cores.
  for (const vx::device_info& device : test::devices(3))
    try {
      auto starved = prm;
      starved.memory_budget = 1;
      host_result unused;
      vx::stereo::sgm(vx::context(device), starved)({pair.left, pair.left_mask}, pair.right,
                                                    unused);
    } catch (const vx::budget_error& refusal) {
      prm.memory_budget = std::max(prm.memory_budget, refusal.needed_bytes() * 5 / 4);
    }
  BOOST_TEST(prm.memory_budget > 0U);
  check_splits<vx::stereo::sgm>(prm, pair);
}

BOOST_AUTO_TEST_CASE(fewer_rows_than_the_devices_could_share) {
  for (int height : {1, 7, 9, 17})
    check_splits<vx::stereo::sgm>(params_for<vx::stereo::sgm_params>(preset::standard),
                                  test::layered_pair<std::uint8_t>({40, height}, 0, 9, 1));
}

BOOST_AUTO_TEST_CASE(paths_pass_between_any_two_variants) {
  using namespace vx::stereo::detail;
  const auto pair = test::layered_pair<std::uint8_t>({131, 45}, 0, 22, 3);
  const auto prm = params_for<vx::stereo::sgm_params>(preset::accurate);
  host_result expected;
  vx::stereo::sgm(test::device(), prm)(pair.left, pair.right, expected);

  device_group twice({test::device().device(), test::device().device()});
  const auto variants = vx::supported_variants(twice.device(0));
  for (std::size_t first = 0; first < variants.size(); ++first) {
    host_result found;
    const vx::stereo::result_views out = views_of(found, pair.left.size());
    boundary_exchange exchange(pair.left.size(), 2);
    twice.run_on_all([&](const vx::context& ctx, std::size_t index) {
      auto own = prm;
      own.variant = variants[(first + index) % variants.size()];
      engine<sgm_method>(ctx, own)({own, pair.left, pair.right, nullptr, out},
                                   index == 0 ? strip{0, 24} : strip{24, 21}, exchange);
    });
    test::check_same(found, expected);
  }
}

BOOST_AUTO_TEST_CASE(rows_follow_the_speeds) {
  const auto pair = test::shifted_pair({64, 320}, 5);
  split_matcher<vx::stereo::bm> match(three_devices(),
                                      params_for<vx::stereo::bm_params>(preset::fast));
  vx::host_image<float> disparity(pair.left.size());
  match(pair.left, pair.right, disparity);
  BOOST_TEST(std::abs(disparity(40, 300) - 5) < 0.5F);
  BOOST_TEST(*std::min_element(match.speeds().begin(), match.speeds().end()) > 0);

  match.set_speeds({1, 2, 5});
  match(pair.left, pair.right, disparity);
  BOOST_TEST(match.rows() == (std::vector{40, 80, 200}));
  for (const auto& speeds : {std::vector<double>{1, 1}, {0, 0, 0}, {1, -1, 1}, {1, NAN, 1}})
    BOOST_CHECK_THROW(match.set_speeds(speeds), vx::argument_error);
}

BOOST_AUTO_TEST_CASE(a_budget_is_refused_and_the_matcher_works_afterwards) {
  const auto pair = test::shifted_pair({64, 90}, 5);
  auto prm = params_for<vx::stereo::sgm_params>(preset::fast);
  prm.memory_budget = 1000;
  split_matcher<vx::stereo::sgm> match(three_devices(), prm);
  host_result found;
  prm.memory_budget = test::bytes_needed_by([&] { match(pair.left, pair.right, found); });
  match.set_params(prm);
  match(pair.left, pair.right, found);
  BOOST_TEST(std::abs(found.disparity(40, 80) - 5) < 0.5F);
}

BOOST_AUTO_TEST_CASE(a_band_that_fails_releases_those_that_wait_for_it) {
  vx::stereo::detail::boundary_exchange exchange({8, 16}, 2);
  auto waiting = three_devices().submit(0, [&](const vx::context&) { exchange.barrier(); });
  exchange.abandon();
  BOOST_CHECK_THROW(waiting.get(), vx::stereo::detail::band_abandoned);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace parallel_split_tests

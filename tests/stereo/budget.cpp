// Under any memory budget, a matcher gives the bits that it gives with all the memory it wants.

#include <stereo/pairs.hpp>
#include <support/budget.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/stereo.hpp>

namespace stereo_budget_tests {
namespace {

namespace vx = viennacl_ext;
using vx::stereo::host_result;
using vx::stereo::preset;

using test::fresh_count;

template <typename Matcher>
std::uint64_t least_budget(typename Matcher::params prm, const vx::stereo::frame& left,
                           const vx::stereo::frame& right) {
  prm.memory_budget = 1;
  host_result unused;
  return test::bytes_needed_by([&] { Matcher(test::device(), prm)(left, right, unused); });
}

/// Tries budgets from the least possible to just under what the whole pair takes.
template <typename Matcher, typename T>
void check_budgets(typename Matcher::params prm, const reference::stereo_pair<T>& pair,
                   std::initializer_list<double> shares = {0, 0.1, 0.45, 0.99}) {
  const vx::stereo::frame left(pair.left, pair.left_mask), right(pair.right, pair.right_mask);
  host_result expected;
  const vx::context unlimited = fresh_count();
  Matcher(unlimited, prm)(left, right, expected);
  const std::uint64_t least = least_budget<Matcher>(prm, left, right);
  BOOST_TEST_REQUIRE(least < unlimited.peak_bytes());

  for (double share : shares) {
    prm.memory_budget = least + static_cast<std::uint64_t>(
                                    share * static_cast<double>(unlimited.peak_bytes() - least));
    BOOST_TEST_CONTEXT(pair.left.size() << ' ' << to_string(prm.variant) << ", share " << share) {
      const vx::context counted = fresh_count();
      host_result found;
      Matcher(counted, prm)(left, right, found);
      test::check_same(found, expected);
      BOOST_TEST(counted.peak_bytes() <= prm.memory_budget);
    }
  }
}

template <typename Params>
Params with_small_filters(preset chosen) {
  Params prm(chosen);
  prm.disparities = 21;
  prm.min_disparity = -2;
  prm.speckle_size = 9;
  prm.fill = true;
  return prm;
}

} // namespace

BOOST_AUTO_TEST_SUITE(budget)

BOOST_AUTO_TEST_CASE(small) {
  auto prm = with_small_filters<vx::stereo::sgm_params>(preset::accurate);
  prm.speckle_size = prm.weighted_median_stride = 0;
  for (vx::kernel_variant variant : vx::supported_variants(test::device().device())) {
    prm.variant = variant;
    check_budgets<vx::stereo::sgm>(prm, test::layered_pair<std::uint8_t>({13, 43}, 0, 9, 3), {0});
  }
}

BOOST_AUTO_TEST_CASE(every_preset_and_variant) {
  const auto pair = test::layered_pair<std::uint8_t>({75, 203}, -2, 18, 5);
  for (preset chosen : {preset::fast, preset::standard, preset::accurate})
    for (vx::kernel_variant variant : vx::supported_variants(test::device().device())) {
      auto sgm = with_small_filters<vx::stereo::sgm_params>(chosen);
      auto bm = with_small_filters<vx::stereo::bm_params>(chosen);
      sgm.variant = bm.variant = variant;
      check_budgets<vx::stereo::sgm>(sgm, pair);
      check_budgets<vx::stereo::bm>(bm, pair);
    }
}

BOOST_AUTO_TEST_CASE(the_depth_and_the_masks_are_those_of_the_whole_image) {
  auto pair = test::layered_pair<std::uint16_t>({140, 97}, 0, 18, 8, 9);
  // Of the strips, only the last is bright.
  std::iota(pair.right.row(96), pair.right.end(), std::uint16_t{3900});
  pair.left_mask = test::patchy_mask(pair.left.size(), 2);
  pair.right_mask = test::patchy_mask(pair.left.size(), 9);
  check_budgets<vx::stereo::sgm>(with_small_filters<vx::stereo::sgm_params>(preset::standard),
                                 pair);
}

BOOST_AUTO_TEST_CASE(patterns_plain_areas_and_shifted_rows_do_not_depend_on_the_strips) {
  auto prm = with_small_filters<vx::stereo::sgm_params>(preset::standard);
  for (const vx::stereo::row_offsets offsets :
       {vx::stereo::row_offsets{}, {0.4, 0.3}, {-9, 3, 2, 1, 4}}) {
    prm.row_offsets = offsets;
    check_budgets<vx::stereo::sgm>(prm, test::doubtful_pair({130, 403}, 2), {0, 0.3});
  }
}

BOOST_AUTO_TEST_CASE(thin_regions_keep_their_size_across_borders) {
  // Columns one pixel wide, just under and just over the speckle size.
  constexpr int speckle_size = 40;
  auto pair = test::shifted_pair({64, 260}, 4);
  pair.left_mask = reference::mask(pair.left.size(), 0);
  for (int column = 0; column < 16; ++column)
    for (int y = 0; y < speckle_size + column % 2; ++y)
      pair.left_mask(20 + 2 * column, 11 * column + y) = 255;
  auto prm = with_small_filters<vx::stereo::sgm_params>(preset::standard);
  prm.speckle_size = speckle_size;
  prm.fill = false;
  check_budgets<vx::stereo::sgm>(prm, pair);
}

BOOST_AUTO_TEST_CASE(a_refusal_comes_before_any_work_and_names_the_bytes) {
  const auto pair = test::shifted_pair({90, 300}, 5);
  auto prm = with_small_filters<vx::stereo::sgm_params>(preset::standard);
  const std::uint64_t least = least_budget<vx::stereo::sgm>(prm, pair.left, pair.right);
  prm.memory_budget = least - 1;
  const vx::context counted = fresh_count();
  host_result found;
  BOOST_CHECK_EXCEPTION(vx::stereo::sgm(counted, prm)(pair.left, pair.right, found),
                        vx::budget_error, test::says(std::to_string(least) + " bytes"));
  BOOST_TEST(counted.peak_bytes() == 0U);
  BOOST_TEST(found.disparity.empty());
}

BOOST_AUTO_TEST_CASE(images_on_the_device_and_changes_between_calls) {
  auto prm = with_small_filters<vx::stereo::sgm_params>(preset::standard);
  vx::stereo::sgm unlimited(test::device(), prm);
  vx::stereo::result found;
  const auto match_on_device = [&](vx::stereo::sgm& match, const auto& pair) {
    match(vx::image<std::uint8_t>(test::device(), pair.left),
          vx::image<std::uint8_t>(test::device(), pair.right), found);
  };
  std::vector<reference::stereo_pair<std::uint8_t>> pairs;
  for (vx::extent size : {vx::extent{80, 300}, {20, 30}, {200, 90}, {31, 700}, {80, 300}})
    pairs.push_back(test::layered_pair<std::uint8_t>(size, 0, 18, 4));

  // The least budget that serves them all, which depends on the device's kernels.
  prm.memory_budget = 1;
  for (const auto& pair : pairs)
    try {
      vx::stereo::sgm tight(test::device(), prm);
      match_on_device(tight, pair);
    } catch (const vx::budget_error& refusal) {
      prm.memory_budget = refusal.needed_bytes();
    }

  found = {};
  const vx::context counted = fresh_count();
  vx::stereo::sgm limited(counted, prm);
  for (const auto& pair : pairs) {
    host_result expected;
    unlimited(pair.left, pair.right, expected);
    match_on_device(limited, pair);
    test::check_same({found.disparity.download(), found.right_disparity.download(),
                      found.confidence.download(), found.filled.download()},
                     expected);
  }
  BOOST_TEST(counted.peak_bytes() <= prm.memory_budget);
}

BOOST_AUTO_TEST_CASE(a_changing_range_stays_within_the_budget) {
  const auto pair = test::layered_pair<std::uint8_t>({75, 203}, -2, 18, 5);
  for (vx::kernel_variant variant : vx::supported_variants(test::device().device())) {
    auto prm = with_small_filters<vx::stereo::sgm_params>(preset::standard);
    prm.variant = variant;
    prm.disparities = 128;
    const std::uint64_t budget = 3 * least_budget<vx::stereo::sgm>(prm, pair.left, pair.right);
    const vx::context counted = fresh_count();
    vx::stereo::sgm limited(counted, prm);
    for (int disparities : {21, 128, 100, 24, 128}) {
      prm.disparities = disparities;
      prm.memory_budget = 0;
      host_result expected, found;
      vx::stereo::sgm(test::device(), prm)(pair.left, pair.right, expected);
      prm.memory_budget = budget;
      limited.set_params(prm);
      limited(pair.left, pair.right, found);
      test::check_same(found, expected);
    }
    BOOST_TEST(counted.peak_bytes() <= budget);
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stereo_budget_tests

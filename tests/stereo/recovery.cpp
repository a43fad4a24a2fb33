// Known disparities, recovered.

#include <stereo/pairs.hpp>
#include <support/device.hpp>

#include <examples/benchmarks/subpixel_sweep.hpp>
#include <viennacl_ext/stereo.hpp>

namespace stereo_recovery_tests {
namespace {

namespace vx = viennacl_ext;
namespace stereo = vx::stereo;
using matchers = std::tuple<stereo::sgm, stereo::bm>;
using pair_of_bytes = reference::stereo_pair<std::uint8_t>;

template <typename Matcher>
stereo::host_result match(const pair_of_bytes& pair, int min_disparity, int disparities,
                          bool fill = false) {
  typename Matcher::params prm;
  prm.min_disparity = min_disparity;
  prm.disparities = disparities;
  prm.fill = fill;
  stereo::host_result result;
  Matcher(test::device(), prm)({pair.left, pair.left_mask}, {pair.right, pair.right_mask}, result);
  return result;
}

/// Among the columns `first` to `last`.
double share_at(const vx::host_image<float>& disparity, int first, int last, int expected) {
  double right = 0;
  for (int y = 0; y < disparity.height(); ++y)
    for (int x = first; x <= last; ++x)
      right += std::abs(disparity(x, y) - expected) <= 0.25 ? 1 : 0;
  return right / (disparity.height() * (last - first + 1));
}

} // namespace

BOOST_AUTO_TEST_SUITE(recovery)

BOOST_AUTO_TEST_CASE_TEMPLATE(shifts_in_both_views, Matcher, matchers) {
  for (const auto& [shift, from, count] :
       {std::tuple(700, 0, 768), {-40, -64, 128}, {600, 512, 128}}) {
    const int width = std::abs(shift) + 150;
    const auto result = match<Matcher>(test::shifted_pair({width, 24}, shift), from, count);
    const int left_start = std::max(shift, 0), right_start = std::max(-shift, 0);
    BOOST_TEST_CONTEXT("shift " << shift) {
      BOOST_TEST(share_at(result.disparity, left_start + 8, left_start + 141, shift) > 0.99);
      BOOST_TEST(share_at(result.right_disparity, right_start + 8, right_start + 141, shift) >
                 0.99);
    }
  }
}

BOOST_AUTO_TEST_CASE_TEMPLATE(identical_images_give_valid_zeros, Matcher, matchers) {
  const auto pair = test::shifted_pair({75, 30}, 0);
  const auto result = match<Matcher>(pair, 0, 32);
  BOOST_TEST(test::same_pixels(result.disparity, vx::host_image<float>({75, 30}, 0)));
  BOOST_TEST(std::count(result.confidence.begin(), result.confidence.end(), 0) == 0);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(nothing_masked_is_matched_or_matched_into, Matcher, matchers) {
  auto pair = test::shifted_pair({120, 40}, 9);
  pair.left_mask = test::patchy_mask({120, 40}, 4);
  pair.right_mask = test::patchy_mask({120, 40}, 11);
  const auto result = match<Matcher>(pair, 0, 32, true);
  BOOST_TEST(share_at(result.disparity, 12, 119, 9) > 0.9);
  for (int y = 0; y < 40; ++y)
    for (int x = 0; x < 120; ++x) {
      BOOST_TEST_REQUIRE(std::isnan(result.disparity(x, y)) == (pair.left_mask(x, y) == 0));
      if (result.confidence(x, y) > 0)
        BOOST_TEST_REQUIRE(
            pair.right_mask(x - static_cast<int>(std::lround(result.disparity(x, y))), y) != 0);
      if (pair.left_mask(x, y) == 0)
        pair.left(x, y) ^= 0xA5;
      if (pair.right_mask(x, y) == 0) {
        BOOST_TEST_REQUIRE(std::isnan(result.right_disparity(x, y)));
        pair.right(x, y) ^= 0x5A;
      }
    }
  test::check_same(match<Matcher>(pair, 0, 32, true), result); // with other pixels under the masks
}

BOOST_AUTO_TEST_CASE_TEMPLATE(black_pixels_are_ordinary, Matcher, matchers) {
  auto pair = test::shifted_pair({90, 30}, 6);
  for (auto* pixels : {&pair.left, &pair.right})
    std::replace_if(
        pixels->begin(), pixels->end(), [](int value) { return value < 150; }, 0);
  BOOST_TEST(share_at(match<Matcher>(pair, 0, 32).disparity, 12, 85, 6) > 0.99);
}

BOOST_AUTO_TEST_CASE(plain_images_get_little_confidence) {
  using bytes = vx::host_image<std::uint8_t>;
  const auto result = match<stereo::sgm>({bytes({80, 30}, 0), bytes({80, 30}, 255), {}, {}}, 0, 32);
  BOOST_TEST(*std::max_element(result.confidence.begin(), result.confidence.end()) < 32);
}

BOOST_AUTO_TEST_CASE(two_perfect_matches_are_not_unique) {
  auto pair = test::shifted_pair({120, 30}, 0);
  for (int y = 0; y < 30; ++y)
    for (int x = 16; x < 120; ++x)
      pair.left(x, y) = pair.right(x, y) = pair.left(x - 16, y);
  BOOST_TEST(share_at(match<stereo::bm>(pair, 0, 32).disparity, 30, 110, 0) == 0);
}

BOOST_AUTO_TEST_CASE_TEMPLATE(fractions_have_little_bias, Matcher, matchers) {
  for (auto chosen : {stereo::preset::fast, stereo::preset::standard, stereo::preset::accurate}) {
    typename Matcher::params prm(chosen);
    prm.disparities = 32;
    Matcher matcher(test::device(), prm);
    BOOST_TEST(benchmark::sweep_shifts(matcher, 3).worst_bias < (prm.refine ? 0.05 : 0.1));
  }
}

BOOST_AUTO_TEST_CASE(a_rendered_street) {
  const auto frame = vx::synthetic::street_pair({480, 160}, 64);
  const auto result = match<stereo::sgm>({frame.left, frame.right, {}, {}}, 0, 64, true);
  const stereo::scores found = stereo::score(result.disparity, frame.truth);
  BOOST_TEST(found.density == 100, boost::test_tools::tolerance(1e-9));
  BOOST_TEST(found.d1 < 3);
  BOOST_TEST(found.mean_error < 0.6);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stereo_recovery_tests

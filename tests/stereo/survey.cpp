#include <stereo/pairs.hpp>
#include <support/device.hpp>

#include <viennacl_ext/stereo/survey.hpp>
#include <viennacl_ext/synthetic.hpp>

namespace stereo_survey_tests {
namespace {

namespace vx = viennacl_ext;
using vx::stereo::matching_params;

const vx::synthetic::stereo_frame& street() {
  static const auto frame = vx::synthetic::street_pair({640, 220}, 96);
  return frame;
}

vx::stereo::survey survey_of(const vx::stereo::frame& left, const vx::stereo::frame& right) {
  return {test::device(), left, right};
}

std::string joined(const std::vector<std::string>& warnings) {
  std::string all;
  for (const std::string& warning : warnings)
    all += warning + '\n';
  return all;
}

bool mentions(const std::vector<std::string>& warnings, const char* text) {
  BOOST_TEST_INFO(joined(warnings));
  return joined(warnings).find(text) != std::string::npos;
}

} // namespace

BOOST_AUTO_TEST_SUITE(survey)

BOOST_AUTO_TEST_CASE(a_good_pair_gets_a_fitting_range_and_no_warning) {
  const vx::image<std::uint8_t> on_device(test::device(), street().left);
  const auto seen = survey_of(on_device, street().right);
  matching_params prm;
  seen.choose_range(prm);
  const float nearest = *std::max_element(street().truth.begin(), street().truth.end());
  BOOST_TEST(prm.min_disparity == 0);
  BOOST_TEST(prm.disparities > nearest);
  BOOST_TEST(prm.disparities < 1.7 * nearest);
  BOOST_TEST(seen.vertical_offset() < 0.3);
  BOOST_TEST(joined(seen.warnings(prm)) == "");

  prm.disparities = 32;
  BOOST_TEST(mentions(seen.warnings(prm), "beyond the range 0 to 31"));
  prm.min_disparity = -20;
  seen.choose_disparities(prm);
  BOOST_TEST(prm.disparities - 20 > nearest);
}

BOOST_AUTO_TEST_CASE(far_and_negative_shifts_are_covered) {
  for (int shift : {700, -40, -2, 0}) {
    const auto pair = test::shifted_pair({1000, 100}, shift);
    matching_params prm;
    survey_of(pair.left, pair.right).choose_range(prm);
    BOOST_TEST(prm.min_disparity <= shift);
    BOOST_TEST(prm.min_disparity + prm.disparities > shift);
    BOOST_TEST(prm.disparities <= 64);
  }
}

BOOST_AUTO_TEST_CASE(a_plain_sky_or_a_small_mask_misleads_nothing) {
  auto pair = test::shifted_pair({600, 300}, 200);
  matching_params prm;
  prm.min_disparity = 180;
  prm.disparities = 64;
  vx::host_image<std::uint8_t> window({600, 300}, 0);
  for (int y = 120; y < 180; ++y)
    std::fill_n(window.row(y) + 100, 150, 1);
  BOOST_TEST(joined(survey_of(pair.left, {pair.right, window}).warnings(prm)) == "");

  for (auto* pixels : {&pair.left, &pair.right})
    std::fill(pixels->begin(), pixels->row(220), 255);
  BOOST_TEST(joined(survey_of(pair.left, pair.right).warnings(prm)) == "");
  BOOST_TEST(mentions(survey_of(pair.right, pair.left).warnings({}), "swapped"));
}

BOOST_AUTO_TEST_CASE(a_swapped_pair) {
  BOOST_TEST(mentions(survey_of(street().right, street().left).warnings({}), "swapped"));
}

BOOST_AUTO_TEST_CASE(a_vertical_offset) {
  for (int offset : {1, -2, 5, -17}) {
    const vx::extent size{640, 180};
    const auto seen = survey_of(street().left.view().region(0, 20, size),
                                street().right.view().region(0, 20 + offset, size));
    BOOST_TEST(std::abs(seen.vertical_offset() - std::abs(offset)) < 0.3, "offset " << offset);
    BOOST_TEST(mentions(seen.warnings({}), "not rectified"));
  }
}

BOOST_AUTO_TEST_CASE(nothing_to_go_by) {
  const auto unrelated = survey_of(test::noise<std::uint16_t>({300, 100}, 1, 4095),
                                   test::noise<std::uint16_t>({300, 100}, 2, 4095));
  BOOST_TEST(!unrelated.conclusive());
  BOOST_TEST(mentions(unrelated.warnings({}), "little of the two images matches"));

  const auto dot = test::shifted_pair({1, 1}, 0);
  matching_params prm;
  survey_of(dot.left, dot.right).choose_range(prm);
  BOOST_TEST(prm.disparities == 16);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stereo_survey_tests

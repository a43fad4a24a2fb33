#include <stereo/pairs.hpp>
#include <support/budget.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/stereo/pipeline.hpp>
#include <viennacl_ext/synthetic.hpp>

namespace stereo_pipeline_tests {
namespace {

namespace vx = viennacl_ext;
using vx::imgproc::pixel_format;
using vx::stereo::pipeline;
using vx::stereo::range_choice;
using bytes = vx::host_image<std::uint8_t>;

pipeline::params for_all_images(int disparities) {
  pipeline::params prm;
  prm.matching().disparities = disparities;
  prm.wanted = {true, true, true, true};
  return prm;
}

vx::stereo::host_result matched(const pipeline::params& prm, const vx::stereo::frame& left,
                                const vx::stereo::frame& right) {
  vx::stereo::host_result expected;
  vx::stereo::sgm(test::device(), std::get<vx::stereo::sgm_params>(prm.method))(left, right,
                                                                                expected);
  return expected;
}

/// Channels that differ, so that their order matters.
template <typename Sample>
vx::host_image<vx::basic_rgb<Sample>> coloured(const bytes& grey, int scale) {
  return test::converted<vx::basic_rgb<Sample>>(grey, [&](int level) {
    return vx::basic_rgb<Sample>{static_cast<Sample>(scale * level),
                                 static_cast<Sample>(scale * level / 2),
                                 static_cast<Sample>(scale * (255 - level))};
  });
}

bytes as_bgra(const vx::host_image<vx::rgb>& pixels) {
  bytes packed(byte_extent(pixels.size(), pixel_format::bgra), 7);
  std::uint8_t* next = packed.data();
  for (const vx::rgb& pixel : pixels)
    next = std::copy_n(std::array{pixel.blue, pixel.green, pixel.red}.begin(), 3, next) + 1;
  return packed;
}

bytes as_nv12(const bytes& luma) {
  bytes packed(byte_extent(luma.size(), pixel_format::nv12), 128);
  std::copy(luma.begin(), luma.end(), packed.begin());
  return packed;
}

} // namespace

BOOST_AUTO_TEST_SUITE(pipelines)

BOOST_AUTO_TEST_CASE(any_pixel_format_gives_the_match_of_its_grey) {
  const auto pair = vx::synthetic::street_pair({150, 61}, 24);
  const bytes mask = test::noise<std::uint8_t>(pair.left.size(), 3, 40);
  const auto left = coloured<std::uint8_t>(pair.left, 1),
             right = coloured<std::uint8_t>(pair.right, 1);
  const auto deep_left = coloured<std::uint16_t>(pair.left, 14),
             deep_right = coloured<std::uint16_t>(pair.right, 14);
  const vx::image<vx::rgb> wide(test::device(), {160, 70});
  wide.region(3, 5, left.size()).upload(left);

  for (const std::uint64_t budget : {0, 2 << 20}) {
    pipeline::params prm = for_all_images(24);
    const auto from_colour = matched(prm, {vx::to_grey(left), mask}, vx::to_grey(right));
    const auto from_deep = matched(prm, vx::to_grey(deep_left), {vx::to_grey(deep_right), mask});
    const auto from_grey = matched(prm, pair.left, pair.right);
    prm.matching().memory_budget = budget;
    pipeline match(test::device(), prm);
    BOOST_TEST(match.stays_on_device(left.size()) == (budget == 0));
    pipeline::host_result found;
    match({wide.region(3, 5, left.size()), mask}, vx::any_image(right), found);
    test::check_same(found, from_colour);
    match({vx::imgproc::frame(as_bgra(left), pixel_format::bgra), mask}, right, found);
    test::check_same(found, from_colour);
    match(deep_left, {deep_right, mask}, found);
    test::check_same(found, from_deep);
    match(vx::imgproc::frame(as_nv12(pair.left), pixel_format::nv12), pair.right, found);
    test::check_same(found, from_grey);
    BOOST_CHECK_EXCEPTION(match(left, deep_right, found), vx::argument_error,
                          test::says("same depth"));
  }
}

BOOST_AUTO_TEST_CASE(only_the_wanted_images_come_back) {
  const auto pair = test::shifted_pair({90, 40}, 5);
  pipeline::params prm = for_all_images(24);
  prm.wanted = {false, false, true, false};
  pipeline::host_result found;
  pipeline(test::device(), prm)(pair.left, pair.right, found);
  BOOST_TEST((found.disparity.empty() && found.right_disparity.empty() && found.filled.empty()));
  BOOST_TEST(test::same_pixels(found.confidence, matched(prm, pair.left, pair.right).confidence));
}

BOOST_AUTO_TEST_CASE(each_pair_gets_its_own_range_and_warnings_with_no_new_memory) {
  const vx::context counted = test::fresh_count();
  pipeline::params prm = for_all_images(1);
  prm.range = range_choice::estimated;
  pipeline match(counted, prm);
  pipeline::host_result found;
  std::size_t held = 0, programs = 0;
  for (const bool is_repeat : {false, true}) {
    for (const int shift : {5, 90, -20, 40}) {
      const auto pair = test::shifted_pair({300, 60}, shift);
      match(pair.left, pair.right, found);
      BOOST_TEST((!is_repeat || counted.allocated_bytes() == held));
      vx::stereo::survey(test::device(), pair.left, pair.right).choose_range(prm.matching());
      BOOST_TEST(found.report.min_disparity == prm.matching().min_disparity);
      BOOST_TEST(found.report.disparities == prm.matching().disparities);
      BOOST_TEST(found.report.warnings.size() == (shift < 0 ? 1U : 0U));
      BOOST_TEST(std::abs(found.disparity(150, 30) - static_cast<float>(shift)) < 0.5F);
      test::check_same(found, matched(prm, pair.left, pair.right));
    }
    BOOST_TEST((!is_repeat || counted.viennacl().program_num() == programs));
    held = counted.allocated_bytes();
    programs = counted.viennacl().program_num();
  }
  BOOST_TEST(counted.peak_bytes() == held);
}

BOOST_AUTO_TEST_CASE(smoothing_is_the_smoothers_within_the_extremes) {
  const auto pair = vx::synthetic::street_pair({150, 61}, 24);
  bytes mask(pair.left.size(), 1);
  mask(70, 30) = 0;
  // Twelve bits whose top eight are the 8-bit image.
  const auto deep = [](const bytes& grey) { return test::widened(grey, 16, 3); };
  pipeline::params prm = for_all_images(24);
  prm.smooth = true;
  pipeline::host_result found;
  pipeline match(test::device(), prm);
  match({deep(pair.left), mask}, deep(pair.right), found);

  prm.matching().fill = true;
  const auto filled = matched(prm, {deep(pair.left), mask}, deep(pair.right));
  const vx::context& ctx = test::device();
  vx::image<float> smoothed;
  vx::imgproc::smoother_params trusting;
  trusting.least_confidence = 16;
  BOOST_TEST(vx::imgproc::smoother<float>(ctx, trusting)(
                 {ctx, filled.disparity}, {ctx, filled.confidence}, {pair.left, mask}, smoothed)
                 .converged());
  float lowest = INFINITY, highest = -INFINITY;
  for (const float value : filled.disparity) {
    lowest = std::fmin(lowest, value);
    highest = std::fmax(highest, value);
  }
  vx::host_image<float> expected = smoothed.download();
  for (float& value : expected)
    value = std::clamp(value, lowest, highest);
  expected(70, 30) = NAN;
  BOOST_TEST(test::same_pixels(found.disparity, expected));

  match({pair.left, bytes(mask.size(), 0)}, pair.right, found);
  BOOST_TEST(std::isnan(found.disparity(10, 10)));
}

BOOST_AUTO_TEST_CASE(every_budget_is_kept_or_refused_with_one_that_would_do) {
  const auto pair = vx::synthetic::street_pair({130, 210}, 24);
  pipeline::params prm = for_all_images(1);
  prm.range = range_choice::estimated;
  pipeline::host_result expected;
  pipeline(test::device(), prm)(pair.left, pair.right, expected);

  const auto run_within = [&](std::uint64_t budget, auto&& found) {
    const vx::context counted = test::fresh_count();
    prm.matching().memory_budget = budget;
    pipeline(counted, prm)(pair.left, pair.right, found);
    BOOST_TEST(counted.peak_bytes() <= budget);
    BOOST_TEST(found.report.disparities == expected.report.disparities);
  };
  const auto needed_for = [&](auto&& found) {
    return test::bytes_needed_by([&] { run_within(1000, found); });
  };
  const std::uint64_t least = needed_for(pipeline::host_result()),
                      resident = needed_for(pipeline::result());
  run_within(resident, pipeline::result());
  for (const std::uint64_t budget : {least, resident - 1, resident}) {
    pipeline::host_result found;
    run_within(budget, found);
    test::check_same(found, expected);
  }
}

BOOST_AUTO_TEST_CASE(tiny, *boost::unit_test::label("tiny")) {
  const auto pair = test::shifted_pair({18, 12}, 2);
  pipeline::params prm = for_all_images(8);
  prm.smooth = true;
  prm.matching().speckle_size = 0;
  pipeline::host_result found;
  pipeline(test::device(),
           prm)(coloured<std::uint16_t>(pair.left, 9),
                {coloured<std::uint16_t>(pair.right, 9), bytes(pair.left.size(), 1)}, found);
  BOOST_TEST(std::abs(found.disparity(9, 6) - 2) < 0.5F);
  BOOST_TEST(found.report.seen.value().vertical_offset() < 0.5);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stereo_pipeline_tests

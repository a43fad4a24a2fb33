#include <reference/filters.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/synthetic/table.hpp>
#include <viennacl_ext/tracking/detector.hpp>
#include <viennacl_ext/tracking/tracker.hpp>

namespace tracking_detector_tests {
namespace {

namespace vx = viennacl_ext;
namespace tracking = vx::tracking;
using namespace test;
using reference::bytes;
using tracking::stage;
using fingers = std::vector<vx::position>;

constexpr vx::extent table{320, 240};

bytes table_with(const fingers& down, unsigned seed) {
  return vx::synthetic::touch_table(table, down, 5, seed);
}

void check_model(vx::kernel_variant variant, vx::extent size, int frames, bool in_colour) {
  tracking::background_model model(device(), {12, 25}, variant);
  std::vector<reference::pixel_model> oracles(size.pixels());
  vx::image<std::uint8_t> foreground, background;
  for (int frame = 0; frame < frames; ++frame) {
    // From steady pixels on the left to wild ones on the right.
    const bytes random = noise<std::uint8_t>(size, frame);
    const bytes grey = reference::each_pixel(size, [&](int x, int y) {
      return 128 + (random(x, y) - 128.0) * x / (size.width - 1) +
             (y % 2 == 0 && frame % 9 < 3 ? 70 : 0);
    });
    vx::host_image<vx::rgb> colours(size);
    for (int y = 0; y < size.height; ++y)
      for (int x = 0; x < size.width; ++x)
        colours(x, y) = {grey(x, y), grey(x, in_colour ? 0 : y), grey(in_colour ? x / 2 : x, y)};
    model(in_colour ? vx::imgproc::frame(colours) : vx::imgproc::frame(device(), grey), foreground,
          background);
    const auto oracle = [&](int x, int y) -> auto& {
      return oracles[y * size.width + x];
    };
    BOOST_TEST_REQUIRE(same_pixels(
        foreground.download(), reference::each_pixel(size, [&](int x, int y) {
          const auto [red, green, blue] = colours(x, y);
          const int luma = (299 * red + 587 * green + 114 * blue + 500) / 1000;
          return oracle(x, y).see(luma, {(red - luma) / 2, (blue - luma) / 2}, 12, 25) ? 255 : 0;
        })));
    BOOST_TEST_REQUIRE(
        same_pixels(background.download(), reference::each_pixel(size, [&](int x, int y) {
                      return static_cast<double>(oracle(x, y).commonest());
                    })));
  }
}

/// Renders `at(frame)` for 40 frames, without the first finger in those that it drops out of, and
/// checks that each finger keeps its id and that no other id appears.
template <typename Places>
void check_ids(Places at, int dropout = -9) {
  tracking::detector detect(device(), tracking::detector_params(tracking::preset::touch));
  tracking::tracker follow{tracking::tracker_params(table)};
  detect(table_with({}, 99));
  std::vector<std::size_t> finger_of;
  for (int frame = 0; frame < 40; ++frame) {
    const fingers truth = at(static_cast<float>(frame));
    const bool drops = frame == dropout || frame == dropout + 1;
    const auto tracks = follow(
        detect(table_with({truth.begin() + (drops ? 1 : 0), truth.end()}, frame)), frame / 30.0);
    BOOST_TEST_REQUIRE(tracks.size() == truth.size(),
                       "frame " << frame << " has " << tracks.size());
    for (const tracking::track& each : tracks) {
      const auto miss = [&](std::size_t finger) {
        return std::hypot(each.x - truth[finger].x, each.y - truth[finger].y);
      };
      for (std::size_t finger = 0; frame == 0 && finger < truth.size(); ++finger)
        if (miss(finger) < 1)
          finger_of.push_back(finger);
      BOOST_TEST_REQUIRE(
          (!each.is_visible() || miss(finger_of.at(each.id - 1)) < (frame == 39 ? 0.5 : 6)),
          "frame " << frame << ": off by " << miss(finger_of.at(each.id - 1)));
    }
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(detector)

BOOST_AUTO_TEST_CASE(each_stage_of_touch_is_its_filter_of_the_one_before) {
  std::mt19937 random(1);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  long mixed_masks = 0;
  for (int trial = 0; trial < 60; ++trial) {
    const vx::extent size{1 + below(150), 1 + below(80)};
    const bytes empty = noise<std::uint8_t>(size, trial),
                frame = noise<std::uint8_t>(size, 99 + trial);
    const tracking::touch_params prm{0.5 * below(2), below(2) == 0, below(3),  4 * below(4),
                                     below(3),       40 * below(5), below(20), 3 * below(2)};
    tracking::detector_params all;
    all.method = prm;
    all.variant = test::shape_in_turn(trial);
    tracking::detector detect(device(), all);
    BOOST_TEST(detect(empty).empty());
    detect(frame);
    bytes expected = reference::each_pixel(frame.size(), [&](int x, int y) {
      return empty(x, y) + prm.learning_rate * (frame(x, y) - empty(x, y));
    });
    const auto is = [&](stage which, const bytes& next) {
      BOOST_TEST_INFO("trial " << trial);
      return same_pixels(detect.image_at(which).download(), expected = next);
    };
    using namespace reference;
    BOOST_TEST(is(stage::background, expected));
    BOOST_TEST(is(stage::difference,
                  prm.dark_blobs ? subtract(expected, frame) : subtract(frame, expected)));
    BOOST_TEST(is(stage::smoothed, blur(expected, prm.smoothing_radius)));
    if (prm.high_pass_radius > 0)
      expected = subtract(expected, blur(expected, prm.high_pass_radius));
    BOOST_TEST(is(stage::high_pass, blur(expected, prm.noise_radius)));
    BOOST_TEST(is(stage::amplified,
                  prm.amplification > 0 ? amplify(expected, prm.amplification) : expected));
    if (prm.adaptive_radius > 0)
      expected = subtract(expected, blur(expected, prm.adaptive_radius));
    BOOST_TEST(is(stage::mask, threshold(expected, prm.threshold)));
    mixed_masks += *std::min_element(expected.begin(), expected.end()) !=
                   *std::max_element(expected.begin(), expected.end());
  }
  BOOST_TEST(mixed_masks > 30);
}

BOOST_AUTO_TEST_CASE(motion_closes_a_gap_only_with_a_radius) {
  const bytes road({40, 20}, 50);
  bytes cars = road;
  for (int y = 5; y < 15; ++y)
    for (const int left : {8, 20})
      std::fill_n(&cars(left, y), 10, 220);
  for (const int radius : {0, 1}) {
    tracking::motion_params motion;
    motion.majority_radius = 0;
    motion.closing_radius = radius;
    tracking::detector_params prm;
    prm.method = motion;
    tracking::detector detect(device(), prm);
    detect(road);
    const auto blobs = detect(cars);
    BOOST_TEST_REQUIRE(blobs.size() == (radius == 0 ? 2U : 1U));
    BOOST_TEST(blobs[0].area == (radius == 0 ? 100 : 220));
    BOOST_TEST(detect.image_at(stage::mask).download()(18, 9) == 255 * radius);
  }
}

BOOST_AUTO_TEST_CASE(the_background_is_captured_again_on_request) {
  tracking::detector detect(device(), tracking::detector_params(tracking::preset::touch));
  detect(table_with({}, 0));
  BOOST_TEST(detect(table_with({{50, 60}}, 1)).size() == 1U);
  BOOST_CHECK_EXCEPTION(detect(bytes({9, 9})), vx::argument_error,
                        says("9x9 but the background is 320x240"));
  detect.capture_background();
  BOOST_TEST(detect(table_with({{50, 60}}, 2)).empty());
  const auto blobs = detect(table_with({{50, 60}, {200.3F, 100.6F}}, 3));
  BOOST_TEST_REQUIRE(blobs.size() == 1U);
  BOOST_TEST(std::hypot(blobs[0].x - 200.3, blobs[0].y - 100.6) < 0.3);
}

BOOST_AUTO_TEST_CASE(the_model_equals_its_oracle) {
  for (const auto variant : test::shapes())
    for (const bool in_colour : {false, true})
      check_model(variant, {41, 9}, 80, in_colour);
}

BOOST_AUTO_TEST_CASE(tiny, *boost::unit_test::label("tiny")) {
  check_model(vx::kernel_variant::portable, {9, 2}, 5, true);
}

BOOST_AUTO_TEST_CASE(motion_forgets_what_stood_in_the_first_frame) {
  tracking::detector detect(device(), tracking::detector_params());
  for (int frame = 0; frame < 40; ++frame) {
    const vx::rectangle car{10 + 6 * frame, 100, {30, 20}};
    bytes road = table_with({}, frame);
    for (int y = car.y; y < car.y + car.size.height; ++y)
      std::fill_n(&road(car.x, y), car.size.width, 220);
    const auto blobs = detect(road);
    if (frame >= 25)
      BOOST_TEST_REQUIRE((blobs.size() == 1 && blobs[0].box == car), "frame " << frame);
  }
}

BOOST_AUTO_TEST_CASE(fingers_that_pinch_rest_and_spread_keep_their_sides) {
  for (const float speed : {2.0F, 4.0F})
    check_ids([&](float frame) {
      const float away = 5.5F + speed * std::max(std::abs(frame - 20) - 6, 0.0F);
      return fingers{{160 - away, 120}, {160 + away, 120}};
    });
}

BOOST_AUTO_TEST_CASE(ids_survive_crossings_and_a_dropout) {
  for (const float speed : {1.5F, 5.0F})
    for (const float half_angle : {0.7F, 1.1F, 1.57F})
      for (const float apart : {0.0F, 4.0F})
        BOOST_TEST_CONTEXT(speed << " px a frame, at " << half_angle << ", " << apart << " apart") {
          check_ids([&](float frame) {
            const float x = 160 + speed * (frame - 20) * std::cos(half_angle);
            const float y = speed * (frame - 20) * std::sin(half_angle);
            return fingers{{x, 120 + y}, {x + apart, 120 - y}};
          });
        }
  check_ids([](float frame) { return fingers{{20 + 7 * frame, 100}, {300 - 5 * frame, 125}}; }, 22);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace tracking_detector_tests

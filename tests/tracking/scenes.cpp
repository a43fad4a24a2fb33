// The motion preset on rendered scenes, whose truth is exact.

#include <support/device.hpp>
#include <support/images.hpp>

#include <viennacl_ext/tracking/detector.hpp>
#include <viennacl_ext/tracking/tracker.hpp>

#include <functional>
#include <set>

namespace tracking_scenes_tests {
namespace {

namespace vx = viennacl_ext;
namespace tracking = vx::tracking;
using namespace test;
using colour = std::array<double, 3>;

constexpr colour grey(double level) {
  return {level, level, level};
}

/// A disc over textured ground, which depends on the seed.
struct scene {
  unsigned seed = 0;
  vx::extent size{200, 120};
  colour ground = grey(110), disc = grey(20);
  double texture = 8;
  int radius = 9, noise = 2;
  /// The disc's x in a frame; it may be out of view.
  std::function<int(int)> place = [](int frame) { return 3 * frame - 40; };
  /// What the light makes of a value at x in a frame.
  std::function<double(double, int, int)> light = [](double value, int, int) { return value; };

  /// What it makes of red, green and blue besides.
  std::function<colour(int)> tint = [](int) { return grey(1); };

  int row() const { return size.height / 3 + static_cast<int>(seed % 5); }

  vx::host_image<vx::rgb> render(int frame) const {
    std::minstd_rand random(1 + 1000 * seed + frame);
    const int centre = place(frame);
    const colour gains = tint(frame);
    vx::host_image<vx::rgb> pixels(size);
    for (int y = 0; y < size.height; ++y)
      for (int x = 0; x < size.width; ++x) {
        const bool on_disc = std::hypot(x - centre, y - row()) <= radius;
        const double pattern = texture * (std::sin(0.5 * x + 0.2 * y + seed) +
                                          std::sin((0.4 + 0.01 * seed) * y - 0.13 * x));
        const auto channel = [&](std::size_t which) {
          const double lit =
              gains[which] * light(on_disc ? disc[which] : ground[which] + pattern, x, frame);
          const int grain = static_cast<int>(random() % (2 * noise + 1)) - noise;
          return static_cast<std::uint8_t>(std::clamp(lit + grain, 0.0, 255.0));
        };
        pixels(x, y) = {channel(0), channel(1), channel(2)};
      }
    return pixels;
  }
};

struct outcome {
  int missed = 0;    ///< frames with the whole disc in view, and no track on it
  int strays = 0;    ///< blobs away from the disc
  std::set<int> ids; ///< of the tracks on the disc
};

/// Of the frames from `first` to before `end`. Both variants must give the same masks throughout.
outcome watch(const scene& seen, int first, int end, tracking::detector_params prm) {
  prm.variant = test::shapes().back();
  tracking::detector detect(device(), prm);
  prm.variant = vx::kernel_variant::portable;
  tracking::detector twin(device(), prm);
  tracking::tracker follow{tracking::tracker_params(seen.size)};
  outcome result;
  for (int frame = 0; frame < end; ++frame) {
    const auto pixels = seen.render(frame);
    const auto tracks = follow(detect(pixels), frame);
    twin(pixels);
    for (const tracking::stage each : {tracking::stage::background, tracking::stage::mask})
      BOOST_TEST_REQUIRE(
          same_pixels(detect.image_at(each).download(), twin.image_at(each).download()));
    if (frame < first)
      continue;
    const int x = seen.place(frame);
    bool is_followed = x <= seen.radius || x >= seen.size.width - seen.radius;
    for (const tracking::track& each : tracks) {
      const double miss = std::hypot(each.x - x, each.y - seen.row());
      result.strays += each.is_visible() && miss > seen.radius;
      if (each.is_visible() && miss < 1.5) {
        is_followed = true;
        result.ids.insert(each.id);
      }
    }
    result.missed += is_followed ? 0 : 1;
  }
  return result;
}

void check_followed(const scene& seen, int first, int end,
                    const std::optional<tracking::detector_params>& prm = {}) {
  const outcome result =
      watch(seen, first, end,
            prm.value_or(tracking::detector_params(tracking::preset::motion, seen.size)));
  BOOST_TEST_CONTEXT("seed " << seen.seed) {
    BOOST_TEST(result.missed == 0);
    BOOST_TEST(result.strays == 0);
    BOOST_TEST(result.ids.size() == 1U);
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(scenes)

BOOST_AUTO_TEST_CASE(an_object_is_followed_through_changes_of_light) {
  constexpr int change = 30;
  const std::vector<std::function<double(double, int, int)>> lights{
      [](double value, int, int) { return 1.3 * value; },
      [](double value, int, int) { return 2.1 * value; },
      [](double value, int, int) { return 0.5 * value; },
      [](double value, int, int) { return value + 45; },
      [](double value, int, int since) { return value * (1 - 0.015 * since); },
      [](double value, int, int since) { return value * (1 + 0.3 * std::sin(1.3 * since)); },
      [](double value, int x, int) { return value * (x > 93 ? 1.5 : 1); },
      [](double value, int x, int since) {
        return value * (1 - 0.4 / (1 + std::exp((x + 40 - 8 * since) / 15.0)));
      }};
  for (unsigned seed = 0; seed < 2 * lights.size(); ++seed) {
    scene seen{seed};
    seen.ground = seed < lights.size() ? grey(110) : colour{120, 95, 70};
    seen.light = [&](double value, int x, int frame) {
      return frame < change ? value : lights[seed % lights.size()](value, x, frame - change);
    };
    check_followed(seen, 0, 65);
  }
}

BOOST_AUTO_TEST_CASE(an_object_is_followed_when_the_light_changes_colour) {
  // The last leaves the luma of grey as it is.
  const std::array<colour, 3> tints{{{1.25, 0.9, 0.55}, {0.6, 0.85, 1.3}, {1.4, 0.8, 1}}};
  for (unsigned seed = 0; seed < 3 * tints.size(); ++seed) {
    scene seen{seed};
    seen.ground = seed / 3 == 1 ? colour{150, 110, 70} : grey(125);
    seen.texture = seed / 3 == 2 ? 0 : 8;
    seen.tint = [&](int frame) { return frame >= 25 && frame < 40 ? tints[seed % 3] : grey(1); };
    check_followed(seen, 0, 45);
  }
}

BOOST_AUTO_TEST_CASE(plain_ground_follows_the_light_but_a_large_plain_object_is_no_light) {
  scene seen;
  seen.texture = 0;
  seen.light = [](double value, int, int frame) { return value * (frame < 30 ? 1 : 1.4); };
  check_followed(seen, 0, 50);

  scene near{1, {160, 110}, grey(100), grey(150), 0, 36};
  near.place = [](int frame) { return frame < 10 ? -99 : 30 + frame; };
  check_followed(near, 0, 40);
}

BOOST_AUTO_TEST_CASE(the_background_under_a_mask_is_relit_too) {
  scene seen{0, {120, 80}};
  seen.place = [](int) { return -99; };
  seen.light = [](double value, int, int frame) { return value * (frame < 20 ? 1 : 1.5); };
  vx::host_image<std::uint8_t> mask(seen.size, 1);
  for (int y = 0; y < seen.size.height; ++y)
    std::fill_n(mask.row(y), 3 * seen.size.width / 4, 0);
  tracking::detector detect(device());
  for (int frame = 0; frame < 30; ++frame) {
    const auto pixels = seen.render(frame);
    BOOST_TEST((frame >= 15 && frame < 25 ? detect({pixels, mask}) : detect(pixels)).empty());
  }
}

BOOST_AUTO_TEST_CASE(the_scene_is_learnt_anew_after_a_blackout) {
  scene seen;
  seen.place = [](int frame) { return 3 * frame - 100; };
  seen.light = [](double value, int, int frame) { return frame >= 10 && frame < 25 ? 1 : value; };
  check_followed(seen, 25, 60);
}

BOOST_AUTO_TEST_CASE(what_was_parked_leaves_no_ghost) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    scene seen{seed};
    seen.radius = 6 + 2 * static_cast<int>(seed);
    seen.disc = std::array{grey(20), grey(230), colour{240, 55, 55}}[seed % 3];
    const int parked = 40 + 10 * static_cast<int>(seed), speed = 2 + static_cast<int>(seed % 3);
    seen.place = [&](int frame) { return 30 + speed * std::max(frame - parked, 0); };
    // The gap must first be too wide to be closed.
    const int clear = parked + (2 * seen.radius + 6) / speed + 2;
    check_followed(seen, clear, clear + 15);
  }
}

BOOST_AUTO_TEST_CASE(an_object_that_pauses_keeps_its_id) {
  for (unsigned seed = 0; seed < 3; ++seed) {
    scene seen{seed, {160, 60}};
    seen.disc = std::array{grey(20), grey(200), colour{240, 55, 55}}[seed];
    const int pause = 30 << 2 * seed;
    seen.place = [&](int frame) { return 3 * (frame - std::clamp(frame - 30, 0, pause)) - 40; };
    check_followed(seen, 0, pause + 50);
  }
}

BOOST_AUTO_TEST_CASE(what_stays_or_keeps_coming_back_becomes_background) {
  tracking::detector_params prm;
  std::get<tracking::motion_params>(prm.method).history = 60;
  const std::vector<std::function<int(int)>> places{
      [](int frame) { return frame < 20 ? -99 : 40; },
      [](int frame) { return frame % 16 < 8 ? -99 : 40; }};
  for (const auto& place : places) {
    scene seen{0, {80, 60}};
    seen.place = place;
    BOOST_TEST(!watch(seen, 0, 30, prm).ids.empty());
    BOOST_TEST(watch(seen, 110, 140, prm).ids.empty());
  }
}

BOOST_AUTO_TEST_CASE(an_object_may_differ_in_colour_alone) {
  // Each has the luma of the ground.
  const std::array<colour, 3> discs{{{240, 40, 40}, {60, 93, 240}, {170, 40, 225}}};
  for (unsigned seed = 0; seed < discs.size(); ++seed)
    check_followed({seed, {200, 120}, {50, 140, 25}, discs[seed], 3}, 0, 40);
}

BOOST_AUTO_TEST_CASE(colour_is_mirrored_and_may_be_deep) {
  const scene seen{0, {64, 48}, {50, 140, 25}, {240, 40, 40}, 3};
  tracking::detector_params prm;
  prm.grey.mirror_x = prm.grey.mirror_y = true;
  for (const bool is_deep : {false, true}) {
    tracking::detector detect(device(), prm);
    std::vector<tracking::blob> blobs;
    for (const int frame : {0, 1, 20}) {
      const auto pixels = seen.render(frame);
      const auto deep = converted<vx::rgb16>(pixels, [](vx::rgb pixel) {
        const auto wide = [](int value) { return static_cast<std::uint16_t>(257 * value); };
        const auto [red, green, blue] = pixel;
        return vx::rgb16{wide(red), wide(green), wide(blue)};
      });
      blobs = is_deep ? detect(deep) : detect(pixels);
    }
    BOOST_TEST_REQUIRE(blobs.size() == 1U);
    BOOST_TEST(std::hypot(blobs[0].x - (63 - 20), blobs[0].y - (47 - seen.row())) < 0.5);
  }
}

BOOST_AUTO_TEST_CASE(a_small_object_is_found_with_the_settings_of_large_frames) {
  unsigned seed = 0;
  for (const vx::extent large : {vx::extent{1280, 720}, {1920, 1080}, {3840, 2160}})
    for (const int radius : {4, 10}) {
      scene seen{++seed, {240, 180}};
      seen.radius = radius;
      seen.noise = 2 * radius;
      seen.place = [](int frame) { return frame < 6 ? -99 : 10 * frame; };
      check_followed(seen, 0, 14, tracking::detector_params(tracking::preset::motion, large));
    }
}

BOOST_AUTO_TEST_CASE(a_small_part_of_the_background_that_shifts_is_no_object) {
  tracking::detector detect(device(),
                            tracking::detector_params(tracking::preset::motion, {1920, 1080}));
  scene leaf;
  leaf.radius = 8;
  leaf.place = [](int frame) { return frame < 10 ? 100 : 104; };
  for (int frame = 0; frame <= 10; ++frame)
    BOOST_TEST(detect(leaf.render(frame)).empty());
  const auto moved = detect.image_at(tracking::stage::difference).download();
  BOOST_TEST(std::count(moved.begin(), moved.end(), 255) > 100);
}

BOOST_AUTO_TEST_CASE(tiny, *boost::unit_test::label("tiny")) {
  scene seen{0, {40, 24}, {120, 95, 70}};
  seen.radius = 3;
  seen.place = [](int frame) { return frame == 0 ? 6 : frame < 5 ? -99 : 10 + 2 * frame; };
  seen.light = [](double value, int, int frame) { return value * (frame < 6 ? 1 : 1.4); };
  seen.tint = [](int frame) { return frame < 6 ? grey(1) : colour{1.2, 1, 0.6}; };
  tracking::detector_params prm;
  prm.method = tracking::motion_params{{}, 2, 0, 1};
  check_followed(seen, 2, 7, prm);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace tracking_scenes_tests

// Scenes that tempt a matcher to be confidently wrong, each varied by a seed, against exact truth.

#include <stereo/layers.hpp>
#include <support/device.hpp>
#include <support/draws.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/stereo.hpp>

namespace stereo_field_tests {
namespace {

namespace vx = viennacl_ext;
namespace stereo = vx::stereo;
using stereo::pipeline;
using test::layer;
using test::layered_scene;
using test::texture;

constexpr vx::extent size{320, 200};

/// The seed picks the method too.
pipeline::params searching(unsigned seed = 0) {
  const std::array<stereo::method_params, 4> methods{
      stereo::sgm_params(), stereo::sgm_params(stereo::preset::fast), stereo::bm_params(),
      stereo::sgm_params(stereo::preset::accurate)};
  pipeline::params prm{methods.at(seed % methods.size())};
  prm.matching().disparities = 64;
  prm.wanted = {true, true, true, true};
  return prm;
}

pipeline::params estimating(unsigned seed = 0) {
  pipeline::params prm = searching(seed);
  prm.range = stereo::range_choice::estimated;
  return prm;
}

pipeline::host_result match(const layered_scene& scene, const pipeline::params& prm) {
  pipeline::host_result out;
  pipeline(test::device(), prm)(scene.left, scene.right, out);
  return out;
}

struct shares {
  double right = 0, wrong = 0; ///< the rest is unknown
};

/// Among the pixels where `counts(x, y)`, leaving out the left columns that one camera alone sees.
template <typename Region>
shares shares_of(const vx::host_image<float>& found, const layered_scene& scene, Region counts,
                 int first_column = 48) {
  double all = 0;
  shares sums;
  for (int y = 0; y < found.height(); ++y)
    for (int x = first_column; x < found.width(); ++x)
      if (counts(x, y)) {
        ++all;
        sums.right += std::abs(found(x, y) - scene.truth(x, y)) <= 1;
        sums.wrong += std::abs(found(x, y) - scene.truth(x, y)) > 2;
      }
  return {sums.right / all, sums.wrong / all};
}

bool anywhere(double /*x*/, double /*y*/) {
  return true;
}

/// Square tiles with dark, soft joints.
test::light tiles(double period) {
  return [=](double x, double y) {
    const auto joint = [&](double at) {
      return std::exp(-std::pow(std::remainder(at, period), 2) / 2);
    };
    return 180 - 110 * std::max(joint(x), joint(y));
  };
}

layered_scene room(unsigned seed, const stereo::row_offsets& offsets = {}) {
  return test::render({400, 240},
                      {{texture(seed, 120, 25), 9, anywhere, 0.01, 0.04},
                       {texture(seed + 1, 90, 25), 34,
                        [](double x, double y) { return std::hypot(x - 240, y - 110) < 60; }}},
                      seed, 1, offsets);
}

} // namespace

BOOST_AUTO_TEST_SUITE(field)

BOOST_AUTO_TEST_CASE(a_plain_sky_is_unknown_and_the_posts_before_it_are_found) {
  for (unsigned seed = 0; seed < 8; ++seed)
    BOOST_TEST_CONTEXT("seed " << seed) {
      test::draws pick(seed);
      const double spacing = std::round(pick(40, 90)), near = pick(15, 40), shading = pick(0, 0.2);
      const double level = seed % 3 == 0 ? 300 : pick(150, 190);
      const auto from_post = [=](double x) { return std::abs(std::remainder(x, spacing)); };
      const layered_scene scene = test::render(
          size,
          {{[=](double x, double y) { return level + shading * (x / 2 + y); }},
           {texture(seed, 100, 25), -48, [](double, double y) { return y >= 160; }, 0, 0.3},
           {texture(seed + 1, 70, 25), near, [=](double x, double) { return from_post(x) < 7; }}},
          seed, pick(0.5, 2.5));
      const auto sky = [&](int x, int y) { return y < 156 && from_post(x) >= 10; };
      const auto posts = [&](int x, int) { return from_post(x) < 5; };
      pipeline::params prm = searching(seed);
      const pipeline::host_result out = match(scene, prm);
      BOOST_TEST(shares_of(out.disparity, scene, sky).wrong < 0.05);
      BOOST_TEST(shares_of(out.disparity, scene, posts).right > 0.85);
      if (seed == 0) {
        prm.matching().reject_plain = false;
        BOOST_TEST(shares_of(match(scene, prm).disparity, scene, sky).wrong > 0.5);
      }
    }
}

BOOST_AUTO_TEST_CASE(tiles_are_right_or_unknown) {
  for (unsigned seed = 0; seed < 12; ++seed)
    BOOST_TEST_CONTEXT("seed " << seed) {
      test::draws pick(seed);
      const double period = pick(6, 26), near = pick(24, 44), left = pick(70, 110);
      const auto panel = [=](double x, double y) {
        return x > left && x < 290 && y > 40 && y < 170;
      };
      const layered_scene scene =
          test::render(size, {{texture(seed, 120, 25), pick(4, 12)}, {tiles(period), near, panel}},
                       seed, pick(0.5, 2));
      const pipeline::host_result out = match(scene, seed < 8 ? searching(seed) : estimating(seed));
      BOOST_TEST(shares_of(out.disparity, scene, panel).wrong < 0.03);
      BOOST_TEST(shares_of(out.disparity, scene, [](int, int y) {
                   return y < 32 || y > 178;
                 }).right > 0.95);
    }
}

BOOST_AUTO_TEST_CASE(a_long_period_is_doubted_up_to_its_end) {
  const auto panel = [](double x, double y) { return x > 150 && x < 560 && y > 20 && y < 76; };
  const auto repeating = [one = texture(2, 120, 25)](double x, double y) {
    return one(std::fmod(x, 72), y);
  };
  const layered_scene scene =
      test::render({600, 96}, {{texture(1, 120, 25), 20}, {repeating, 92, panel}}, 1);
  pipeline::params prm = searching();
  prm.matching().disparities = 128;
  const pipeline::host_result out = match(scene, prm);
  // A period off, the panel has the wall's own disparity, which takes a row of cells on its edge.
  BOOST_TEST(shares_of(out.disparity, scene, panel).wrong < 0.05);
  const auto within = [&](int x, int y) { return panel(x, y - 3) && panel(x, y + 3); };
  BOOST_TEST(shares_of(out.disparity, scene, within).wrong < 0.01);
  prm.matching().reject_repeats = false;
  BOOST_TEST(shares_of(match(scene, prm).disparity, scene, panel).wrong > 0.1);
}

BOOST_AUTO_TEST_CASE(a_pattern_that_the_images_or_the_range_settle_is_kept) {
  const auto bricks = [joints = tiles(12), stains = texture(3, 0, 8)](double x, double y) {
    return joints(x, y) + stains(x, y);
  };
  const layered_scene stained = test::render(size, {{bricks, 30.3}}, 1);
  BOOST_TEST(shares_of(match(stained, searching()).disparity, stained, anywhere).right > 0.95);

  const layered_scene bare = test::render(size, {{tiles(12), 30.3}}, 1);
  pipeline::params prm = searching();
  BOOST_TEST(shares_of(match(bare, prm).disparity, bare, anywhere).wrong < 0.01);
  prm.matching().min_disparity = 26;
  prm.matching().disparities = 10;
  BOOST_TEST(shares_of(match(bare, prm).disparity, bare, anywhere).right > 0.8);
}

BOOST_AUTO_TEST_CASE(a_faint_slanted_plane_has_all_fractions_about_equally_often) {
  for (unsigned seed = 0; seed < 8; ++seed)
    BOOST_TEST_CONTEXT("seed " << seed) {
      test::draws pick(seed);
      const layered_scene scene = test::render(
          size, {{texture(seed, 120, pick(3, 6)), 10, anywhere, pick(0.015, 0.03), pick(0, 0.02)}},
          seed);
      const vx::host_image<float> found = match(scene, searching(seed)).disparity;
      std::array<double, 4> quarters{};
      for (int y = 0; y < size.height; ++y)
        for (int x = 32; x < size.width; ++x)
          if (!std::isnan(found(x, y)))
            ++quarters.at(static_cast<int>(std::floor(4 * found(x, y) + 0.5)) % 4);
      const auto [rarest, commonest] = std::minmax_element(quarters.begin(), quarters.end());
      // `fast` does not fit the images, and its sums alone cannot do as well.
      BOOST_TEST(*commonest < (seed % 4 == 1 ? 4 : 2) * *rarest);
      BOOST_TEST(shares_of(found, scene, anywhere).right > 0.9);
    }
}

BOOST_AUTO_TEST_CASE(an_estimated_range_reaches_a_thin_near_pole_and_no_further) {
  const vx::extent wide{900, 160};
  for (unsigned seed = 0; seed < 5; ++seed)
    BOOST_TEST_CONTEXT("seed " << seed) {
      test::draws pick(seed);
      const double near = pick(50, 170), column = pick(300, 700), lean = pick(-0.4, 0.4);
      const layer wall{texture(seed, 150, pick(3, 20)), 8, anywhere, 0, 0.03};
      const layer pole{texture(seed + 1, 40, 12), near,
                       [=](double x, double y) { return std::abs(x - column - lean * y) < 1.5; }};
      for (const bool stands : {true, false}) {
        const layered_scene scene =
            test::render(wide, stands ? std::vector{wall, pole} : std::vector{wall}, seed);
        stereo::matching_params prm;
        stereo::survey(test::device(), scene.left, scene.right).choose_range(prm);
        BOOST_TEST(prm.min_disparity == 0);
        BOOST_TEST(prm.disparities > (stands ? near + 1 : 14));
        BOOST_TEST(prm.disparities <= (stands ? 1.2 * near + 16 : 32));
      }
    }
}

BOOST_AUTO_TEST_CASE(rows_that_a_knock_has_moved_are_measured_and_levelled) {
  for (unsigned seed = 0; seed < 6; ++seed)
    BOOST_TEST_CONTEXT("seed " << seed) {
      test::draws pick(seed);
      const double most = seed < 3 ? 2 : 9;
      const stereo::row_offsets knock{(seed % 2 == 0 ? 1 : -1) * pick(most / 2, most),
                                      pick(-most, most) / 2, pick(-1, 1), pick(-1, 1),
                                      pick(-0.5, 0.5)};
      const layered_scene scene = room(seed, knock);
      pipeline::params prm = searching(seed);
      const pipeline::host_result out = match(scene, prm);
      for (const double x : {-0.8, 0.0, 0.8})
        for (const double y : {-0.8, 0.0, 0.8})
          BOOST_TEST(std::abs(out.report.row_offsets.at(x, y) - knock.at(x, y)) < 0.15);
      const auto shared = [](int, int y) { return y > 16 && y < 224; };
      const double right = shares_of(out.disparity, scene, shared).right;
      BOOST_TEST(right > shares_of(match(room(seed), prm).disparity, scene, shared).right - 0.01);
      BOOST_TEST(out.report.warnings.at(0).find("was corrected") != std::string::npos);
      prm.level_rows = false;
      BOOST_TEST(shares_of(match(scene, prm).disparity, scene, shared).right < right);
    }
}

BOOST_AUTO_TEST_CASE(level_rows_are_left_as_they_are) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    const pipeline::host_result out = match(room(seed), searching());
    BOOST_TEST(out.report.row_offsets.bound() == 0);
    BOOST_TEST(out.report.warnings.empty());
  }
}

BOOST_AUTO_TEST_CASE(the_right_view_stays_in_the_right_images_rows) {
  const pipeline::host_result out = match(room(1, {7}), searching());
  // The disc's top and bottom, 60 pixels from its middle at row 117 and column 206.
  for (const auto& [row, on_disc] : {std::pair(53, false), {62, true}, {173, true}, {182, false}})
    BOOST_TEST((out.right_disparity(206, row) > 30) == on_disc, "row " << row);
}

BOOST_AUTO_TEST_CASE(a_pair_that_cannot_be_matched_is_refused_unless_the_caller_insists) {
  layered_scene unrelated = room(1), swapped = room(2);
  unrelated.right = room(7).right;
  std::swap(swapped.left, swapped.right);
  const std::pair<layered_scene, const char*> faults[] = {{unrelated, "unrelated"},
                                                          {room(3, {45}), "not rectified"},
                                                          {room(4, {0, 35}), "not rectified"},
                                                          {swapped, "swapped"}};
  for (const auto& [scene, cause] : faults) {
    pipeline::params prm = searching();
    BOOST_CHECK_EXCEPTION(match(scene, prm), stereo::pair_error, test::says(cause));
    prm.insist = true;
    BOOST_TEST(!match(scene, prm).report.warnings.empty());
  }

  pipeline::params told = searching();
  told.matching().row_offsets = {45};
  const layered_scene& lowered = faults[1].first;
  BOOST_TEST(shares_of(match(lowered, told).disparity, lowered, [](int, int y) {
               return y < 190;
             }).right > 0.85);

  pipeline::params negative = searching();
  negative.matching().min_disparity = -50;
  BOOST_TEST(match(swapped, negative).report.warnings.empty());
  for (const pipeline::params& prm : {negative, estimating()})
    BOOST_TEST(std::abs(match(swapped, prm).disparity(206, 110) + 34) < 0.5);
}

BOOST_AUTO_TEST_CASE(a_blank_pair_is_unknown_rather_than_refused) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    const layered_scene scene =
        test::render(size, {{[](double, double) { return 30; }, 100}}, seed, seed);
    BOOST_TEST(shares_of(match(scene, searching(seed)).disparity, scene, anywhere).wrong < 0.02);
  }
  // Each camera's own noise, smoothed.
  layered_scene blotchy = test::render({256, 192}, {{texture(1, 30, 1)}}, 1, 0);
  blotchy.right = test::render({256, 192}, {{texture(2, 30, 1)}}, 1, 0).left;
  BOOST_CHECK_NO_THROW(match(blotchy, searching()));
}

BOOST_AUTO_TEST_CASE(a_least_confidence_only_takes_matches_away) {
  const layered_scene scene = room(5);
  pipeline::params prm = searching();
  prm.matching().fill = true;
  pipeline::host_result expected = match(scene, prm);
  int dropped = 0;
  for (std::size_t i = 0; i < scene.left.size().pixels(); ++i)
    if (std::uint8_t& confidence = expected.confidence.data()[i];
        confidence > 0 && confidence < 170) {
      confidence = 0;
      expected.filled.data()[i] = 255;
      ++dropped;
    }
  BOOST_TEST(dropped > 500);
  prm.matching().min_confidence = 170;
  const pipeline::host_result found = match(scene, prm);
  BOOST_TEST(test::same_pixels(found.disparity, expected.disparity));
  BOOST_TEST(test::same_pixels(found.confidence, expected.confidence));
  BOOST_TEST(test::same_pixels(found.filled, expected.filled));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace stereo_field_tests

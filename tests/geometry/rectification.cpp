#include <geometry/rigs.hpp>
#include <reference/lens.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/geometry/calibration.hpp>
#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/stereo/sgm.hpp>

namespace geometry_rectification_tests {
namespace {

using namespace test;
using geometry::side;
using vx::synthetic::camera;

const vx::position& nearest(const vx::host_image<vx::position>& map, const Eigen::Vector2d& pixel) {
  return map(static_cast<int>(std::lround(pixel.x())), static_cast<int>(std::lround(pixel.y())));
}

camera wide_eye() {
  camera eye{{320, 160}, 260};
  eye.k1 = -0.15;
  return eye;
}

} // namespace

BOOST_AUTO_TEST_SUITE(rectification)

BOOST_AUTO_TEST_CASE(maps_follow_each_lens_model) {
  for (const geometry::camera& eye : every_lens()) {
    const geometry::rectification how = rectify(rig_with(eye), 0.8);
    const reference::lens lens{430, 425, 325.5, 236.25, eye.distortion};
    const auto map = rectification_map(how, side::right);
    double worst = 0;
    for (int y = 0; y < 480; y += 7)
      for (int x = 0; x < 640; x += 7) {
        const Eigen::Vector3d ray =
            how.views.value().back().rotation.transpose() *
            Eigen::Vector3d(x - how.rig.centre_x, y - how.rig.centre_y, how.rig.focal_x);
        const auto [u, v] = eye.lens == geometry::lens_model::pinhole
                                ? lens.pinhole(ray.x() / ray.z(), ray.y() / ray.z())
                                : lens.fisheye(ray.x() / ray.z(), ray.y() / ray.z());
        BOOST_TEST_REQUIRE(std::isfinite(map(x, y).x));
        worst = std::max(worst, std::hypot(map(x, y).x - u, map(x, y).y - v));
      }
    BOOST_TEST(worst < 1e-3);
  }
}

BOOST_AUTO_TEST_CASE(a_point_lands_in_one_row_at_its_disparity_however_the_rig_is_mounted) {
  const camera first = wide_eye().turned(0.02, -0.03, 0.04);
  for (const vx::synthetic::vec3 step :
       {vx::synthetic::vec3{0.3, 0.02, -0.03}, {-0.3, 0.02, 0.01}, {0.03, 0.3, 0}, {0, -0.3, 0}}) {
    const camera second = first.moved(step).turned(-0.05, 0.02, -0.03);
    const geometry::rectification how = rectify(rig_of(first, second));
    BOOST_TEST(how.swapped == (step.x < 0));
    BOOST_TEST(how.rig.size == (std::abs(step.y) > 0.1 ? vx::extent{160, 320} : first.size));
    BOOST_TEST(how.rig.baseline == as_eigen(step).norm(), boost::test_tools::tolerance(1e-9));

    const camera &left = how.swapped ? second : first, &right = how.swapped ? first : second;
    const Eigen::Vector2d pixel(110, 70);
    const double disparity = 23, depth = how.rig.depth_at(disparity);
    const Eigen::Vector3d point =
        pose_of(left) * (how.views.value().front().rotation.transpose() * depth *
                         Eigen::Vector3d((pixel.x() - how.rig.centre_x) / how.rig.focal_x,
                                         (pixel.y() - how.rig.centre_y) / how.rig.focal_y, 1));
    const auto miss = [&](side which, const camera& eye, const Eigen::Vector2d& rectified) {
      const vx::position place = nearest(rectification_map(how, which), rectified);
      const auto seen = eye.project({point.x(), point.y(), point.z()});
      return std::hypot(place.x - seen.x, place.y - seen.y);
    };
    BOOST_TEST(miss(side::left, left, pixel) < 1e-3);
    BOOST_TEST(miss(side::right, right, pixel - Eigen::Vector2d(disparity, 0)) < 1e-3);
  }
}

BOOST_AUTO_TEST_CASE(a_camera_mounted_upside_down_is_turned_upright) {
  for (const double roll : {179 * degree, -179 * degree}) {
    const geometry::rectification how =
        rectify(rig_of(wide_eye(), wide_eye().moved({0.3, 0, 0}).turned(0, 0, roll)));
    BOOST_TEST((how.rig.size == wide_eye().size && !how.swapped));
    BOOST_TEST(degrees_of(how.views.value().front().rotation) < 1e-6);
  }
}

BOOST_AUTO_TEST_CASE(a_lens_ends_where_its_polynomial_turns_back) {
  const geometry::projection project(camera_of(wide_eye()));
  const double turning = std::sqrt(1 / (3 * 0.15));
  BOOST_TEST(project({0.97 * turning, 0, 1}).has_value());
  BOOST_TEST(!project({1.03 * turning, 0, 1}).has_value());
  BOOST_TEST(!project({0, 0, -1}).has_value());

  geometry::camera with_pole = camera_of(wide_eye());
  with_pole.distortion = {-4, 0, 0, 0, 0, -4.001};
  BOOST_TEST(geometry::projection(with_pole)({1, 0, 1}).has_value());
}

BOOST_AUTO_TEST_CASE(a_raw_pair_gives_true_depths_and_nothing_in_its_borders) {
  const vx::synthetic::scene wall{{vx::synthetic::shape::box, {0, 0, 6}, {30, 30, 1}}};
  const camera first = wide_eye();
  for (const double step : {0.4, -0.4}) {
    const camera second = first.moved({step, 0.01, 0}).turned(0.03, 0.02, 0.05);
    const geometry::rectification how = rectify(rig_of(first, second), 0.75);
    geometry::rectifier rectifier(device(), how);
    geometry::rectified_pair<std::uint8_t> pair;
    rectifier(render(wall, first), vx::image<std::uint8_t>(device(), render(wall, second)), pair);
    vx::stereo::sgm::params prm;
    prm.disparities = 32;
    vx::stereo::host_result found;
    vx::stereo::sgm(device(), prm)({pair.left, rectifier.left_mask()},
                                   {pair.right, rectifier.right_mask()}, found);

    const auto pixels = pair.left.download(), mask = rectifier.left_mask().download();
    const Eigen::Matrix3d to_world = pose_of(how.swapped ? second : first).linear() *
                                     how.views.value().front().rotation.transpose();
    int black = 0, matched = 0, wrong = 0, mismasked = 0;
    for (int y = 0; y < mask.height(); ++y)
      for (int x = 0; x < mask.width(); ++x) {
        bool near_black = false;
        for (int i = 0; i < 81; ++i)
          near_black |=
              pixels(std::clamp(x + i % 9 - 4, 0, 319), std::clamp(y + i / 9 - 4, 0, 159)) == 0;
        mismasked += near_black != (mask(x, y) == 0);
        black += near_black;
        if (std::isnan(found.disparity(x, y)))
          continue;
        const Eigen::Vector3d ray(x - how.rig.centre_x, y - how.rig.centre_y, how.rig.focal_x);
        const double truth = how.rig.baseline * (to_world * ray).z() / 5;
        ++matched;
        mismasked += near_black;
        wrong += std::abs(found.disparity(x, y) - truth) > 1;
      }
    BOOST_TEST(mismasked == 0);
    BOOST_TEST(black > 10'000);
    BOOST_TEST(matched > 20'000);
    BOOST_TEST(wrong < matched / 500);
  }
}

BOOST_AUTO_TEST_CASE(images_that_are_rectified_pass_unchanged) {
  const geometry::calibration given{std::nullopt,
                                    geometry::rectification{{{}, 50, 50, 20, 10, 0.1}, {}}};
  geometry::rectifier rectifier(device(), rectification_for(given, {41, 19}));
  const auto left = noise<std::uint16_t>({41, 19}, 1, 65535),
             right = noise<std::uint16_t>({41, 19}, 2);
  geometry::rectified_pair<std::uint16_t> pair;
  rectifier(left, right, pair);
  BOOST_TEST(same_pixels(pair.left.download(), left));
  BOOST_TEST(same_pixels(pair.right.download(), right));
  BOOST_TEST(
      same_pixels(rectifier.right_mask().download(), vx::host_image<std::uint8_t>({41, 19}, 255)));
  BOOST_CHECK_EXCEPTION(rectifier(left, noise<std::uint16_t>({40, 19}, 1), pair),
                        vx::argument_error, says("40x19 but the calibration's is 41x19"));
}

BOOST_AUTO_TEST_CASE(what_cannot_be_rectified_is_refused) {
  const camera eye = wide_eye();
  const auto refuses = [](const auto& work, const char* cause) {
    BOOST_CHECK_EXCEPTION(work(), vx::argument_error, says(cause));
  };
  refuses([&] { rectify(rig_of(eye, eye)); }, "baseline");
  refuses([&] { rectify(rig_of(eye, eye.moved({0.1, 0, 1}))); }, "behind");
  geometry::calibration given{rig_of(eye, eye.moved({0.1, 0, 0})), std::nullopt};
  refuses([&] { rectification_for(given, {640, 320}); }, "of 320x160, but these are 640x320");
  BOOST_TEST(!rectification_for(given, eye.size, geometry::image_state::rectified).views);
  given.raw.value().size = {};
  BOOST_TEST(rectification_for(given, {330, 170}).warnings.empty());
  refuses([&] { rectification_for(given, {256, 170}); }, "state that size");
  refuses([&] { rectification_for(given, {480, 240}); }, "but these are 480x240");
  refuses([&] { rectification_for(given, {240, 120}); }, "but these are 240x120");
  refuses([&] { rectification_for(given, {640, 320}); }, "about 319x159, but these are 640x320");
  refuses([&] { rectification_for(given, {160, 80}); }, "but these are 160x80");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace geometry_rectification_tests

#include <support/errors.hpp>

#include <viennacl_ext/tracking/homography.hpp>

#include <random>

namespace tracking_calibration_tests {
namespace {

namespace vx = viennacl_ext;
namespace tracking = vx::tracking;
using points = std::vector<tracking::calibration_point>;

/// A grid as a tilted camera sees it. `lens` draws the corners in by that share, and touches are
/// off by up to `sloppiness` of the screen.
points grid(std::mt19937& random, int columns, int rows, double lens, double sloppiness) {
  const auto within = [&](double limit) {
    return limit * (static_cast<double>(random() % 2001) / 1000 - 1);
  };
  const double tilt_x = within(0.2), tilt_y = within(0.2), shear = within(0.1);
  points all;
  for (int row = 0; row < rows; ++row)
    for (int column = 0; column < columns; ++column) {
      const double u = column / (columns - 1.0), v = row / (rows - 1.0);
      const double x = u - 0.5 + within(sloppiness), y = v - 0.5 + within(sloppiness);
      const double scale = (1 - 2 * lens * (x * x + y * y)) / (1 + tilt_x * x + tilt_y * y);
      all.push_back({{static_cast<float>(320 + 500 * scale * (x + shear * y)),
                      static_cast<float>(240 + 380 * scale * y)},
                     {static_cast<float>(u), static_cast<float>(v)}});
    }
  return all;
}

} // namespace

BOOST_AUTO_TEST_SUITE(calibration)

BOOST_AUTO_TEST_CASE(inexact_touches_and_a_mild_lens_are_accepted) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 240; ++trial) {
    const points all = grid(random, 2 + trial % 4, 2 + trial / 4 % 3, 0.04 * (trial / 12 % 3),
                            trial < 120 ? 0.003 : 0.01);
    BOOST_TEST(tracking::homography(all).left_out().empty(), "trial " << trial);
  }
}

BOOST_AUTO_TEST_CASE(wrong_points_are_left_out) {
  std::mt19937 random(2);
  int refused = 0;
  for (int trial = 0; trial < 240; ++trial) {
    points all = grid(random, 3 + trial % 3, 3 + trial / 3 % 2, 0.01 * (trial / 6 % 2), 0.003);
    const std::size_t first = random() % (all.size() - 1);
    std::vector<std::size_t> wrong{first};
    if (trial < 120) {
      std::swap(all[first].camera, all[first + 1].camera);
      wrong.push_back(first + 1);
    } else {
      (trial % 5 < 2 ? all[first].camera.x : all[first].camera.y) +=
          45 + static_cast<float>(random() % 100);
    }
    try {
      BOOST_TEST(tracking::homography(all).left_out() == wrong, "trial " << trial);
    } catch (const vx::argument_error&) {
      ++refused;
    }
  }
  BOOST_TEST(refused <= 5);
}

BOOST_AUTO_TEST_CASE(too_few_to_tell_are_refused_by_name) {
  std::mt19937 random(3);
  points all = grid(random, 2, 2, 0, 0);
  all.push_back({{400, 240}, {0.5F, 0.5F}});
  BOOST_CHECK_EXCEPTION(tracking::homography{all}, vx::argument_error,
                        test::says("the point at (400, 240) by"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace tracking_calibration_tests

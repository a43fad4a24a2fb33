#include <geometry/rigs.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/geometry/score.hpp>

namespace geometry_trajectory_tests {

using namespace test;
using boost::test_tools::tolerance;

BOOST_AUTO_TEST_SUITE(trajectories)

BOOST_AUTO_TEST_CASE(scores_of_a_path_that_is_two_per_cent_long) {
  const Eigen::Isometry3d origin =
      Eigen::Translation3d(5, 6, 7) * Eigen::AngleAxisd(1, Eigen::Vector3d::UnitX());
  geometry::trajectory found, truth;
  for (int metres = 0; metres <= 101; ++metres) {
    found.emplace_back(origin * Eigen::Translation3d(0, 0, 1.02 * metres));
    truth.emplace_back(Eigen::Translation3d(0, 0, metres));
  }
  const geometry::pose_scores s = geometry::score(found, truth);
  // KITTI's one stretch ends at the first frame beyond 100 m, and is divided by 100.
  BOOST_TEST(std::vector({s.length, s.ate, s.rpe_translation, s.end_drift, s.kitti_translation}) ==
                 std::vector({101.0, 0.02 * std::sqrt((102 * 102 - 1) / 12.0), 0.02, 2.0, 2.02}),
             tolerance(1e-6) << boost::test_tools::per_element());
  BOOST_TEST(s.rpe_rotation < 1e-6);

  found.assign(102, std::nullopt);
  found[0] = truth[0];
  BOOST_CHECK_EXCEPTION(geometry::score(found, truth), vx::argument_error, says("fewer than two"));
  found[1] = truth[1].value() * Eigen::AngleAxisd(3 * degree, Eigen::Vector3d::UnitY());
  const geometry::pose_scores turned = geometry::score(found, truth);
  BOOST_TEST(turned.rpe_rotation == 3, tolerance(1e-9));
  BOOST_TEST(turned.density == 200.0 / 102, tolerance(1e-9));
  BOOST_TEST(std::isnan(turned.kitti_translation));
}

BOOST_AUTO_TEST_CASE(a_pose_is_interpolated_only_between_near_ones) {
  const auto at = [](double x) -> Eigen::Isometry3d {
    return Eigen::Translation3d(x, 0, 0) * Eigen::AngleAxisd(x, Eigen::Vector3d::UnitZ());
  };
  const std::vector<geometry::timed_pose> poses{{1, at(0)}, {1.2, at(1)}, {2, at(2)}};
  BOOST_TEST(pose_at(poses, 1.05).value().isApprox(at(0.25), 1e-9));
  BOOST_TEST(pose_at(poses, 2.0001).value().isApprox(at(2)));
  BOOST_TEST((!pose_at(poses, 0.9) && !pose_at(poses, 1.5) && !pose_at(poses, 2.1)));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace geometry_trajectory_tests

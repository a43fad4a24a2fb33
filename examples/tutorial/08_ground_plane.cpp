// From a raw stereo pair to points in metres, the ground, and what stands on it.
//
//     g++ -std=c++17 -O2 -I. -I/usr/include/eigen3 examples/tutorial/08_ground_plane.cpp -lOpenCL

#include <viennacl_ext/geometry.hpp>
#include <viennacl_ext/stereo.hpp>
#include <viennacl_ext/synthetic.hpp>

#include <iostream>

namespace vx = viennacl_ext;
namespace geometry = vx::geometry;

int main() try {
  // 1. Two rendered cameras with barrel distortion, 1.5 m above a street and 0.4 m apart. The
  //    second is turned a little to the right.
  vx::synthetic::camera eye = vx::synthetic::camera{{480, 270}, 400}.turned(0, -0.1);
  eye.k1 = -0.12;
  const auto first = render(vx::synthetic::street(), eye);
  const auto second = render(vx::synthetic::street(), eye.moved({0.4, 0, 0}).turned(0.02));

  // 2. Their calibration. With files it is
  //    rectification_for(vx::io::read_calibration({"left.yaml", "right.yaml"}), first.size()).
  geometry::camera lens;
  lens.matrix << 400, 0, 239.5, 0, 400, 134.5, 0, 0, 1;
  lens.distortion = {-0.12};
  const Eigen::Isometry3d second_in_first =
      Eigen::Translation3d(0.4, 0, 0) * Eigen::AngleAxisd(0.02, Eigen::Vector3d::UnitY());
  const geometry::rectification how =
      geometry::rectify({eye.size, lens, lens, second_in_first.inverse()});

  // 3. Make each stage once.
  const vx::context gpu = vx::context::best();
  geometry::rectifier rectify(gpu, how);
  vx::stereo::sgm::params prm;
  prm.disparities = 64;
  vx::stereo::sgm match(gpu, prm);
  geometry::reprojector reproject(gpu, how.rig);
  geometry::ground_finder find_ground(gpu, how.rig);

  // 4. All of this stays on the device. The masks keep black borders from being matched.
  geometry::rectified_pair<std::uint8_t> pair;
  vx::stereo::result matched;
  geometry::point_cloud cloud;
  rectify(first, second, pair);
  match({pair.left, rectify.left_mask()}, {pair.right, rectify.right_mask()}, matched);
  reproject(matched.disparity, pair.left, cloud);

  // 5. Only the plane comes back, if there is one.
  const std::optional<geometry::ground_plane> ground = find_ground(matched.disparity);
  if (!ground)
    throw vx::error("no ground is in sight");
  vx::image<float> heights;
  find_ground.heights(matched.disparity, *ground, heights);
  const vx::host_image<float> above = heights.download();

  std::cout << gpu.device().name << ": " << cloud.size() << " points, of which "
            << std::count_if(above.begin(), above.end(), [](float h) { return h > 0.2F; })
            << " stand above the ground; the camera is " << ground->camera_height << " m up\n";
  return std::abs(ground->camera_height - 1.5) < 0.03 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

// A robot's loop: a rig's files in; depth, a cloud, the ground, obstacles, the pose and a map out.
//
//     g++ -std=c++17 -O2 -I. -I/usr/include/eigen3 examples/tutorial/10_robot_loop.cpp
//         -lOpenCL -lpng -ljpeg -ltiff -lyaml-cpp -o robot_loop
//     ./robot_loop calib.txt left/ right/

#include <viennacl_ext/geometry.hpp>
#include <viennacl_ext/io/calibration.hpp>
#include <viennacl_ext/io/recording.hpp>

#include <iostream>

namespace vx = viennacl_ext;

int main(int argc, char** argv) try {
  if (argc != 4)
    throw vx::error("give a calibration, and the two cameras' folders");
  const vx::context gpu = vx::context::best();
  const vx::geometry::calibration rig = vx::io::read_calibration({argv[1]});
  vx::io::recording pairs({{argv[2], vx::io::read_as::colour}, {argv[3], vx::io::read_as::colour}});

  // 1. Say what is wanted. The frames may be raw or rectified, grey or colour.
  vx::geometry::depth_pipeline::params prm;
  prm.wanted.depth = prm.wanted.cloud = prm.wanted.ground = prm.wanted.pose = true;
  prm.wanted.obstacles = prm.wanted.moving = true;
  prm.stereo.range = vx::stereo::range_choice::estimated;
  std::optional<vx::geometry::depth_pipeline> see;
  std::optional<vx::geometry::voxel_map> map;

  // 2. Images and the cloud stay on the device. With a host_result they would be downloaded.
  vx::geometry::depth_pipeline::result out;
  while (const std::optional<vx::io::recorded_frame> pair = pairs.next()) {
    const vx::any_image& left = pair->image(0)->pixels;
    const vx::any_image& right = pair->image(1)->pixels;
    if (!see) {
      const vx::geometry::rectification how = suited_rectification(gpu, rig, left, right).how;
      see.emplace(gpu, how, prm);
      map.emplace(gpu, how.rig);
    }
    (*see)(left, right, out);

    // 3. What the images cannot tell is NaN or missing.
    for (const std::string& warning : out.report.warnings)
      std::cerr << pair->label.name << ": " << warning << '\n';
    const vx::extent size = out.depth.size();
    std::cout << out.cloud.size() << " points; "
              << out.depth.region(size.width / 2, size.height / 2, {1, 1}).download()(0, 0)
              << " m ahead; " << (out.ground ? out.ground->camera_height : NAN) << " m up; "
              << (out.step.pose ? out.step.pose->translation().norm() : NAN)
              << " m from the start\n";

    // 4. The grid's x is ahead and its y to the left. The list has the nearest first.
    for (const vx::geometry::obstacle& each : out.grid.obstacles)
      if (each.box.min().y() < 1 && each.box.max().y() > -1)
        std::cout << "in the way: " << each.height << " m high at " << each.distance << " m\n";

    // 5. Poses that have resumed after a gap do not fit those before.
    if (out.step.status == vx::geometry::odometry_status::resumed)
      map->clear();
    if (out.step.pose)
      map->add(out.cloud, *out.step.pose, out.moving);
  }
  std::cout << (map ? map->download().size() : 0) << " voxels\n";
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

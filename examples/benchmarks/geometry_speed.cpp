// Times the way from a raw pair to points, to the ground, to a pose and to a map, on the best
// device.
//
//     benchmark_geometry_speed [--profile] [WIDTHxHEIGHT]...
//
// The pairs are rendered, and start in pageable host memory. --profile adds each kernel's time.

#include "command_line.hpp"
#include "profile.hpp"
#include "timing.hpp"

#include <viennacl_ext/geometry/obstacle_finder.hpp>
#include <viennacl_ext/geometry/odometry.hpp>
#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/geometry/reprojector.hpp>
#include <viennacl_ext/geometry/voxel_map.hpp>
#include <viennacl_ext/synthetic/street.hpp>

#include <sys/resource.h>

namespace {

namespace vx = viennacl_ext;
namespace geometry = vx::geometry;

/// Adds a cloud a metre further on each time, so that the map soon fills, and then stays full.
template <typename FindObstacles>
void time_long_drive(const vx::context& ctx, const geometry::rectified_rig& rig,
                     const geometry::point_cloud& cloud, const vx::image<std::uint8_t>& moving,
                     FindObstacles find_obstacles, bool profile) {
  const int frames = ctx.device().kind == vx::device_kind::cpu ? 1'000 : 10'000;
  geometry::voxel_map map(ctx, rig);
  Eigen::Isometry3d pose = Eigen::Isometry3d::Identity();
  const auto step = [&] {
    find_obstacles();
    map.add(cloud, pose.translate(Eigen::Vector3d::UnitZ()), moving);
    ctx.finish();
  };
  std::vector<double> times(frames);
  for (int done = 0, until = 100; until <= frames; until *= 10) {
    for (; done < until; ++done)
      times[done] = benchmark::milliseconds(step);
    rusage used{};
    getrusage(RUSAGE_SELF, &used);
    std::printf(
        "grid and map, up to frame %-18d %9.3f ms; %zu bytes on the device, %ld KiB resident\n",
        until, benchmark::median({times.begin() + until / 10, times.begin() + until}),
        ctx.allocated_bytes(), used.ru_maxrss);
  }
  if (profile)
    benchmark::print_profile(ctx, step);
}

void run(const vx::context& ctx, const std::string& scene, bool profile) {
  const vx::extent size = benchmark::size_named(scene);
  const double baseline = 0.54;
  vx::synthetic::camera eye{size, 0.58 * size.width};
  eye.k1 = -0.08;
  geometry::camera lens{{}, geometry::lens_model::pinhole, {eye.k1}};
  lens.matrix << eye.focal, 0, (size.width - 1) / 2.0, 0, eye.focal, (size.height - 1) / 2.0, 0, 0,
      1;
  const geometry::rectification how = geometry::rectify(
      {size, lens, lens, Eigen::Isometry3d(Eigen::Translation3d(-baseline, 0, 0))});
  std::vector<std::array<vx::host_image<std::uint8_t>, 2>> frames;
  for (int time = 0; time < 2; ++time, eye = eye.moved({0, 0, 1}).turned(0.01))
    frames.push_back({render(vx::synthetic::street(), eye, time),
                      render(vx::synthetic::street(), eye.moved({baseline, 0, 0}), time)});

  std::printf("\n%dx%d, 128 disparities\n", size.width, size.height);
  const auto time = [&](const char* name, auto work) {
    std::printf("%-44s %9.3f ms\n", name, benchmark::median_milliseconds(work));
    if (profile)
      benchmark::print_profile(ctx, work);
  };
  geometry::rectifier rectify(ctx, how);
  geometry::rectified_pair<std::uint8_t> pair;

  vx::stereo::sgm match(ctx);
  vx::stereo::result matched;
  geometry::reprojector reproject(ctx, how.rig);
  geometry::point_cloud cloud;
  const auto make_cloud = [&] {
    rectify(frames[0][0], frames[0][1], pair);
    match({pair.left, rectify.left_mask()}, {pair.right, rectify.right_mask()}, matched);
    reproject(matched.disparity, pair.left, cloud);
    return cloud.size();
  };
  time("raw pair to a cloud on the device", make_cloud);
  vx::host_buffer<float> positions(ctx, {3, static_cast<int>(cloud.size())});
  vx::host_buffer<vx::rgb> colours(ctx, {1, static_cast<int>(cloud.size())});
  time("the same, downloaded to pinned memory", [&] {
    make_cloud();
    cloud.positions().download(positions);
    cloud.colours().download(colours);
  });

  geometry::ground_finder find_ground(ctx, how.rig);
  time("disparity to the ground plane", [&] { find_ground(matched.disparity).value(); });

  // The rig shuttles between two frames, so the flow's temporal hints never help.
  geometry::odometry follow(ctx, how.rig);
  vx::image<std::uint8_t> moving;
  std::size_t shown = 0;
  const auto step = [&] {
    const auto& [first, second] = frames[shown++ % 2];
    rectify(first, second, pair);
    follow.next({pair.left, rectify.left_mask()}, {pair.right, rectify.right_mask()}).pose.value();
  };
  time("raw pair to a pose", step);
  time("the same, with the mask of what moves", [&] {
    step();
    follow.mark_moving(moving);
    ctx.finish();
  });

  geometry::obstacle_finder find_obstacles(ctx, how.rig);
  geometry::obstacle_grid grid;
  const geometry::ground_plane ground = find_ground(matched.disparity).value();
  const auto make_grid = [&] { find_obstacles(matched.disparity, ground, grid); };
  time("disparity and plane to a grid and obstacles", make_grid);
  time_long_drive(ctx, how.rig, cloud, moving, make_grid, profile);
}

} // namespace

int main(int argc, char** argv) {
  return benchmark::run_scenes(argc, argv, {"1242x375"}, run);
}

// Times the point tracker on a rendered drive, or scores it on the public scenes beside OpenCV's
// pyramidal Lucas-Kanade, from OpenCV's corners.
//
//     benchmark_point_tracks [--profile] [WIDTHxHEIGHT | DATA_FOLDER]...

#include "command_line.hpp"
#include "flow_dataset.hpp"
#include "point_peers.hpp"
#include "profile.hpp"
#include "timing.hpp"

#include <viennacl_ext/flow/point_tracker.hpp>
#include <viennacl_ext/synthetic/street.hpp>

namespace {

namespace vx = viennacl_ext;
using benchmark::median_milliseconds;

constexpr int corners = 2000;

void time_drive(const vx::context& ctx, vx::extent size, bool profile) {
  constexpr int last = 4;
  std::vector<benchmark::frame_bytes> frames;
  std::vector<vx::image<std::uint8_t>> resident;
  vx::synthetic::camera eye = vx::synthetic::detail::street_camera(size);
  for (int time = 0; time <= last; ++time, eye = eye.moved({0.05, 0, 0.4}).turned(0.01)) {
    frames.push_back(render(vx::synthetic::street(), eye, time));
    resident.emplace_back(ctx, frames.back());
  }
  int turn = 0;
  const auto to_and_fro = [&] { return std::abs(turn++ % (2 * last) - last); };

  vx::flow::point_tracker track(ctx, {corners});
  vx::image<vx::flow::tracked_point> on_device;
  std::vector<vx::flow::tracked_point> points;
  const auto step = [&] {
    track.next(resident[to_and_fro()], on_device);
    ctx.finish();
  };
  const double resident_ms = median_milliseconds(step);
  const double host_ms = median_milliseconds([&] { points = track.next(frames[to_and_fro()]); });
  const auto followed =
      std::count_if(points.begin(), points.end(), [](const auto& each) { return each.age > 0; });
  std::printf("%dx%d, %zu points, %td of them followed: resident %.3f ms, host %.3f ms\n",
              size.width, size.height, points.size(), followed, resident_ms, host_ms);
  if (profile)
    benchmark::print_profile(ctx, step);
#ifdef WITH_OPENCV
  std::printf("OpenCV's corners, tracked there and back: %.3f ms\n", median_milliseconds([&] {
                benchmark::opencv_tracks(frames[0], frames[1],
                                         benchmark::opencv_corners(frames[0], corners));
              }));
#endif
}

#ifdef WITH_OPENCV

/// Of the points that have truth.
struct tally {
  int within_1 = 0, over_3 = 0;
  std::vector<double> errors;

  void add(const benchmark::flow_scene& scene, const benchmark::points& starts,
           const benchmark::points& ends) {
    for (std::size_t i = 0; i < starts.size(); ++i) {
      const auto [x, y] = starts[i];
      const vx::flow_vector found{ends[i].x - x, ends[i].y - y};
      const double error = (found - scene.truth(static_cast<int>(x), static_cast<int>(y))).length();
      if (!std::isnan(error))
        errors.push_back(error);
      within_1 += error <= 1 ? 1 : 0;
      over_3 += error > 3 ? 1 : 0;
    }
  }
};

void score(const vx::context& ctx, const std::filesystem::path& data) {
  vx::flow::point_tracker track(ctx);
  std::map<std::string, std::array<tally, 2>> rows;
  for (const benchmark::flow_scene& scene : benchmark::read_flow_scenes(data)) {
    const benchmark::points starts = benchmark::opencv_corners(scene.first, corners);
    const benchmark::points ours = track(scene.first, scene.second, starts);
    const benchmark::points theirs = benchmark::opencv_tracks(scene.first, scene.second, starts);
    for (const std::string& row : {scene.name, benchmark::family_of(scene.name), {"all"}}) {
      rows[row][0].add(scene, starts, ours);
      rows[row][1].add(scene, starts, theirs);
    }
  }
  std::printf("%-22s %17s %17s %17s\n", "ours (OpenCV's)", "within 1 px", "over 3 px",
              "median error");
  for (const auto& [name, both] : rows)
    std::printf("%-22s %9d (%5d) %9d (%5d) %9.3f (%5.3f)\n", name.c_str(), both[0].within_1,
                both[1].within_1, both[0].over_3, both[1].over_3, benchmark::median(both[0].errors),
                benchmark::median(both[1].errors));
}

#else

void score(const vx::context& /*ctx*/, const std::filesystem::path& /*data*/) {
  std::printf("The scores need OpenCV's video and imgproc modules.\n");
}

#endif

} // namespace

int main(int argc, char** argv) {
  return benchmark::run_scenes(argc, argv, {"1242x375", "1920x1080"},
                               [](const vx::context& ctx, const std::string& scene, bool profile) {
                                 if (std::filesystem::is_directory(scene))
                                   score(ctx, scene);
                                 else
                                   time_drive(ctx, benchmark::size_named(scene), profile);
                               });
}

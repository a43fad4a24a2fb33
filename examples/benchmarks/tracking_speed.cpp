// Times a colour frame's way to its blobs on the best device, beside OpenCV if the build found it.
//
//     benchmark_tracking_speed [--profile] [WIDTHxHEIGHT]...
//
// The frames are rendered, with twenty fingers. --profile adds each kernel's time.

#include "command_line.hpp"
#include "profile.hpp"
#include "timing.hpp"
#include "tracking_peers.hpp"

#include <viennacl_ext/synthetic/table.hpp>
#include <viennacl_ext/tracking/detector.hpp>

namespace {

namespace vx = viennacl_ext;
namespace tracking = vx::tracking;
using bytes = vx::host_image<std::uint8_t>;
constexpr auto bgr = vx::imgproc::pixel_format::bgr;

bytes colour_frame(vx::extent size, int count) {
  std::vector<vx::position> fingers(count);
  for (int i = 0; i < count; ++i)
    fingers[i] = {static_cast<float>(size.width * (i + 2)) / 23,
                  static_cast<float>(size.height * (i % 4 + 1)) / 5};
  const bytes grey = vx::synthetic::touch_table(size, fingers, size.height / 48.0, count);
  bytes colour(byte_extent(size, bgr));
  for (std::size_t i = 0; i < colour.size().pixels(); ++i)
    colour.data()[i] = grey.data()[i / 3];
  return colour;
}

void run(const vx::context& ctx, const std::string& scene, bool profile) {
  const vx::extent size = benchmark::size_named(scene);
  const bytes empty = colour_frame(size, 0), touched = colour_frame(size, 20);
  const auto print = [](const char* name, benchmark::touch_run done, std::size_t device_bytes = 0) {
    std::printf("%-28s %9.3f %9.0f %6zu %6.1f\n", name, done.milliseconds, 1000 / done.milliseconds,
                done.blobs, static_cast<double>(device_bytes) / 1e6);
  };
  std::printf("\n%dx%d\n%-28s %9s %9s %6s %6s\n", size.width, size.height, "", "ms", "frames/s",
              "blobs", "MB");
  const tracking::detector_params touch(tracking::preset::touch, size);
#ifdef WITH_OPENCV
  print("touch, OpenCV on one thread", benchmark::run_opencv_touch(empty, touched, touch, 1));
  if (ctx.device().kind == vx::device_kind::cpu)
    print("touch, OpenCV on as many",
          benchmark::run_opencv_touch(empty, touched, touch,
                                      static_cast<int>(ctx.device().compute_units)));
#endif

  const auto time = [&](const char* name, const tracking::detector_params& prm,
                        vx::host_memory kind) {
    std::array<vx::host_buffer<std::uint8_t>, 2> frames{
        {{ctx, empty.size(), kind}, {ctx, empty.size(), kind}}};
    std::copy(empty.begin(), empty.end(), frames[0].view().row(0));
    std::copy(touched.begin(), touched.end(), frames[1].view().row(0));
    tracking::detector detect(ctx, prm);
    // The fingers come in one frame of eight, so that `motion` does not learn them.
    std::size_t blobs = 0;
    std::vector<double> times;
    const auto show_fingers = [&] { blobs = detect({frames[1], bgr}).size(); };
    for (int round = 0; round < 31; ++round) {
      for (int i = 0; i < 7; ++i)
        detect({frames[0], bgr});
      times.push_back(benchmark::milliseconds(show_fingers));
    }
    print(name, {benchmark::median(times), blobs}, ctx.allocated_bytes());
    if (profile)
      benchmark::print_profile(ctx, show_fingers);
  };
  time("touch, pinned", touch, vx::host_memory::pinned);
  time("touch, pageable", touch, vx::host_memory::pageable);
  time("motion, pinned", tracking::detector_params(tracking::preset::motion, size),
       vx::host_memory::pinned);
}

} // namespace

int main(int argc, char** argv) {
  return benchmark::run_scenes(argc, argv, {"640x480", "1920x1080"}, run);
}

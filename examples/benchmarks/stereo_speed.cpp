// Times the stereo matchers beside whichever peers the build found, on the best device.
//
//     benchmark_stereo_speed [--profile] [WIDTHxHEIGHTxDISPARITIES | FOLDER]...
//
// A size is rendered. A folder holds left.png, right.png and the truth as disp.png, and is searched
// over 128 disparities. --profile adds the time of each kernel.

#include "bandwidth.hpp"
#include "command_line.hpp"
#include "profile.hpp"
#include "stereo_peers.hpp"
#include "timing.hpp"

#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/stereo.hpp>

#include <cstdio>

namespace {

namespace vx = viennacl_ext;
namespace stereo = vx::stereo;
using benchmark::stereo_frame;
using benchmark::stereo_run;

class comparison {
public:
  comparison(vx::context ctx, stereo_frame frame, int disparities, bool profile)
      : ctx_(std::move(ctx)), frame_(std::move(frame)), disparities_(disparities),
        profile_(profile), left_(ctx_, frame_.left), right_(ctx_, frame_.right) {}

  void run() const {
    std::printf("\n%dx%d, %d disparities\n%-34s %11s %11s %11s %9s %7s\n", left_.width(),
                left_.height(), disparities_, "", "resident ms", "host ms", "in 16 bits", "MB",
                "D1 %");
    const bool on_cpu = ctx_.device().kind == vx::device_kind::cpu;
    run_peers(on_cpu);
    for (int paths : {8, 4})
      time<stereo::sgm>("sgm, " + std::to_string(paths) + " paths, libSGM's stages",
                        benchmark::libsgm_stages(paths));
    time<stereo::sgm>("sgm fast", stereo::sgm::params(stereo::preset::fast));
    time_pipeline("sgm fast, with a pipeline's checks", stereo::sgm::params(stereo::preset::fast));
    time<stereo::sgm>("sgm default", stereo::sgm::params());
    time<stereo::sgm>("sgm accurate", stereo::sgm::params(stereo::preset::accurate));
    time<stereo::bm>("bm fast", stereo::bm::params(stereo::preset::fast));
    time<stereo::bm>("bm default", stereo::bm::params());
    if (on_cpu)
      return;
    const vx::kernel_variant usual = resolve_variant(vx::kernel_variant::automatic, ctx_.device());
    for (vx::kernel_variant variant : vx::supported_variants(ctx_.device()))
      for (int paths : {8, 4}) {
        stereo::sgm::params prm = benchmark::libsgm_stages(paths);
        prm.variant = variant;
        if (variant != usual && variant != vx::kernel_variant::cpu)
          time<stereo::sgm>("sgm, " + std::to_string(paths) + " paths, " + to_string(variant), prm);
      }
  }

private:
  void run_peers([[maybe_unused]] bool on_cpu) const {
#ifdef WITH_LIBSGM
    if (ctx_.device().nvidia_capability != 0)
      for (const stereo_run& peer : benchmark::run_libsgm(frame_, disparities_))
        print(peer);
#endif
#ifdef WITH_OPENCV
    const auto threads = static_cast<int>(ctx_.device().compute_units);
    for (const stereo_run& peer : on_cpu
                                      ? benchmark::run_opencv_on_cpu(frame_, disparities_, threads)
                                      : benchmark::run_opencv_on_gpu(frame_, disparities_))
      print(peer);
#endif
  }

  template <typename Matcher>
  void time(const std::string& name, typename Matcher::params prm) const {
    prm.disparities = disparities_;
    const std::size_t before = ctx_.allocated_bytes();
    Matcher match(ctx_, prm);
    stereo::result result;
    stereo_run ours{name, vx::host_image<float>(left_.size())};
    ours.resident_ms = benchmark::median_milliseconds([&] {
      match(left_, right_, result);
      ctx_.finish();
    });
    ours.device_bytes = static_cast<double>(ctx_.allocated_bytes() - before);
    ours.host_ms =
        benchmark::median_milliseconds([&] { match(frame_.left, frame_.right, ours.disparity); });
    vx::host_image<std::int16_t> sixteenths(left_.size());
    print(ours,
          benchmark::median_milliseconds([&] { match(frame_.left, frame_.right, sixteenths); }));
    if (profile_)
      benchmark::print_profile(ctx_, [&] { match(left_, right_, result); });
  }

  /// As Python's and the command's defaults run it.
  void time_pipeline(const std::string& name, stereo::sgm::params prm) const {
    prm.disparities = disparities_;
    const std::size_t before = ctx_.allocated_bytes();
    stereo::pipeline match(ctx_, {prm});
    stereo::pipeline::result result;
    stereo_run ours{name, {}};
    ours.resident_ms = benchmark::median_milliseconds([&] {
      match(left_, right_, result);
      ctx_.finish();
    });
    ours.device_bytes = static_cast<double>(ctx_.allocated_bytes() - before);
    stereo::pipeline::host_result on_host;
    ours.host_ms =
        benchmark::median_milliseconds([&] { match(frame_.left, frame_.right, on_host); });
    ours.disparity = std::move(on_host.disparity);
    print(ours);
  }

  void print(const stereo_run& done, double sixteenths_ms = NAN) const {
    std::printf("%-34s %11.3f %11.3f %11.3f %9.0f %7.2f\n", done.name.c_str(), done.resident_ms,
                done.host_ms, sixteenths_ms, done.device_bytes / 1e6,
                stereo::score(done.disparity, frame_.truth).d1);
    std::fflush(stdout);
  }

  vx::context ctx_;
  stereo_frame frame_;
  int disparities_;
  bool profile_;
  vx::image<std::uint8_t> left_, right_;
};

stereo_frame read_frame(const std::filesystem::path& folder) {
  using bytes = vx::host_image<std::uint8_t>;
  return {std::get<bytes>(vx::io::read_grey(folder / "left.png")),
          std::get<bytes>(vx::io::read_grey(folder / "right.png")),
          vx::io::read_disparity(folder / "disp.png")};
}

void compare_on(const vx::context& ctx, const std::string& scene, bool profile) {
  std::printf("\nA copy moves %.0f GB/s", benchmark::copy_bandwidth(ctx) / 1e9);
  vx::extent size;
  int disparities = 128;
  const bool rendered =
      std::sscanf(scene.c_str(), "%5dx%5dx%4d", &size.width, &size.height, &disparities) == 3;
  comparison(ctx, rendered ? vx::synthetic::street_pair(size, disparities) : read_frame(scene),
             disparities, profile)
      .run();
}

} // namespace

int main(int argc, char** argv) {
  return benchmark::run_scenes(argc, argv, {"1242x375x128", "1920x1080x128"}, compare_on);
}

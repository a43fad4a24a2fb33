// Scores and times the interpolator on the best device.
//
//     benchmark_interpolation [--profile] [WIDTHxHEIGHT | FOLDER]...
//
// A size is rendered in colour, and timed. Of a folder's frames every second one is rebuilt from
// its neighbours, also by FFmpeg's minterpolate if `ffmpeg` is installed, and its first and third
// are timed. --profile adds the time of each kernel.

#include "command_line.hpp"
#include "interpolation_footage.hpp"
#include "profile.hpp"
#include "timing.hpp"

#include <viennacl_ext/synthetic/street.hpp>

#include <fstream>
#include <unistd.h>

namespace {

namespace vx = viennacl_ext;
using benchmark::footage;
using vx::flow::preset;
constexpr std::array presets{preset::fast, preset::medium, preset::slow};

/// NaN if FFmpeg fails. Its search for cuts is off, as that would only repeat frames.
double minterpolate_psnr(const footage& frames, const char* options) {
  const vx::extent size = frames.front().size();
  const std::filesystem::path given =
      std::filesystem::temp_directory_path() / vx::concat("vclx-benchmark-", getpid(), ".raw");
  {
    // It looks two frames ahead, so the last is repeated.
    constexpr std::size_t padding = 4;
    std::ofstream file(given, std::ios::binary);
    for (std::size_t i = 0; i < frames.size() + padding; i += 2)
      file.write(reinterpret_cast<const char*>(frames[std::min(i, frames.size() - 1)].data()),
                 static_cast<std::streamsize>(size.pixels()));
  }
  std::FILE* made = popen(vx::concat("ffmpeg -v error -f rawvideo -pix_fmt gray -s ", size,
                                     " -r 5 -i - -vf minterpolate=fps=10:scd=none", options,
                                     " -f rawvideo -pix_fmt gray - <", given)
                              .c_str(),
                          "r");
  footage doubled;
  for (footage::value_type next(size);
       made != nullptr && std::fread(next.data(), size.pixels(), 1, made) == 1;)
    doubled.push_back(next);
  const bool has_worked = made != nullptr && pclose(made) == 0 && doubled.size() >= frames.size();
  std::filesystem::remove(given);
  return has_worked ? benchmark::mean_psnr(frames, [&](std::size_t i) { return doubled[i]; }) : NAN;
}

void print_scores(const vx::context& ctx, const footage& frames) {
  const auto print = [](const char* name, double psnr) {
    std::printf("%-36s %7.2f dB\n", name, psnr);
    std::fflush(stdout);
  };
  print("the frame before", benchmark::mean_psnr(frames, [&](auto i) { return frames[i - 1]; }));
  print("minterpolate", minterpolate_psnr(frames, ""));
  print("minterpolate, aobmc, bidir, vsbmc",
        minterpolate_psnr(frames, ":mc_mode=aobmc:me_mode=bidir:vsbmc=1"));
  for (const preset level : presets)
    print(to_string(level), benchmark::mean_psnr(frames, ctx, {level}));
}

/// A video that goes to and fro between two frames, so that each call takes a new one.
template <typename Pixel>
void print_times(const vx::context& ctx, const std::array<vx::host_image<Pixel>, 2>& frames,
                 bool profile) {
  const std::array<vx::image<Pixel>, 2> resident{{{ctx, frames[0]}, {ctx, frames[1]}}};
  std::printf("%-8s %14s %14s %14s %7s\n", "ms", "pair and frame", "further frame", "host to host",
              "MB");
  for (const preset level : presets) {
    const std::size_t before = ctx.allocated_bytes();
    vx::flow::interpolator interpolate(ctx, {level});
    vx::image<Pixel> made;
    vx::host_image<Pixel> fetched(frames[0].size());
    std::size_t turn = 0;
    interpolate.next(resident[turn]);
    const auto make_frame = [&] {
      interpolate.at(0.5, made);
      ctx.finish();
    };
    const auto double_rate = [&] {
      interpolate.next(resident[++turn % 2]);
      make_frame();
    };
    const double whole = benchmark::median_milliseconds(double_rate);
    const double further = benchmark::median_milliseconds(make_frame);
    const auto bytes = static_cast<double>(ctx.allocated_bytes() - before);
    const double by_host = benchmark::median_milliseconds([&] {
      interpolate.next(frames[++turn % 2]);
      interpolate.at(0.5, made);
      made.download(fetched);
    });
    std::printf("%-8s %14.3f %14.3f %14.3f %7.0f%s\n", to_string(level), whole, further, by_host,
                bytes / 1e6, interpolate.at_scene_cut() ? "  taken for a cut" : "");
    if (profile && level == preset::medium)
      benchmark::print_profile(ctx, double_rate);
  }
}

vx::host_image<vx::rgb> tinted(const vx::host_image<std::uint8_t>& grey) {
  vx::host_image<vx::rgb> colour(grey.size());
  std::transform(grey.begin(), grey.end(), colour.begin(), [](std::uint8_t value) {
    return vx::rgb{value, value, static_cast<std::uint8_t>(value / 2)};
  });
  return colour;
}

void run(const vx::context& ctx, const std::string& scene, bool profile) {
  std::printf("\n%s\n", scene.c_str());
  if (!std::filesystem::is_directory(scene)) {
    const auto drive = vx::synthetic::street_drive(benchmark::size_named(scene));
    return print_times<vx::rgb>(ctx, {tinted(drive.first), tinted(drive.second)}, profile);
  }
  const footage frames = benchmark::read_footage(scene);
  if (frames.size() < 3)
    throw vx::error(scene + " needs three frames or more");
  print_scores(ctx, frames);
  std::printf("timed in colour:\n");
  print_times<vx::rgb>(ctx, {tinted(frames[0]), tinted(frames[2])}, profile);
}

} // namespace

int main(int argc, char** argv) {
  return benchmark::run_scenes(argc, argv, {"1920x1080"}, run);
}

// Times stereo under memory budgets, in a stream and over several devices.
//
//     benchmark_stereo_scale budget | huge | stream | split ...
//
// `huge` needs 8 GB on the host.

#include "stereo_peers.hpp"
#include "timing.hpp"

#include <viennacl_ext/parallel.hpp>
#include <viennacl_ext/stereo.hpp>

#include <cstdio>
#include <random>

namespace {

namespace vx = viennacl_ext;
namespace stereo = vx::stereo;
using benchmark::median_milliseconds;
using benchmark::milliseconds;

const char* compared(const vx::host_image<float>& a, const vx::host_image<float>& b) {
  return std::memcmp(a.data(), b.data(), a.size().pixels() * sizeof(float)) == 0 ? "same bits"
                                                                                 : "DIFFERENT";
}

void under_budgets() {
  const auto frame = vx::synthetic::street_pair({3840, 2160}, 256);
  std::printf("\n3840x2160x256, 8 paths, libSGM's stages: resident ms, host ms, peak MB\n");
#ifdef WITH_LIBSGM
  const benchmark::stereo_run peer = benchmark::run_libsgm(frame, 256).front();
  std::printf("%-18s %9.2f %9.2f %7.0f\n", "libSGM", peer.resident_ms, peer.host_ms,
              peer.device_bytes / 1e6);
#endif
  stereo::sgm::params prm = benchmark::libsgm_stages(8);
  prm.disparities = 256;
  vx::host_image<float> unlimited;
  for (const std::uint64_t megabytes : {0, 4000, 2000, 1000, 500}) {
    prm.memory_budget = megabytes * 1'000'000;
    const vx::context owner = vx::context::best(), counted(owner.viennacl());
    const vx::image<std::uint8_t> left(owner, frame.left), right(owner, frame.right);
    stereo::sgm match(counted, prm);
    vx::host_image<float> disparity(left.size());
    const double host = median_milliseconds([&] { match(frame.left, frame.right, disparity); });
    stereo::result result;
    const double resident = median_milliseconds([&] {
      match(left, right, result);
      counted.finish();
    });
    if (megabytes == 0)
      unlimited = disparity;
    std::printf("budget of %5d MB %9.2f %9.2f %7.0f  %s\n", static_cast<int>(megabytes), resident,
                host, static_cast<double>(counted.peak_bytes()) / 1e6,
                compared(disparity, unlimited));
  }
}

void huge_pair() {
  const vx::extent size{20000, 20000};
  const auto shift_of = [](int y) { return 10 + y / 500 * 7; };
  vx::host_image<std::uint8_t> left(size), right(size);
  std::minstd_rand random(1);
  std::generate(left.begin(), left.end(), [&] { return random() >> 8; });
  for (int y = 0; y < size.height; ++y)
    std::rotate_copy(left.row(y), left.row(y) + shift_of(y), left.row(y + 1), right.row(y));

  stereo::sgm::params prm;
  prm.disparities = 320;
  prm.memory_budget = 4'000'000'000;
  const vx::context ctx = vx::context::best();
  stereo::sgm match(ctx, prm);
  vx::host_image<float> disparity(size);
  const double taken = milliseconds([&] { match(left, right, disparity); });
  const auto per_cent_right = [&](int first_row) {
    double count = 0;
    for (int y = first_row; y < size.height; ++y)
      for (int x = prm.disparities; x < size.width; ++x)
        count += std::abs(disparity(x, y) - static_cast<float>(shift_of(y))) <= 0.5F ? 1 : 0;
    return 100 * count / (size.height - first_row) / (size.width - prm.disparities);
  };
  std::printf("\n20000x20000x320, default preset, host to host: %.1f s, peak %.0f MB; within half "
              "a pixel: %.2f%%, and %.2f%% of the last 100 rows\n",
              taken / 1e3, static_cast<double>(ctx.peak_bytes()) / 1e6, per_cent_right(0),
              per_cent_right(size.height - 100));
}

void streamed(const char* name, const stereo::sgm::params& prm) {
  const auto frame = vx::synthetic::street_pair({1920, 1080}, prm.disparities);
  const vx::context ctx = vx::context::best();
  const int frames = ctx.device().kind == vx::device_kind::cpu ? 5 : 200;
  const vx::image<std::uint8_t> left(ctx, frame.left), right(ctx, frame.right);
  stereo::sgm match(ctx, prm);
  stereo::result result;
  const double resident = median_milliseconds([&] {
                            for (int i = 0; i < frames; ++i)
                              match(left, right, result);
                            ctx.finish();
                          }) /
                          frames;

  using stage = vx::parallel::stereo_stage<stereo::sgm>;
  vx::parallel::device_group group({ctx.device()});
  vx::parallel::frame_stream<stage> stream(group, {}, prm);
  std::vector<double> rounds, submits, calls;
  for (int round = 0; round < 5; ++round) {
    std::vector<stage::frame> source(frames, {frame.left, frame.right});
    rounds.push_back(milliseconds([&] {
      for (int sent = 0, received = 0; received < frames; ++received) {
        for (; sent < frames && !stream.full(); ++sent)
          submits.push_back(milliseconds([&] { stream.submit(std::move(source[sent])); }));
        stream.receive()->get();
      }
    }));
    calls.push_back(milliseconds([&] { match(frame.left, frame.right, result); }));
    ctx.finish();
  }
  const double each = benchmark::median(rounds) / frames;
  std::printf("1080p, %s: resident %.3f ms a frame, streamed %.3f (%.0f%%); submit() %.3f ms, a "
              "matcher's call %.3f\n",
              name, resident, each, 100 * resident / each, benchmark::median(submits),
              benchmark::median(calls));
}

void split() {
  const auto frame = vx::synthetic::street_pair({1920, 1080}, 128);
  const vx::device_info best = vx::best_device();
  std::printf("\n1920x1080x128, default preset, host to host\n");
  vx::host_image<float> alone;
  const auto time = [&](const std::vector<vx::device_info>& devices, bool evenly) {
    vx::parallel::device_group group(devices);
    vx::parallel::split_matcher<stereo::sgm> match(group);
    if (evenly)
      match.set_speeds(std::vector<double>(devices.size(), 1));
    vx::host_image<float> disparity(frame.left.size());
    const double taken = median_milliseconds([&] { match(frame.left, frame.right, disparity); });
    if (alone.empty())
      alone = disparity;
    std::printf("%9.2f ms, %s;", taken, compared(disparity, alone));
    for (std::size_t i = 0; i < devices.size(); ++i)
      std::printf(" %d rows on %.24s;", match.rows()[i], devices[i].name.c_str());
    std::printf("\n");
  };
  time({best}, true);
  time({best, best}, true);
  time(vx::usable_devices(), false);
  time(vx::usable_devices(), true);
}

} // namespace

int main(int argc, char** argv) try {
  std::printf("%s\n", vx::best_device().name.c_str());
  for (const std::string& part : std::vector<std::string>(argv + 1, argv + argc)) {
    if (part == "budget") {
      under_budgets();
    } else if (part == "huge") {
      huge_pair();
    } else if (part == "stream") {
      streamed("libSGM's stages", benchmark::libsgm_stages(8));
      streamed("default preset", {});
    } else if (part == "split") {
      split();
    } else {
      throw std::invalid_argument("name budget, huge, stream or split, not " + part);
    }
    std::fflush(stdout);
  }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}

#include "commands.hpp"
#include "devices.hpp"
#include "frames.hpp"

#include <viennacl_ext/flow/estimator.hpp>
#include <viennacl_ext/flow/score.hpp>
#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/flow.hpp>
#include <viennacl_ext/io/overlay.hpp>
#include <viennacl_ext/parallel/split_matcher.hpp>
#include <viennacl_ext/stereo/score.hpp>
#include <viennacl_ext/synthetic.hpp>
#include <viennacl_ext/tracking/detector.hpp>
#include <viennacl_ext/tracking/tracker.hpp>

#include <chrono>
#include <iomanip>
#include <iostream>
#include <memory>

namespace vclx {

namespace {

namespace vx = viennacl_ext;

struct demo_options {
  std::string folder = "demo-output";
  device_option device;
};

/// The mean of a few calls, after one that compiles and allocates.
template <typename Work>
double milliseconds_of(Work work) {
  const int runs = 5;
  work();
  const auto start = std::chrono::steady_clock::now();
  for (int run = 0; run < runs; ++run)
    work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
             .count() /
         runs;
}

constexpr vx::extent size{1242, 375};

void show_stereo(vx::parallel::device_group& group, const std::filesystem::path& folder) {
  vx::stereo::sgm::params prm;
  prm.fill = true;
  const auto scene = vx::synthetic::street_pair(size, prm.disparities);
  vx::parallel::split_matcher<vx::stereo::sgm> match(group, prm);
  vx::host_image<float> disparity(size);
  const double spent = milliseconds_of([&] { match(scene.left, scene.right, disparity); });

  const auto nearest = static_cast<float>(prm.disparities) * 0.75F;
  vx::io::write_png(folder / "left.png", scene.left);
  vx::io::write_png(folder / "right.png", scene.right);
  vx::io::write_png(folder / "disparity.png", vx::io::colourise(disparity, 0, nearest));
  vx::io::write_png(folder / "truth.png", vx::io::colourise(scene.truth, 0, nearest));
  vx::io::write_disparity(folder / "disparity.pfm", disparity);
  vx::io::write_disparity(folder / "truth.pfm", scene.truth);

  const vx::stereo::scores found = vx::stereo::score(disparity, scene.truth);
  std::cout << "stereo  " << spent << " ms for " << size << " with " << prm.disparities
            << " disparities, host to host\n"
            << "error   " << found.mean_error << " px on average; " << found.d1
            << "% of pixels wrong (D1)" << std::endl;
}

void show_flow(const vx::context& ctx, const std::filesystem::path& folder) {
  const auto scene = vx::synthetic::street_drive(size);
  vx::flow::estimator estimate(ctx);
  vx::flow::result result;
  vx::host_image<vx::flow_vector> vectors(size);
  const double spent = milliseconds_of([&] {
    estimate(scene.first, scene.second, result);
    result.forward.download(vectors);
  });

  const double longest = vx::io::usual_longest(scene.truth);
  vx::io::write_png(folder / "next.png", scene.second);
  vx::io::write_png(folder / "flow.png", vx::io::colourise(vectors, longest));
  vx::io::write_png(folder / "true-flow.png", vx::io::colourise(scene.truth, longest));
  vx::io::write_flow(folder / "flow.flo", vectors);
  vx::io::write_flow(folder / "true-flow.flo", scene.truth);

  const vx::flow::scores found = vx::flow::score(vectors, scene.truth);
  std::cout << "flow    " << spent << " ms for " << size << ", host to host\n"
            << "error   " << found.epe << " px on average; " << found.fl
            << "% of pixels wrong (Fl)\n";
}

/// Five fingers that circle at different speeds, so that they pass one another.
void show_tracking(const vx::context& ctx, const std::filesystem::path& folder) {
  const vx::extent table{640, 480};
  const int fingers = 5, frames = 45;
  const double radius = 10;
  vx::tracking::detector_params prm(vx::tracking::preset::touch, table);
  prm.blobs.outlines = true;
  vx::tracking::detector detect(ctx, prm);
  vx::tracking::tracker follow{vx::tracking::tracker_params(table)};
  vx::host_image<std::uint8_t> frame = vx::synthetic::touch_table(table, {}, radius, 0);
  detect(frame);

  std::vector<vx::tracking::track> tracks;
  std::vector<vx::position> truth(fingers);
  for (int i = 1; i <= frames; ++i) {
    for (int finger = 0; finger < fingers; ++finger) {
      const double angle = finger + (finger % 2 == 0 ? 0.05 : -0.04) * i, orbit = 120 + 18 * finger;
      truth[finger] = {static_cast<float>(320 + orbit * std::cos(angle)),
                       static_cast<float>(240 + orbit * std::sin(angle))};
    }
    frame = vx::synthetic::touch_table(table, truth, radius, i);
    tracks = follow(detect(frame), i / 30.0);
  }
  vx::io::write_png(folder / "tracks.png", vx::io::overlay(frame, tracks));
  std::cout << "tracks  " << milliseconds_of([&] { detect(frame); }) << " ms for " << table
            << ", host to host\n"
            << "ids     " << (tracks.empty() ? 0 : tracks.back().id) << " given to " << fingers
            << " fingers in " << frames << " frames\n";
}

void run_demo(const demo_options& options) {
  vx::parallel::device_group group(options.device.chosen());
  const std::filesystem::path folder = options.folder;
  make_folder(folder);
  for (std::size_t worker = 0; worker < group.size(); ++worker)
    std::cout << "device  " << group.device(worker).name << std::endl;
  std::cout << std::fixed << std::setprecision(2);
  show_stereo(group, folder);
  group
      .submit(0,
              [&](const vx::context& ctx) {
                show_flow(ctx, folder);
                show_tracking(ctx, folder);
              })
      .get();
  std::cout << "wrote   the frames, the results and the truth to " << folder.string() << '\n';
}

} // namespace

void add_demo(CLI::App& program) {
  const auto options = std::make_shared<demo_options>();
  CLI::App& command = *program.add_subcommand(
      "demo", "Render scenes, find their depth, motion and touches, and write pictures");
  command.add_option("-o,--output", options->folder, "The folder to write")->capture_default_str();
  options->device.add_to(command);
  command.callback([options] { run_demo(*options); });
}

} // namespace vclx

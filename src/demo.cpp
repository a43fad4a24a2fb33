#include "commands.hpp"
#include "devices.hpp"
#include "frames.hpp"

#include <viennacl_ext/io.hpp>
#include <viennacl_ext/parallel/split_matcher.hpp>
#include <viennacl_ext/stereo/score.hpp>
#include <viennacl_ext/synthetic.hpp>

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

void run_demo(const demo_options& options) {
  vx::parallel::device_group group(options.device.chosen());
  const std::filesystem::path folder = options.folder;
  make_folder(folder);
  for (std::size_t worker = 0; worker < group.size(); ++worker)
    std::cout << "device  " << group.device(worker).name << std::endl;

  vx::stereo::sgm::params prm;
  prm.fill = true;
  const vx::extent size{1242, 375};
  const auto scene = vx::synthetic::street_pair(size, prm.disparities);
  vx::parallel::split_matcher<vx::stereo::sgm> match(group, prm);
  vx::host_image<float> disparity(size);
  match(scene.left, scene.right, disparity); // compiles and allocates

  const int runs = 5;
  const auto start = std::chrono::steady_clock::now();
  for (int run = 0; run < runs; ++run)
    match(scene.left, scene.right, disparity);
  const std::chrono::duration<double, std::milli> spent = std::chrono::steady_clock::now() - start;

  const auto nearest = static_cast<float>(prm.disparities) * 0.75F;
  vx::io::write_png(folder / "left.png", scene.left);
  vx::io::write_png(folder / "right.png", scene.right);
  vx::io::write_png(folder / "disparity.png", vx::io::colourise(disparity, 0, nearest));
  vx::io::write_png(folder / "truth.png", vx::io::colourise(scene.truth, 0, nearest));
  vx::io::write_disparity(folder / "disparity.pfm", disparity);
  vx::io::write_disparity(folder / "truth.pfm", scene.truth);

  const vx::stereo::scores found = vx::stereo::score(disparity, scene.truth);
  std::cout << std::fixed << std::setprecision(2) << "time    " << spent.count() / runs
            << " ms for " << size << " with " << prm.disparities << " disparities, host to host\n"
            << "error   " << found.mean_error << " px on average; " << found.d1
            << "% of pixels wrong (D1)\n"
            << "wrote   the pair, the disparity and the truth to " << folder.string() << '\n';
}

} // namespace

void add_demo(CLI::App& program) {
  const auto options = std::make_shared<demo_options>();
  CLI::App& command =
      *program.add_subcommand("demo", "Render a scene, match it and write pictures");
  command.add_option("-o,--output", options->folder, "The folder to write")->capture_default_str();
  options->device.add_to(command);
  command.callback([options] { run_demo(*options); });
}

} // namespace vclx

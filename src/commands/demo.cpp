#include "commands/commands.hpp"
#include "options/output_options.hpp"
#include "run/console.hpp"
#include "run/job.hpp"

#include <viennacl_ext/flow/estimator.hpp>
#include <viennacl_ext/flow/score.hpp>
#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/flow.hpp>
#include <viennacl_ext/io/overlay.hpp>
#include <viennacl_ext/parallel/split_over.hpp>
#include <viennacl_ext/stereo/pipeline.hpp>
#include <viennacl_ext/stereo/score.hpp>
#include <viennacl_ext/synthetic.hpp>
#include <viennacl_ext/tracking/detector.hpp>
#include <viennacl_ext/tracking/tracker.hpp>

#include <chrono>
#include <iomanip>

namespace vclx {

namespace {

/// What writes each of the demo's files, by name.
using demo_files = std::map<std::string, std::function<void(vx::io::output_file&)>>;

constexpr std::array demo_file_names{"left.png",      "right.png", "disparity.png", "truth.png",
                                     "disparity.pfm", "truth.pfm", "next.png",      "flow.png",
                                     "true-flow.png", "flow.flo",  "true-flow.flo", "tracks.png"};

template <typename Image>
auto as_png(Image pixels) {
  return [pixels = std::move(pixels)](vx::io::output_file& file) { write_png(file, pixels); };
}

template <typename... Parts>
void say_figures(const Parts&... parts) {
  say(concat(std::fixed, std::setprecision(2), parts...));
}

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

constexpr vx::extent street_size{1242, 375};

void show_stereo(const vx::context& ctx, vx::parallel::device_group* split, demo_files& files) {
  vx::stereo::pipeline::params prm;
  prm.matching().fill = true;
  prm.check = false;
  const int disparities = prm.matching().disparities;
  const auto scene = vx::synthetic::street_pair(street_size, disparities);
  vx::stereo::pipeline match(ctx, prm,
                             split != nullptr ? vx::parallel::split_over(*split) : nullptr);
  vx::stereo::pipeline::host_result matched;
  const double spent = milliseconds_of([&] { match(scene.left, scene.right, matched); });

  const auto nearest = static_cast<float>(disparities) * 0.75F;
  files["left.png"] = as_png(scene.left);
  files["right.png"] = as_png(scene.right);
  files["disparity.png"] = as_png(vx::io::colourise(matched.disparity, 0, nearest));
  files["truth.png"] = as_png(vx::io::colourise(scene.truth, 0, nearest));
  for (const auto& [name, disparity] :
       {std::pair("disparity.pfm", matched.disparity), {"truth.pfm", scene.truth}})
    files[name] = [kept = disparity.view()](vx::io::output_file& file) {
      write_disparity(file, kept);
    };

  const vx::stereo::scores found = vx::stereo::score(matched.disparity, scene.truth);
  say_figures("stereo  ", spent, " ms for ", street_size, " with ", disparities,
              " disparities, host to host");
  say_figures("error   ", found.mean_error, " px on average; ", found.d1, "% of pixels wrong (D1)");
}

void show_flow(const vx::context& ctx, demo_files& files) {
  const auto scene = vx::synthetic::street_drive(street_size);
  vx::flow::estimator estimate(ctx);
  vx::flow::result result;
  vx::host_image<vx::flow_vector> vectors(street_size);
  const double spent = milliseconds_of([&] {
    estimate(scene.first, scene.second, result);
    result.forward.download(vectors);
  });

  const double longest = vx::io::usual_longest(scene.truth);
  files["next.png"] = as_png(scene.second);
  files["flow.png"] = as_png(vx::io::colourise(vectors, longest));
  files["true-flow.png"] = as_png(vx::io::colourise(scene.truth, longest));
  for (const auto& [name, flow] : {std::pair("flow.flo", vectors), {"true-flow.flo", scene.truth}})
    files[name] = [kept = flow.view()](vx::io::output_file& file) { write_flow(file, kept); };

  const vx::flow::scores found = vx::flow::score(vectors, scene.truth);
  say_figures("flow    ", spent, " ms for ", street_size, ", host to host");
  say_figures("error   ", found.epe, " px on average; ", found.fl, "% of pixels wrong (Fl)");
}

/// Five fingers that circle at different speeds, so that they pass one another.
void show_tracking(const vx::context& ctx, demo_files& files) {
  const vx::extent table{640, 480};
  const int fingers = 5, frames = 45;
  const double radius = 10;
  vx::tracking::detector_params prm(vx::tracking::preset::touch, table);
  prm.blobs.outlines = true;
  vx::tracking::detector detect(ctx, prm);
  vx::tracking::tracker follow{vx::tracking::tracker_params(table)};
  vx::host_image<std::uint8_t> pixels = vx::synthetic::touch_table(table, {}, radius, 0);
  detect(pixels);

  std::vector<vx::tracking::track> tracks;
  std::vector<vx::position> truth(fingers);
  for (int i = 1; i <= frames; ++i) {
    for (int finger = 0; finger < fingers; ++finger) {
      const double angle = finger + (finger % 2 == 0 ? 0.05 : -0.04) * i, orbit = 120 + 18 * finger;
      truth[finger] = {static_cast<float>(320 + orbit * std::cos(angle)),
                       static_cast<float>(240 + orbit * std::sin(angle))};
    }
    pixels = vx::synthetic::touch_table(table, truth, radius, i);
    tracks = follow(detect(pixels), i / 30.0);
  }
  files["tracks.png"] = as_png(vx::io::overlay(pixels, tracks));
  say_figures("tracks  ", milliseconds_of([&] { detect(pixels); }), " ms for ", table,
              ", host to host");
  say_figures("ids     ", tracks.empty() ? 0 : tracks.back().id, " given to ", fingers,
              " fingers in ", frames, " frames");
}

/// The whole demo is one frame, without inputs.
frame_result show_all(const vx::context& ctx, vx::parallel::device_group* split) {
  for (std::size_t worker = 0; worker < (split != nullptr ? split->size() : 1); ++worker)
    say("device  " + (split != nullptr ? split->device(worker) : ctx.device()).name);
  demo_files files;
  show_stereo(ctx, split, files);
  show_flow(ctx, files);
  show_tracking(ctx, files);
  return {[files](vx::io::output_file& file, std::size_t which) {
    files.at(demo_file_names[which])(file);
  }};
}

struct demo_command {
  std::string folder = "demo-output";
  rerun_options rerun;
  device_option devices;

  void add_options(const command& parser) {
    parser.add_path("-o,--output", folder, "The folder to write; demo-output if not given");
    rerun.add_to(parser, false);
    devices.add_to(parser);
  }

  void run(const command& parser) const {
    std::vector<output> outputs;
    outputs.reserve(demo_file_names.size());
    for (const char* name : demo_file_names)
      outputs.push_back(files_in("-o,--output", folder, name, frame_part::none, ""));
    job work{rerun.plan(parser, outputs), devices,
             [](const vx::context& ctx, vx::parallel::device_group* split) {
               return [ctx, split](const frame&, vx::parallel::frame_transfer&) {
                 return show_all(ctx, split);
               };
             }};
    work.splits_frame = true;
    run_job(*open_source({}), work);
    say("wrote   the frames, the results and the truth to " + folder);
  }
};

} // namespace

void add_demo(const command& program) {
  add_command<demo_command>(
      program, "demo", "Render scenes, find their depth, motion and touches, and write pictures");
}

} // namespace vclx

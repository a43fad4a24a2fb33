#include "batch.hpp"
#include "commands.hpp"
#include "devices.hpp"
#include "flow_input.hpp"

#include <viennacl_ext/io/flow.hpp>

#include <regex>

namespace vclx {

namespace {

namespace vx = viennacl_ext;
using vx::flow::preset;

enum output_index { forward, backward, picture, cost, occlusion };

output_options flow_outputs() {
  const std::vector<std::string> vectors{".flo", ".png"}, png{".png"};
  return output_options(
      {{"-o,--output", "The flow: .flo, or .png in KITTI's encoding", vectors},
       {"--backward", "The flow from the second frame to the first, likewise", vectors},
       {"--picture", "The flow on the colour wheel, as a .png", png},
       {"--cost", "A .png that is brighter where the flow is less sure", png},
       {"--occlusion", "A .png that is 255 where the second frame does not show a point", png}});
}

std::map<std::string, preset> presets() {
  return {{"fast", preset::fast}, {"medium", preset::medium}, {"slow", preset::slow}};
}

struct flow_options {
  std::string first, second;
  output_options outputs = flow_outputs();
  std::string preset = "medium";
  int grid = 1;
  vx::extent reach;
  bool temporal_hints = false;
  double picture_scale = 0;
  device_option devices;

  vx::flow::params params() const {
    return {presets().at(preset),
            grid,
            outputs.has(backward),
            outputs.has(cost),
            outputs.has(occlusion),
            temporal_hints,
            reach};
  }
};

vx::extent reach_of(const std::string& text) {
  std::smatch parts;
  if (std::regex_match(text, parts, std::regex("([0-9]{1,5})(?:x([0-9]{1,5}))?"))) {
    const vx::extent reach{std::stoi(parts[1]), std::stoi(parts[parts[2].matched ? 2 : 1])};
    if (reach != vx::extent{} && std::max(reach.width, reach.height) <= vx::flow::max_frame_side)
      return reach;
  }
  throw CLI::ValidationError("--reach",
                             vx::detail::concat("give up to ", vx::flow::max_frame_side,
                                                " pixels, such as 300 or 400x100, not ", text));
}

void deliver(const frame_files& pair, const flow_outcome& found, double picture_scale) {
  write_outputs(pair, [&](vx::io::output_file& file, std::size_t which) {
    if (which == forward || which == backward)
      write_flow(file, which == forward ? found.forward : found.backward);
    else if (which == picture)
      write_png(file, picture_scale > 0 ? vx::io::colourise(found.forward, picture_scale)
                                        : vx::io::colourise(found.forward));
    else
      write_png(file, which == cost ? found.cost : found.occlusion);
  });
}

void run_flow(const flow_options& options) {
  const ranks processes;
  const bool many = options.second.empty() || are_sequences(options.first, options.second);
  const auto devices = options.devices.chosen(many ? processes.on_this_machine() : ranks::place());
  if (options.temporal_hints &&
      (!options.second.empty() || devices.size() > 1 || processes.among_all().count > 1))
    throw CLI::ValidationError("--temporal-hints", "it needs one sequence or video, on one device");
  flow_input input(options.first, options.second);
  std::vector<frame_files> pairs = input.pairs();
  options.outputs.name(pairs, many);
  const auto write = [&](const frame_files& pair, const flow_outcome& found) {
    deliver(pair, found, options.picture_scale);
  };

  if (many) {
    vx::parallel::device_group group(devices);
    batch(std::move(pairs), processes.among_all(), options.outputs.resumes())
        .run<flow_job>(
            group, options.params(),
            [&](const frame_files& pair) { return input.start_reading(pair); }, write);
  } else if (is_due(pairs[0], processes.among_all(), options.outputs.resumes())) {
    require_writable(pairs[0]);
    const flow_pair frames = input.start_reading(pairs[0])();
    write(pairs[0], flow_job(vx::context(devices.front()), options.params())(frames));
  }
}

} // namespace

void add_flow(CLI::App& program) {
  const auto options = std::make_shared<flow_options>();
  CLI::App& command =
      *program.add_subcommand("flow", "Find how each pixel moves from frame to frame");
  add_path(command, "FIRST", options->first,
           "An image, a folder, a pattern such as in/%06d.png, or a video")
      ->required();
  add_path(command, "SECOND", options->second,
           "The same but no video; without it, each frame's next");
  options->outputs.add_to(command);
  command.add_option("--preset", options->preset, "Speed or accuracy")
      ->check(CLI::IsMember(presets()))
      ->capture_default_str();
  command
      .add_option("--grid", options->grid, "The side of the square of pixels that gets one vector")
      ->check(CLI::IsMember({"1", "2", "4"}))
      ->capture_default_str();
  command
      .add_option_function<std::string>(
          "--reach", [&reach = options->reach](const std::string& text) { reach = reach_of(text); },
          "The largest motion to search for; by the frames' size if not given")
      ->type_name("X[xY]");
  command.add_flag("--temporal-hints", options->temporal_hints,
                   "Try each pair's motion in the next");
  add_positive(command, "--picture-scale", options->picture_scale,
               "The length that gets full colour; by each flow if not given")
      ->needs("--picture");
  options->devices.add_to(command);
  command.callback([options] { run_flow(*options); });
}

} // namespace vclx

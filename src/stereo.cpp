#include "batch.hpp"
#include "commands.hpp"
#include "devices.hpp"
#include "stereo_job.hpp"

#include <viennacl_ext/io.hpp>

namespace vclx {

namespace {

namespace vx = viennacl_ext;

enum input_index { left, right, left_mask, right_mask, input_count };
enum output_index { disparity, right_view, picture, confidence, filled };

output_options stereo_outputs() {
  const std::vector<std::string> values{".pfm", ".png", ".tif", ".tiff"}, png{".png"};
  return output_options(
      {{"-o,--output", "The disparity: .pfm, .tif, or .png in KITTI's encoding", values},
       {"--right-view", "The right image's disparity, likewise", values},
       {"--picture", "The disparity in colour, as a .png", png},
       {"--confidence", "A .png, from 0 (not matched) to 255", png},
       {"--filled", "A .png that is 255 where --fill gave the value", png}});
}

struct stereo_options {
  std::vector<std::string> inputs = std::vector<std::string>(input_count);
  output_options outputs = stereo_outputs();
  bool smooth = false;
  matching_options matching;
  device_option devices;
};

stereo_pair read_pair(const frame_files& frame) {
  const auto mask = [&](input_index which) {
    return frame.inputs[which].empty() ? vx::host_image<std::uint8_t>()
                                       : vx::io::read_mask(frame.inputs[which]);
  };
  return {vx::io::read_grey(frame.inputs[left]), vx::io::read_grey(frame.inputs[right]),
          mask(left_mask), mask(right_mask)};
}

void write_image(vx::io::output_file& file, std::size_t which,
                 const vx::stereo::host_result& from) {
  if (which == disparity || which == right_view)
    write_disparity(file, which == disparity ? from.disparity : from.right_disparity);
  else if (which == picture)
    write_png(file, vx::io::colourise(from.disparity));
  else
    write_png(file, which == confidence ? from.confidence : from.filled);
}

/// `label` starts each message.
void deliver(const frame_files& frame, const stereo_outcome& outcome, const std::string& label) {
  if (!outcome.estimated_range.empty())
    say(label + "estimated range: " + outcome.estimated_range);
  const std::vector<std::string>& warnings = outcome.warnings;
  try {
    write_outputs(frame, [&](vx::io::output_file& file, std::size_t which) {
      write_image(file, which, outcome.result);
    });
  } catch (const vx::io::file_error& failure) {
    // A swapped pair is the usual reason for values that a file cannot hold.
    throw vx::error(failure.what() + (warnings.empty() ? "" : " (" + warnings.front() + ')'));
  }
  for (const std::string& warning : warnings)
    complain(vx::detail::concat("warning: ", label, warning));
}

void run_stereo(const stereo_options& options) {
  const ranks processes;
  const matching_options& matching = options.matching;
  const stereo_task task{matching.chosen(), matching.has_disparities(),
                         matching.has_min_disparity(), options.smooth};
  const bool many = are_sequences(options.inputs[left], options.inputs[right]);
  std::vector<frame_files> frames = frames_of(options.inputs);
  options.outputs.name(frames, many);
  vx::parallel::device_group group(
      options.devices.chosen(many ? processes.on_this_machine() : ranks::place()));

  if (many) {
    batch(std::move(frames), processes.among_all(), options.outputs.resumes())
        .run<stereo_job>(
            group, task, [](const frame_files& frame) { return [&] { return read_pair(frame); }; },
            [](const frame_files& frame, const stereo_outcome& outcome) {
              deliver(frame, outcome, frame.lead.path.string() + ": ");
            });
  } else if (options.outputs.is_due(frames[0], processes.among_all())) {
    require_writable(frames[0]);
    deliver(frames[0], match_split(group, task, read_pair(frames[0])), "");
  }
}

} // namespace

void add_stereo(CLI::App& program) {
  const auto options = std::make_shared<stereo_options>();
  CLI::App& command = *program.add_subcommand("stereo", "Find the disparity of rectified pairs");
  std::vector<std::string>& inputs = options->inputs;
  add_path(command, "LEFT", inputs[left], "An image, a folder, or a pattern such as left/%06d.png")
      ->required();
  add_path(command, "RIGHT", inputs[right], "The same")->required();
  options->outputs.add_to(command);
  add_path(command, "--left-mask", inputs[left_mask],
           "An image that is black where nothing may match");
  add_path(command, "--right-mask", inputs[right_mask], "The same for the right image");
  command.add_flag("--smooth", options->smooth, "Fill, then smooth within the surfaces");
  options->devices.add_to(command);
  options->matching.add_to(command);
  command.callback([options] { run_stereo(*options); });
}

} // namespace vclx

#include "batch.hpp"
#include "commands.hpp"
#include "devices.hpp"
#include "stereo_job.hpp"

#include <viennacl_ext/core/detail/arithmetic.hpp>
#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/ply.hpp>

namespace vclx {

namespace {

namespace vx = viennacl_ext;

enum input_index { left, right, left_mask, right_mask, input_count };
enum output_index { disparity, right_view, picture, confidence, filled, depth, cloud };

output_options stereo_outputs() {
  const std::vector<std::string> values{".pfm", ".png", ".tif", ".tiff"}, png{".png"};
  return output_options(
      {{"-o,--output", "The disparity: .pfm, .tif, or .png in KITTI's encoding", values},
       {"--right-view", "The right image's disparity, likewise", values},
       {"--picture", "The disparity in colour, as a .png", png},
       {"--confidence", "A .png, from 0 (not matched) to 255", png},
       {"--filled", "A .png that is 255 where --fill gave the value", png},
       {"--depth", "Metres along the left camera's axis, in the disparity's formats", values},
       {"--cloud", "The coloured points in metres, as a binary .ply", {".ply"}}});
}

struct stereo_options {
  std::vector<std::string> inputs = std::vector<std::string>(input_count);
  output_options outputs = stereo_outputs();
  bool smooth = false;
  double max_depth = INFINITY;
  calibration_options calibration;
  matching_options matching;
  device_option devices;
};

/// 16-bit samples lose as many low bits as the brightest needs.
vx::host_image<vx::rgb> colours_of(const std::filesystem::path& path) {
  return std::visit(
      [](const auto& pixels) {
        using traits =
            vx::detail::pixel_traits<typename std::decay_t<decltype(pixels)>::value_type>;
        const auto* sample = reinterpret_cast<const typename traits::sample*>(pixels.data());
        const int brightest =
            *std::max_element(sample, sample + pixels.size().pixels() * traits::channels);
        const int shift = std::max(vx::detail::log2_of(brightest) - 7, 0);
        const auto channel = [&](int c) {
          return static_cast<std::uint8_t>(sample[c % traits::channels] >> shift);
        };
        vx::host_image<vx::rgb> colours(pixels.size());
        for (vx::rgb& colour : colours) {
          colour = {channel(0), channel(1), channel(2)};
          sample += traits::channels;
        }
        return colours;
      },
      vx::io::read_image(path));
}

stereo_pair read_pair(const frame_files& frame, const std::optional<rig_calibration>& calibration) {
  const auto mask = [&](input_index which) {
    return frame.inputs[which].empty() ? vx::host_image<std::uint8_t>()
                                       : vx::io::read_mask(frame.inputs[which]);
  };
  stereo_pair pair{vx::io::read_grey(frame.inputs[left]), vx::io::read_grey(frame.inputs[right]),
                   mask(left_mask), mask(right_mask)};
  if (!calibration)
    return pair;
  const sized_calibration& rig = pair.rig.emplace(calibration->for_pair(pair.left, pair.right));
  if (rig.is_swapped()) {
    std::swap(pair.left, pair.right);
    std::swap(pair.left_mask, pair.right_mask);
  }
  if (!frame.outputs[cloud].empty())
    pair.left_colours = colours_of(frame.inputs[rig.is_swapped() ? right : left]);
  return pair;
}

void write_depth_file(vx::io::output_file& file, const vx::host_image<float>& metres) {
  const bool too_far = std::any_of(metres.begin(), metres.end(), [](float z) { return z >= 256; });
  if (too_far && vx::io::disparity_format_of(file.path()) == vx::io::disparity_format::kitti_png)
    throw vx::io::file_error(
        file.path(),
        "KITTI's PNG holds depths below 256 m; give --max-depth 255, or write a .pfm or .tif");
  write_depth(file, metres);
}

void write_output(vx::io::output_file& file, std::size_t which, const stereo_outcome& outcome) {
  const vx::stereo::host_result& from = outcome.result;
  if (which == depth)
    write_depth_file(file, outcome.metric.depth);
  else if (which == cloud)
    write_ply(file, outcome.metric.cloud);
  else if (which == disparity || which == right_view)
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
      write_output(file, which, outcome);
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
  const stereo_task task{
      matching.chosen(),
      matching.has_disparities(),
      matching.has_min_disparity(),
      options.smooth,
      {options.outputs.has(depth), options.outputs.has(cloud), options.max_depth}};
  if (std::isfinite(options.max_depth) && !task.wanted.depth && !task.wanted.cloud)
    throw CLI::ValidationError("--max-depth", "it needs --depth or --cloud");
  std::optional<rig_calibration> calibration;
  if (options.calibration.is_given())
    calibration = options.calibration.read();
  const bool many = are_sequences(options.inputs[left], options.inputs[right]);
  std::vector<frame_files> frames = frames_of(options.inputs);
  if (calibration && many)
    calibration->require_fit(frames[0].lead.path);
  options.outputs.name(frames, many, options.calibration.files());
  vx::parallel::device_group group(
      options.devices.chosen(many ? processes.on_this_machine() : ranks::place()));

  if (many) {
    batch(std::move(frames), processes.among_all(), options.outputs.resumes())
        .run<stereo_job>(
            group, task,
            [&](const frame_files& frame) { return [&] { return read_pair(frame, calibration); }; },
            [](const frame_files& frame, const stereo_outcome& outcome) {
              deliver(frame, outcome, frame.lead.path.string() + ": ");
            });
  } else if (is_due(frames[0], processes.among_all(), options.outputs.resumes())) {
    require_writable(frames[0]);
    deliver(frames[0], match_split(group, task, read_pair(frames[0], calibration)), "");
  }
}

} // namespace

void add_stereo(CLI::App& program) {
  const auto options = std::make_shared<stereo_options>();
  CLI::App& command = *program.add_subcommand(
      "stereo", "Find the disparity of pairs, and with a calibration their depth");
  std::vector<std::string>& inputs = options->inputs;
  add_path(command, "LEFT", inputs[left], "An image, a folder, or a pattern such as left/%06d.png")
      ->required();
  add_path(command, "RIGHT", inputs[right], "The same")->required();
  options->outputs.add_to(command);
  add_path(command, "--left-mask", inputs[left_mask],
           "An image that is black where nothing may match");
  add_path(command, "--right-mask", inputs[right_mask], "The same for the right image");
  command.add_flag("--smooth", options->smooth, "Fill, then smooth within the surfaces");
  CLI::Option* calibration = options->calibration.add_to(command);
  add_positive(command, "--max-depth", options->max_depth,
               "Leave farther points out of --depth and --cloud")
      ->type_name("METRES");
  for (const char* metric : {"--depth", "--cloud"})
    command.get_option(metric)->needs(calibration);
  options->devices.add_to(command);
  options->matching.add_to(command);
  command.callback([options] { run_stereo(*options); });
}

} // namespace vclx

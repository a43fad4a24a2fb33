#include "batch.hpp"
#include "commands.hpp"
#include "devices.hpp"
#include "rig_stage.hpp"

#include <viennacl_ext/io/images.hpp>

namespace vclx {

namespace {

namespace vx = viennacl_ext;
namespace fs = std::filesystem;

enum output_index { left, right, left_mask, right_mask, rectified_rig };

struct rectify_options {
  std::vector<std::string> inputs = std::vector<std::string>(2);
  std::string folder;
  bool resume = false;
  calibration_options calibration;
  device_option devices;
};

/// Raw or rectified; left and then right.
struct image_pair {
  std::array<vx::any_image, 2> images;
  sized_calibration rig;
  bool wants_masks;
  std::array<vx::host_image<std::uint8_t>, 2> masks{};
};

image_pair read_pair(const frame_files& frame, const rig_calibration& calibration) {
  std::array images{vx::io::read_image(frame.inputs[0]), vx::io::read_image(frame.inputs[1])};
  sized_calibration rig = calibration.for_pair(images[0], images[1]);
  if (rig.is_swapped())
    std::swap(images[0], images[1]);
  return {std::move(images), std::move(rig), frame.outputs.size() > left_mask};
}

class rectify_job {
public:
  struct task {};

  rectify_job(vx::context ctx, task /*none*/) : stage_(std::move(ctx)) {}

  image_pair operator()(image_pair pair) {
    for (const side which : {side::left, side::right}) {
      const auto index = static_cast<std::size_t>(which);
      pair.images[index] = stage_.rectified(pair.rig, which, pair.images[index]);
      if (pair.wants_masks)
        pair.masks[index] = stage_.mask(pair.rig, which);
    }
    return pair;
  }

private:
  rig_stage stage_;
};

void deliver(const frame_files& frame, const image_pair& pair) {
  write_outputs(frame, [&](vx::io::output_file& file, std::size_t which) {
    if (which == rectified_rig)
      pair.rig.write(file);
    else if (which >= left_mask)
      write_png(file, pair.masks[which - left_mask]);
    else
      std::visit([&](const auto& pixels) { write_png(file, pixels); }, pair.images[which]);
  });
}

/// What all frames share is written with the first.
void name_outputs(std::vector<frame_files>& frames, const rectify_options& options, bool many) {
  const fs::path folder = options.folder;
  used_names used(frames, options.calibration.files());
  bool is_first = true;
  for (frame_files& frame : frames) {
    if (!frame.fault.empty())
      continue;
    for (const char* name : {"left", "right"})
      frame.outputs.push_back((many ? folder / name / frame.lead.path.stem() : folder / name) +=
                              ".png");
    if (std::exchange(is_first, false))
      for (const char* name : {"left-mask.png", "right-mask.png", "rectified-calib.txt"})
        frame.outputs.push_back(folder / name);
    for (const fs::path& name : frame.outputs)
      used.claim("-o,--output", name);
  }
}

void run_rectify(const rectify_options& options) {
  const ranks processes;
  const rig_calibration calibration = options.calibration.read();
  const bool many = are_sequences(options.inputs[0], options.inputs[1]);
  std::vector<frame_files> frames = frames_of(options.inputs);
  name_outputs(frames, options, many);
  const auto devices = options.devices.chosen(many ? processes.on_this_machine() : ranks::place());

  if (many) {
    make_output_folders(frames);
    vx::parallel::device_group group(devices);
    batch(std::move(frames), processes.among_all(), options.resume)
        .run<rectify_job>(
            group, rectify_job::task(),
            [&](const frame_files& frame) { return [&] { return read_pair(frame, calibration); }; },
            deliver);
  } else if (is_due(frames[0], processes.among_all(), options.resume)) {
    const image_pair done =
        rectify_job(vx::context(devices.front()), {})(read_pair(frames[0], calibration));
    make_output_folders(frames);
    deliver(frames[0], done);
  }
}

} // namespace

void add_rectify(CLI::App& program) {
  const auto options = std::make_shared<rectify_options>();
  CLI::App& command =
      *program.add_subcommand("rectify", "Undistort raw pairs, and make their rows agree");
  add_path(command, "LEFT", options->inputs[0],
           "The first camera's image, folder, or pattern such as left/%06d.png")
      ->required();
  add_path(command, "RIGHT", options->inputs[1], "The second camera's")->required();
  add_path(command, "-o,--output", options->folder,
           "The folder for the images, their masks and their calibration")
      ->required();
  add_resume(command, options->resume);
  options->calibration.add_to(command)->required();
  options->devices.add_to(command);
  command.callback([options] { run_rectify(*options); });
}

} // namespace vclx

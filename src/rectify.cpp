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

image_pair read_pair(const frame_files& frame, const rig_calibration& calibration,
                     bool wants_masks) {
  std::array images{vx::io::read_image(frame.inputs[0]), vx::io::read_image(frame.inputs[1])};
  sized_calibration rig = calibration.for_pair(images[0], images[1]);
  if (rig.is_swapped())
    std::swap(images[0], images[1]);
  return {std::move(images), std::move(rig), wants_masks};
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

/// What all frames share is written with the first that succeeds.
class rectified_files {
public:
  rectified_files(std::vector<frame_files>& frames, const rectify_options& options, bool many) {
    const fs::path folder = options.folder;
    used_names used(frames, options.calibration.files());
    for (const char* name : {"left-mask.png", "right-mask.png", "rectified-calib.txt"})
      used.claim("-o,--output", shared_.emplace_back(folder / name));
    for (frame_files& frame : frames)
      for (const char* side : {"left", "right"})
        if (frame.fault.empty())
          used.claim("-o,--output",
                     frame.outputs.emplace_back((many ? folder / side / frame.lead.path.stem()
                                                      : folder / side) += ".png"));
  }

  bool wants_masks() const { return !has_shared_; }

  void write(frame_files frame, const image_pair& pair) {
    if (!has_shared_)
      frame.outputs.insert(frame.outputs.end(), shared_.begin(), shared_.end());
    write_outputs(frame, [&](vx::io::output_file& file, std::size_t which) {
      if (which == rectified_rig)
        pair.rig.write(file);
      else if (which >= left_mask)
        write_png(file, pair.masks[which - left_mask]);
      else
        std::visit([&](const auto& pixels) { write_png(file, pixels); }, pair.images[which]);
    });
    has_shared_ = true;
  }

private:
  std::vector<fs::path> shared_;
  std::atomic<bool> has_shared_{false};
};

void run_rectify(const rectify_options& options) {
  const ranks processes;
  const rig_calibration calibration = options.calibration.read();
  const bool many = are_sequences(options.inputs[0], options.inputs[1]);
  std::vector<frame_files> frames = frames_of(options.inputs);
  rectified_files files(frames, options, many);
  const auto read = [&](const frame_files& frame) {
    return read_pair(frame, calibration, files.wants_masks());
  };
  const auto devices = options.devices.chosen(many ? processes.on_this_machine() : ranks::place());

  if (many) {
    calibration.require_fit(frames[0].lead.path);
    make_output_folders(frames);
    vx::parallel::device_group group(devices);
    batch(std::move(frames), processes.among_all(), options.resume)
        .run<rectify_job>(
            group, rectify_job::task(),
            [&](const frame_files& frame) { return [&] { return read(frame); }; },
            [&](const frame_files& frame, const image_pair& done) { files.write(frame, done); });
  } else if (is_due(frames[0], processes.among_all(), options.resume)) {
    const image_pair done = rectify_job(vx::context(devices.front()), {})(read(frames[0]));
    make_output_folders(frames);
    files.write(frames[0], done);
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

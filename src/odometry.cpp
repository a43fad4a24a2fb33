#include "calibration.hpp"
#include "commands.hpp"
#include "console.hpp"
#include "devices.hpp"
#include "frames.hpp"

#include <viennacl_ext/geometry/odometry.hpp>
#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/io/images.hpp>
#include <viennacl_ext/io/poses.hpp>

#include <deque>
#include <future>

namespace vclx {

namespace {

namespace vx = viennacl_ext;
namespace fs = std::filesystem;
namespace geometry = vx::geometry;
using vx::detail::concat;

enum output_index { poses, covariances };

struct odometry_options {
  std::vector<std::string> inputs = std::vector<std::string>(2);
  std::array<std::string, 2> outputs;
  std::string moving_folder;
  std::string preset = "default";
  CLI::Option* disparities = nullptr;
  calibration_options calibration;
  device_option devices;

  geometry::odometry_params params() const {
    geometry::odometry_params prm;
    if (preset == "fast") {
      prm.stereo = vx::stereo::sgm_params(vx::stereo::preset::fast);
      prm.flow = {vx::flow::preset::fast, 4};
    }
    if (disparities->count() > 0)
      prm.stereo.disparities = whole_number(*disparities);
    try {
      validate(prm.stereo);
    } catch (const vx::argument_error& refusal) {
      throw CLI::ValidationError(refusal.what());
    }
    return prm;
  }
};

using raw_pair = std::array<vx::grey_image, 2>;

raw_pair read_pair(const frame_files& frame) {
  if (!frame.fault.empty())
    throw vx::error(frame.fault);
  return {vx::io::read_grey(frame.inputs[0]), vx::io::read_grey(frame.inputs[1])};
}

/// Takes a raw pair, and writes its mask of what moves if that has a name.
using follower = std::function<geometry::odometry_step(const raw_pair&, const fs::path&)>;

template <typename T>
follower follower_for(const vx::context& ctx, const sized_calibration& rig,
                      const geometry::odometry_params& prm) {
  struct stages {
    geometry::rectifier rectify;
    geometry::odometry<T> follow;
    geometry::rectified_pair<T> pair{};
    vx::image<std::uint8_t> moving{};
  };
  const auto own = std::make_shared<stages>(stages{{ctx, rig.how()}, {ctx, rig.rig(), prm}});
  return [own](const raw_pair& raw, const fs::path& mask_name) {
    const auto *first = std::get_if<vx::host_image<T>>(&raw[0]),
               *second = std::get_if<vx::host_image<T>>(&raw[1]);
    if (first == nullptr || second == nullptr)
      throw vx::error(concat("all images must have the ", 8 * sizeof(T), " bits of the first"));
    own->rectify(*first, *second, own->pair);
    geometry::odometry_step step = own->follow.next({own->pair.left, own->rectify.left_mask()},
                                                    {own->pair.right, own->rectify.right_mask()});
    if (step.pose && !mask_name.empty()) {
      own->follow.mark_moving(own->moving);
      vx::io::write_png(mask_name, own->moving.download());
    }
    return step;
  };
}

/// The steps of a sequence, and how many went wrong.
class journey {
public:
  journey(vx::context ctx, rig_calibration calibration, const odometry_options& options)
      : context_(std::move(ctx)), calibration_(std::move(calibration)), params_(options.params()),
        has_disparities_(options.disparities->count() > 0) {}

  /// A bad frame is named and gets no pose, but a calibration that does not fit ends the run.
  void add(const frame_files& frame, std::future<raw_pair> reading) {
    geometry::odometry_step& step = steps_.emplace_back();
    std::optional<raw_pair> raw;
    try {
      raw = reading.get();
    } catch (const vx::error& failure) {
      return note(frame, failure.what());
    }
    if (!follow_)
      start(*raw);
    try {
      step = follow_(*raw, frame.outputs.empty() ? fs::path() : frame.outputs.front());
    } catch (const vx::error& failure) {
      return note(frame, failure.what());
    }
    if (step.status == geometry::odometry_status::lost)
      note(frame, "lost: too little texture could be followed");
    else if (step.status == geometry::odometry_status::resumed)
      complain(frame.lead.path.string() + ": resumed; the poses from here on leave out the motion "
                                          "up to the frame before");
  }

  /// Writes the files unless no motion was found at all, and throws if any frame has no pose.
  void conclude(const frame_files& summary) const {
    const std::string lost = concat(failures_, " of ", steps_.size(), " frames have no pose");
    if (failures_ > 0 && std::none_of(steps_.begin(), steps_.end(),
                                      [](const auto& step) { return step.motion.has_value(); }))
      throw vx::error(lost + ", so nothing was written");
    write_outputs(summary, [&](vx::io::output_file& file, std::size_t which) {
      vx::io::trajectory path;
      for (const geometry::odometry_step& step : steps_)
        if (which == poses)
          path.push_back(step.pose);
        else
          file.write(covariance_line(step));
      write_poses(file, path);
    });
    if (failures_ > 0)
      throw vx::error(lost + "; their lines are nan");
  }

private:
  static std::string covariance_line(const geometry::odometry_step& step) {
    std::array<double, 36> values{};
    if (step.motion)
      std::copy_n(step.motion->covariance.data(), values.size(), values.begin());
    else if (!step.pose)
      values.fill(NAN);
    return vx::io::detail::joined(values) + '\n';
  }

  void start(const raw_pair& raw) {
    const sized_calibration rig = calibration_.for_pair(raw[0], raw[1]);
    params_.stereo.min_disparity =
        static_cast<int>(std::floor(std::clamp(-rig.rig().disparity_offset, -65535.0, 65535.0)));
    if (!has_disparities_)
      params_.stereo.disparities =
          std::clamp(vx::detail::round_up(rig.rig().size.width / 10, 16), 64, 256);
    follow_ = (raw[0].index() == 0 ? follower_for<std::uint8_t>
                                   : follower_for<std::uint16_t>)(context_, rig, params_);
  }

  void note(const frame_files& frame, const std::string& reason) {
    ++failures_;
    complain_about(frame.lead.path.string(), reason);
  }

  vx::context context_;
  rig_calibration calibration_;
  geometry::odometry_params params_;
  bool has_disparities_;
  follower follow_;
  std::vector<geometry::odometry_step> steps_;
  std::size_t failures_ = 0;
};

void run_odometry(const odometry_options& options) {
  const ranks processes;
  if (!processes.among_all().takes(0))
    return;
  journey path(vx::context(options.devices.chosen().front()), options.calibration.read(), options);
  if (!are_sequences(options.inputs[0], options.inputs[1]))
    throw vx::io::file_error(options.inputs[0], "it must be a folder or a pattern");
  std::vector<frame_files> frames = frames_of(options.inputs);
  // A frame whose left image is missing keeps its line, in its place.
  if (std::all_of(frames.begin(), frames.end(),
                  [](const frame_files& frame) { return frame.lead.is_numbered_by_name; }))
    std::stable_sort(frames.begin(), frames.end(), [](const frame_files& a, const frame_files& b) {
      return std::pair(a.lead.number.size(), a.lead.number) <
             std::pair(b.lead.number.size(), b.lead.number);
    });

  used_names used(frames, options.calibration.files());
  const frame_files summary{{}, {}, {options.outputs.begin(), options.outputs.end()}, {}};
  used.claim("-o,--output", summary.outputs[poses]);
  used.claim("--covariance", summary.outputs[covariances]);
  for (frame_files& frame : frames)
    if (!options.moving_folder.empty() && frame.fault.empty())
      used.claim("--moving", frame.outputs.emplace_back(
                                 (options.moving_folder / frame.lead.path.stem()) += ".png"));
  require_writable(summary);
  make_output_folders(frames);

  constexpr std::size_t frames_ahead = 4;
  std::deque<std::future<raw_pair>> reading;
  progress_bar progress(frames.size());
  for (std::size_t done = 0; done < frames.size(); ++done, reading.pop_front()) {
    while (reading.size() < std::min(frames_ahead, frames.size() - done))
      reading.push_back(std::async(std::launch::async, read_pair, frames[done + reading.size()]));
    path.add(frames[done], std::move(reading.front()));
    progress.step();
  }
  path.conclude(summary);
}

} // namespace

void add_odometry(CLI::App& program) {
  const auto options = std::make_shared<odometry_options>();
  CLI::App& command = *program.add_subcommand("odometry", "Find the path of a stereo rig");
  add_path(command, "LEFT_DIR", options->inputs[0],
           "The first camera's folder, or a pattern such as left/%06d.png")
      ->required();
  add_path(command, "RIGHT_DIR", options->inputs[1], "The second camera's")->required();
  add_path(command, "-o,--output", options->outputs[poses], "The poses, in KITTI's form")
      ->required();
  add_path(command, "--covariance", options->outputs[covariances],
           "A line for each frame, with the 6x6 covariance of its step");
  add_path(command, "--moving", options->moving_folder,
           "A folder for masks that are 255 where things move on their own");
  command.add_option("--preset", options->preset, "fast gives coarser masks")
      ->check(CLI::IsMember({"fast", "default"}))
      ->capture_default_str();
  options->disparities = command.add_option("--disparities")
                             ->description("How many to try, from that of infinity")
                             ->type_name("INT");
  options->calibration.add_to(command)->required();
  options->devices.add_to(command);
  command.callback([options] { run_odometry(*options); });
}

} // namespace vclx

#include "commands.hpp"
#include "devices.hpp"
#include "failure_count.hpp"
#include "frames.hpp"
#include "odometry_job.hpp"
#include "read_ahead.hpp"

#include <viennacl_ext/io/images.hpp>
#include <viennacl_ext/io/poses.hpp>

namespace vclx {

namespace {

namespace vx = viennacl_ext;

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
    as_usage([&] { validate(prm.stereo); });
    return prm;
  }
};

raw_pair read_pair(const frame_files& frame) {
  if (!frame.fault.empty())
    throw vx::error(frame.fault);
  raw_pair raw{vx::io::read_grey(frame.inputs[0]), vx::io::read_grey(frame.inputs[1])};
  vx::stereo::detail::check_pair(raw[0], raw[1]);
  return raw;
}

/// The steps of a sequence, and how many went wrong.
class journey {
public:
  journey(vx::context ctx, rig_calibration calibration, const odometry_options& options)
      : context_(std::move(ctx)), calibration_(std::move(calibration)), params_(options.params()),
        has_disparities_(options.disparities->count() > 0) {}

  /// A bad frame is named and gets no pose, but a calibration that does not fit ends the run.
  void add(const frame_files& frame, read_ahead<raw_pair>& reading) {
    const std::string name = frame.lead.path.string();
    geometry::odometry_step& step = steps_.emplace_back();
    raw_pair raw;
    if (!failures_.attempt(name, [&] { raw = reading.next(); }))
      return;
    if (!job_)
      start(raw, name);
    std::visit(
        [&](auto& job) {
          if (!failures_.attempt(name, [&] {
                require_first_depth(raw[0]);
                job.rectify(raw);
              }))
            return;
          for (const std::string& warning : job.look_over())
            complain(concat("warning: ", name, ": ", warning));
          failures_.attempt(name, [&] {
            step = job.follow();
            require_pose(step, name);
            if (!frame.outputs.empty())
              vx::io::write_png(frame.outputs.front(), job.moving());
          });
        },
        *job_);
  }

  /// Writes the files unless no motion was found at all, and throws if any frame has failed.
  void conclude(const frame_files& summary) const {
    if (std::none_of(steps_.begin(), steps_.end(),
                     [](const auto& step) { return step.motion.has_value(); }))
      failures_.require_none(steps_.size(), ", and no poses were written");
    write_outputs(summary, [&](vx::io::output_file& file, std::size_t which) {
      which == poses ? write_path(file) : write_covariances(file);
    });
    failures_.require_none(steps_.size(), "; those without a pose have lines of nan");
  }

private:
  static void require_pose(const geometry::odometry_step& step, const std::string& name) {
    if (!step.pose)
      throw vx::error(
          "lost: too little could be followed; it may lack texture, or be too far or too near");
    if (step.status == geometry::odometry_status::resumed)
      complain(name +
               ": resumed; the poses from here on leave out the motion up to the frame before");
  }

  void write_path(vx::io::output_file& file) const {
    vx::io::trajectory path;
    for (const geometry::odometry_step& step : steps_)
      path.push_back(step.pose);
    write_poses(file, path);
  }

  void write_covariances(vx::io::output_file& file) const {
    for (const geometry::odometry_step& step : steps_) {
      std::array<double, 36> values{};
      if (step.motion)
        std::copy_n(step.motion->covariance.data(), values.size(), values.begin());
      else if (!step.pose)
        values.fill(NAN);
      file.write(vx::io::detail::joined(values) + '\n');
    }
  }

  void require_first_depth(const vx::grey_image& pixels) const {
    if (pixels.index() != job_.value().index())
      throw vx::error(concat("it has ", 8 << pixels.index(), " bits, unlike ", first_name_));
  }

  sized_calibration rig_for(const raw_pair& raw) const try {
    return calibration_.for_pair(raw[0], raw[1]);
  } catch (const vx::error& refusal) {
    throw vx::io::file_error(first_name_, refusal.what());
  }

  void start(const raw_pair& raw, const std::string& name) {
    first_name_ = name;
    const sized_calibration rig = rig_for(raw);
    if (raw[0].index() == 0)
      job_.emplace(std::in_place_index<0>, context_, rig, params_, has_disparities_);
    else
      job_.emplace(std::in_place_index<1>, context_, rig, params_, has_disparities_);
  }

  vx::context context_;
  rig_calibration calibration_;
  geometry::odometry_params params_;
  bool has_disparities_;
  std::string first_name_;
  std::optional<std::variant<odometry_job<std::uint8_t>, odometry_job<std::uint16_t>>> job_;
  std::vector<geometry::odometry_step> steps_;
  failure_count failures_;
};

/// A frame whose left image is missing keeps its line, in its place.
void put_in_order(std::vector<frame_files>& frames) {
  if (!std::all_of(frames.begin(), frames.end(),
                   [](const frame_files& frame) { return frame.lead.is_numbered_by_name; }))
    return;
  const auto number = [](const frame_files& frame) {
    return std::strtold(frame.lead.number.c_str(), nullptr);
  };
  std::stable_sort(frames.begin(), frames.end(), [&](const frame_files& a, const frame_files& b) {
    return number(a) < number(b);
  });
  // Numbers that count frames, unlike times, mostly rise by 1.
  const long double skipped = number(frames.back()) - number(frames.front()) + 1 - frames.size();
  if (skipped > 0 && skipped < frames.size())
    complain(
        concat("warning: the frames' numbers skip ", skipped, ", for which there will be no line"));
}

void run_odometry(const odometry_options& options) {
  const ranks processes;
  if (!processes.among_all().takes(0))
    return;
  journey path(vx::context(options.devices.chosen().front()), options.calibration.read(), options);
  if (!are_sequences(options.inputs[0], options.inputs[1]))
    refuse_as_sequence(options.inputs[0]);
  std::vector<frame_files> frames = frames_of(options.inputs);
  put_in_order(frames);

  used_names used(frames, options.calibration.files());
  const frame_files summary{{}, {}, {options.outputs.begin(), options.outputs.end()}, {}};
  used.claim("-o,--output", summary.outputs[poses]);
  used.claim("--covariance", summary.outputs[covariances]);
  for (frame_files& frame : frames)
    if (!options.moving_folder.empty() && frame.fault.empty())
      used.claim("--moving", frame.outputs.emplace_back(
                                 (options.moving_folder / frame.lead.path.stem()) += ".png"));
  make_output_folders(frames);
  require_writable(summary);

  read_ahead<raw_pair> reading(frames.size(), [&](std::size_t i) { return read_pair(frames[i]); });
  progress_bar progress(frames.size());
  for (const frame_files& frame : frames) {
    path.add(frame, reading);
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
  options->disparities =
      add_parameter<int>(command, "disparities", "How many to try, from that of infinity");
  options->calibration.add_to(command)->required();
  options->devices.add_to(command);
  command.callback([options] { run_odometry(*options); });
}

} // namespace vclx

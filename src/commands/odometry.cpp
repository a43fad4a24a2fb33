#include "commands/commands.hpp"
#include "options/calibration_options.hpp"
#include "options/output_options.hpp"
#include "options/recording_options.hpp"
#include "run/console.hpp"
#include "run/job.hpp"

#include <viennacl_ext/geometry/depth_pipeline.hpp>
#include <viennacl_ext/io/images.hpp>
#include <viennacl_ext/io/poses.hpp>
#include <viennacl_ext/parallel/pipeline_stage.hpp>

namespace vclx {

namespace {

struct pose_style {
  bool is_tum = false, is_of_body = false;
};

class odometry_stage {
public:
  enum input_index { left, right, left_mask };
  enum output_index { poses, covariances, moving };

  odometry_stage(vx::context ctx, vx::geometry::depth_params prm, rig_calibration& calibration,
                 std::string mask_name, bool has_one_mask, pose_style style,
                 std::atomic<bool>& found_motion)
      : context_(std::move(ctx)), params_(std::move(prm)), calibration_(calibration),
        mask_name_(std::move(mask_name)), has_one_mask_(has_one_mask), style_(style),
        found_motion_(found_motion) {}

  /// A bad frame keeps its lines, but a calibration that does not fit ends the run.
  frame_result operator()(const frame& pair, vx::parallel::frame_transfer& transfer) {
    pipeline::result found;
    frame_result done;
    try {
      const vx::masked_image &first = *pair.image(left), &second = *pair.image(right);
      const vx::imgproc::frame masked(first.pixels,
                                      joint_mask(first, mask_of(pair, size_of(first.pixels))));
      found = pipeline_for(pair)(masked, second, transfer);
      done.warnings = found.report.warnings;
      if (!found.step.pose)
        done.failure = "lost: too little of a still scene could be followed; it may lack texture, "
                       "be too far or too near, or be hidden by what moves or needs a --mask";
    } catch (const vx::geometry::calibration_error& refusal) {
      throw fatal_error(refusal.what());
    } catch (const fatal_error&) {
      throw;
    } catch (const usage_error&) {
      throw;
    } catch (const vx::build_error&) {
      throw;
    } catch (const std::exception& failure) {
      done.failure = reason_of(failure);
    }
    if (found.step.status == vx::geometry::odometry_status::resumed)
      done.warnings.emplace_back(
          "resumed; the poses from here on leave out the motion up to the frame before");
    if (found.step.motion)
      found_motion_ = true;
    done.paint = [mask = found.moving](std::size_t /*which*/) {
      return vx::host_image<std::uint8_t>(mask);
    };
    done.write = [step = in_wanted_frame(found.step), mask = found.moving, is_tum = style_.is_tum,
                  stamp = pair.stamp,
                  missing = pair.missing_before](vx::io::output_file& file, std::size_t which) {
      if (which == moving)
        return write_png(file, mask);
      // A longer gap is the start of another recording.
      constexpr std::size_t most_filled_lines = 10000;
      if (!is_tum && missing <= most_filled_lines)
        for (std::size_t line = 0; line < missing; ++line)
          write_line(file, which, {});
      if (is_tum && step.pose && which == poses)
        write_timed_pose(file, stamp, *step.pose);
      else if (!is_tum || step.pose)
        write_line(file, which, step);
    };
    return done;
  }

private:
  using pipeline = vx::parallel::pipeline_stage<vx::geometry::depth_pipeline>;

  static void write_line(vx::io::output_file& file, std::size_t which,
                         const vx::geometry::odometry_step& step) {
    if (which == poses)
      write_poses(file, {step.pose});
    else
      write_covariance(
          file, step.pose
                    ? std::optional(step.motion.value_or(vx::geometry::ego_motion()).covariance)
                    : std::nullopt);
  }

  vx::geometry::odometry_step in_wanted_frame(vx::geometry::odometry_step step) const {
    if (to_body_ && step.pose)
      step.pose = *to_body_ * *step.pose * to_body_->inverse();
    return step;
  }

  /// Empty if none is given. One that serves all frames and fails the first ends the run.
  const vx::masked_image& mask_of(const frame& pair, vx::extent size) const try {
    const vx::masked_image& read = *pair.image(left_mask);
    const auto& mask = std::get<vx::host_image<std::uint8_t>>(read.pixels);
    if (mask_name_.empty())
      return read;
    if (mask.size() != size)
      throw vx::io::file_error(mask_name_, concat("the mask is ", mask.size(),
                                                  " but the left image, as recorded, is ", size));
    if (std::all_of(mask.begin(), mask.end(), [](std::uint8_t kept) { return kept == 0; }))
      throw vx::io::file_error(mask_name_, "the mask is black all over, which leaves nothing to "
                                           "follow; black marks the pixels to ignore");
    return read;
  } catch (const vx::error& failure) {
    if (pipeline_ || !has_one_mask_)
      throw;
    throw fatal_error(failure.what());
  }

  pipeline& pipeline_for(const frame& pair) {
    if (pipeline_)
      return *pipeline_;
    const vx::geometry::rectification how =
        calibration_.for_frame(context_, pair, /*can_insist=*/false);
    if (style_.is_of_body && !how.left_to_body)
      throw usage_error("--pose-frame", "the calibration has no body or IMU");
    to_body_ = style_.is_of_body ? how.left_to_body : std::nullopt;
    params_.stereo.matching().min_disparity = how.rig.least_disparity();
    return make_or_end_run(pipeline_, context_, how, params_);
  }

  vx::context context_;
  vx::geometry::depth_params params_;
  rig_calibration& calibration_;
  std::string mask_name_;
  bool has_one_mask_;
  pose_style style_;
  /// From the rectified left camera's frame to that whose poses are written.
  std::optional<Eigen::Isometry3d> to_body_;
  std::atomic<bool>& found_motion_;
  std::optional<pipeline> pipeline_;
};

struct odometry_command {
  stereo_input_options cameras;
  std::string mask, poses, covariances, moving, preset = "default", pose_format = "kitti",
                                                pose_frame = "camera";
  option disparities;
  rerun_options rerun;
  calibration_options calibration;
  device_option devices;

  void add_options(const command& parser) {
    cameras.add_names_to(parser);
    parser.add_path("-o,--output", poses, "The poses");
    parser.as_no_setting(
        parser.add_choice("--pose-format", pose_format, {"kitti", "tum"},
                          "A matrix for each frame, or a time, a position and a quaternion"));
    parser.as_no_setting(
        parser.add_choice("--pose-frame", pose_frame, {"camera", "body"},
                          "Of the rectified left camera, or of the calibration's body or IMU"));
    parser.add_path("--covariance", covariances,
                    "A line for each frame, with the 6x6 covariance of its step");
    parser.add_path("--moving", moving,
                    "A folder or a .mkv for masks that are 255 where things move on their own");
    parser.add_path("--mask", mask,
                    "An image that is black where the left ones are to be ignored, as on a bonnet");
    rerun.add_to(parser, false);
    parser.add_choice("--preset", preset, {"fast", "default"}, "fast gives coarser masks");
    disparities =
        parser.add_parameter<int>("disparities", "How many to try, from that of infinity");
    cameras.add_to(parser);
    calibration.add_to(parser);
    devices.add_to(parser);
  }

  vx::geometry::depth_params params() const {
    vx::geometry::depth_params prm;
    prm.wanted.pose = true;
    prm.wanted.moving = !moving.empty();
    prm.stereo.wanted.disparity = false;
    if (preset == "fast") {
      prm.stereo.method = vx::stereo::sgm_params(vx::stereo::preset::fast);
      prm.flow = vx::geometry::fast_odometry_flow();
    }
    if (disparities.is_given())
      prm.stereo.matching().disparities = disparities.value<int>();
    else
      prm.stereo.range = vx::stereo::range_choice::estimated;
    as_usage([&] { validate(prm.stereo); });
    return prm;
  }

  void run(const command& parser) const {
    const vx::geometry::depth_params prm = params();
    calibration.require_for("odometry");
    std::vector<recording_input> inputs = cameras.inputs(read_as::grey);
    inputs.push_back({mask, read_as::mask});
    const std::unique_ptr<rig_calibration> rig = calibration.read(true);
    const std::unique_ptr<source> pairs = open_source(inputs, cameras.params(true));
    require_sequence(*pairs);
    rig->judge_by(*pairs, inputs, cameras.params(true));
    const pose_style style{pose_format == "tum", pose_frame == "body"};
    if (style.is_tum && !pairs->facts().has_times)
      complain("warning: the frames have no times, so they are taken at 30 a second; give --times "
               "or --fps");
    const bool has_one_mask = vx::io::has_image_extension(mask) && !vx::io::file_set::of(mask);

    std::atomic<bool> found_motion{false};
    job work{rerun.plan(parser, {named_file("-o,--output", poses, output_role::table),
                                 named_file("--covariance", covariances, output_role::table),
                                 pictures_in("--moving", moving, frame_part::stem,
                                             stream_kind::lossless_video)}),
             devices, [&](const vx::context& ctx, vx::parallel::device_group* /*split*/) {
               return stage_of<odometry_stage>(ctx, prm, *rig, mask, has_one_mask, style,
                                               found_motion);
             }};
    work.plan.settings_files = calibration.files();
    work.plan.frames_are_independent = false;
    work.is_ordered = true;
    work.fault_of_tables = [&](const tally& counts) {
      return found_motion || counts.failed == 0 ? ""
                                                : counts.failures() + ", and no poses were written";
    };
    work.consequence = style.is_tum ? "; those without a pose have no line"
                                    : "; those without a pose have lines of nan";
    run_job(*pairs, work);
  }
};

} // namespace

void add_odometry(const command& program) {
  add_command<odometry_command>(program, "odometry", "Find the path of a stereo rig");
}

} // namespace vclx

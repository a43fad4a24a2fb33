#include "commands/commands.hpp"
#include "input/sequence.hpp"
#include "options/calibration_options.hpp"
#include "options/output_options.hpp"
#include "run/console.hpp"
#include "run/job.hpp"

#include <viennacl_ext/geometry/depth_pipeline.hpp>
#include <viennacl_ext/io/images.hpp>
#include <viennacl_ext/io/poses.hpp>
#include <viennacl_ext/parallel/pipeline_stage.hpp>

namespace vclx {

namespace {

class odometry_stage {
public:
  enum input_index { left, right, left_mask };
  enum output_index { poses, covariances, moving };

  odometry_stage(vx::context ctx, vx::geometry::depth_params prm,
                 const rig_calibration& calibration, std::string mask_name,
                 std::atomic<bool>& found_motion)
      : context_(std::move(ctx)), params_(std::move(prm)), calibration_(calibration),
        mask_name_(std::move(mask_name)), found_motion_(found_motion) {}

  /// A bad frame keeps its lines, but a calibration that does not fit ends the run.
  frame_result operator()(const frame& pair, vx::parallel::frame_transfer& transfer) {
    pipeline::result found;
    frame_result done;
    try {
      const vx::any_image &first = *pair.image(left), &second = *pair.image(right);
      const vx::imgproc::frame masked(first, mask_of(pair, size_of(first)));
      found = pipeline_for(pair)(masked, second, transfer);
      done.warnings = found.report.warnings;
      if (!found.step.pose)
        done.failure = "lost: too little of a still scene could be followed; it may lack texture, "
                       "be too far or too near, or be hidden by what moves or needs a --mask";
    } catch (const vx::geometry::calibration_error& refusal) {
      throw fatal_error(refusal.what());
    } catch (const fatal_error&) {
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
    done.write = [step = found.step, mask = found.moving](vx::io::output_file& file,
                                                          std::size_t which) {
      if (which == moving)
        write_png(file, mask);
      else if (which == poses)
        write_poses(file, {step.pose});
      else
        write_covariance(
            file, step.pose
                      ? std::optional(step.motion.value_or(vx::geometry::ego_motion()).covariance)
                      : std::nullopt);
    };
    return done;
  }

private:
  using pipeline = vx::parallel::pipeline_stage<vx::geometry::depth_pipeline>;

  /// Empty if none is given. One that serves all frames and fails the first ends the run.
  const vx::host_image<std::uint8_t>& mask_of(const frame& pair, vx::extent size) const try {
    const auto& mask = std::get<vx::host_image<std::uint8_t>>(*pair.image(left_mask));
    if (mask_name_.empty())
      return mask;
    if (mask.size() != size)
      throw vx::io::file_error(mask_name_, concat("the mask is ", mask.size(),
                                                  " but the left image, as recorded, is ", size));
    if (std::all_of(mask.begin(), mask.end(), [](std::uint8_t kept) { return kept == 0; }))
      throw vx::io::file_error(mask_name_, "the mask is black all over, which leaves nothing to "
                                           "follow; black marks the pixels to ignore");
    return mask;
  } catch (const vx::error& failure) {
    if (pipeline_ || is_sequence(mask_name_))
      throw;
    throw fatal_error(failure.what());
  }

  pipeline& pipeline_for(const frame& pair) {
    if (pipeline_)
      return *pipeline_;
    const vx::geometry::rectification how = calibration_.for_frame(pair, true);
    params_.stereo.matching().min_disparity = how.rig.least_disparity();
    return make_or_end_run(pipeline_, context_, how, params_);
  }

  vx::context context_;
  vx::geometry::depth_params params_;
  const rig_calibration& calibration_;
  std::string mask_name_;
  std::atomic<bool>& found_motion_;
  std::optional<pipeline> pipeline_;
};

/// Numbers that count frames, unlike times, mostly rise by 1.
void warn_of_skipped_numbers(const source& pairs, std::size_t count) {
  const auto number = [&](std::size_t position) {
    return std::strtold(pairs.label(position).number.c_str(), nullptr);
  };
  const long double skipped = number(count - 1) - number(0) + 1 - count;
  if (skipped > 0 && skipped < count)
    complain(
        concat("warning: the frames' numbers skip ", skipped, ", for which there will be no line"));
}

struct odometry_command {
  std::string left, right, mask, poses, covariances, moving, preset = "default";
  option disparities;
  rerun_options rerun;
  calibration_options calibration;
  device_option devices;

  void add_options(const command& parser) {
    parser
        .add_path("LEFT_DIR", left, "The first camera's folder, or a pattern such as left/%06d.png")
        .required();
    parser.add_path("RIGHT_DIR", right, "The second camera's").required();
    parser.add_path("-o,--output", poses, "The poses, in KITTI's form");
    parser.add_path("--covariance", covariances,
                    "A line for each frame, with the 6x6 covariance of its step");
    parser.add_path("--moving", moving,
                    "A folder for masks that are 255 where things move on their own");
    parser.add_path("--mask", mask,
                    "An image that is black where the left ones are to be ignored, as on a bonnet");
    rerun.add_to(parser, false);
    parser.add_choice("--preset", preset, {"fast", "default"}, "fast gives coarser masks");
    disparities =
        parser.add_parameter<int>("disparities", "How many to try, from that of infinity");
    calibration.add_to(parser).required();
    devices.add_to(parser);
  }

  vx::geometry::depth_params params() const {
    vx::geometry::depth_params prm;
    prm.wanted.pose = true;
    prm.wanted.moving = !moving.empty();
    prm.stereo.wanted.disparity = false;
    if (preset == "fast") {
      prm.stereo.method = vx::stereo::sgm_params(vx::stereo::preset::fast);
      prm.flow = {vx::flow::preset::fast, 4};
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
    const std::unique_ptr<const rig_calibration> rig = calibration.read();
    const std::unique_ptr<source> pairs = open_images({{left}, {right}, {mask, read_as::mask}});
    if (!pairs->facts().is_sequence)
      refuse_as_sequence(left);

    std::atomic<bool> found_motion{false};
    job work{rerun.plan(parser, {named_file("-o,--output", poses, output_role::table),
                                 named_file("--covariance", covariances, output_role::table),
                                 files_in("--moving", moving, "", frame_part::stem, ".png")}),
             devices, [&](const vx::context& ctx, vx::parallel::device_group* /*split*/) {
               return stage_of<odometry_stage>(ctx, prm, *rig, mask, found_motion);
             }};
    work.plan.settings_files = calibration.files();
    work.plan.frames_are_independent = false;
    work.is_ordered = true;
    work.fault_of_tables = [&](const tally& counts) {
      return found_motion || counts.failed == 0 ? ""
                                                : counts.failures() + ", and no poses were written";
    };
    work.consequence = "; those without a pose have lines of nan";
    warn_of_skipped_numbers(*pairs, pairs->facts().expected_count);
    run_job(*pairs, work);
  }
};

} // namespace

void add_odometry(const command& program) {
  add_command<odometry_command>(program, "odometry", "Find the path of a stereo rig");
}

} // namespace vclx

#include "commands/commands.hpp"
#include "options/calibration_options.hpp"
#include "options/output_options.hpp"
#include "run/job.hpp"

#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/io/images.hpp>

namespace vclx {

namespace {

class rectify_stage {
public:
  enum output_index { left, right, left_mask, right_mask, rectified_rig };

  rectify_stage(vx::context ctx, const rig_calibration& calibration)
      : context_(std::move(ctx)), calibration_(calibration) {}

  frame_result operator()(const frame& pair, vx::parallel::frame_transfer& transfer) {
    using vx::geometry::side;
    const vx::any_image &first = *pair.image(0), &second = *pair.image(1);
    if (size_of(first) != size_of(second))
      throw vx::error(concat("the left image is ", size_of(first), " but the right image is ",
                             size_of(second), "; they must have the same size"));
    if (!sized_ || sized_->how.raw_size != size_of(first))
      fit_to(pair);
    const bool swapped = sized_->how.swapped;
    const std::array images{rectified(side::left, swapped ? second : first, transfer),
                            rectified(side::right, swapped ? first : second, transfer)};
    return {[images, sized = sized_](vx::io::output_file& file, std::size_t which) {
      if (which == rectified_rig)
        write_calibration(file, sized->how.rig);
      else if (which >= left_mask)
        write_png(file, sized->masks[which - left_mask]);
      else
        images[which](file);
    }};
  }

private:
  /// What all frames of one size share.
  struct sized_rig {
    vx::geometry::rectification how;
    std::array<vx::host_image<std::uint8_t>, 2> masks;
  };

  void fit_to(const frame& pair) {
    const vx::geometry::rectification how = calibration_.for_frame(pair, pair.label.position == 0);
    sized_.reset();
    const vx::geometry::rectifier& made = rectify_.emplace(context_, how);
    sized_ = std::make_shared<sized_rig>(
        sized_rig{how, {made.left_mask().download(), made.right_mask().download()}});
  }

  /// Gives what writes it, in its own colour and depth.
  std::function<void(vx::io::output_file&)> rectified(vx::geometry::side which,
                                                      const vx::any_image& raw,
                                                      vx::parallel::frame_transfer& transfer) {
    return std::visit(
        [&](const auto& pixels) -> std::function<void(vx::io::output_file&)> {
          auto uploaded = transfer.upload(pixels);
          auto& out = std::get<decltype(uploaded)>(rectified_);
          rectify_.value()(which, uploaded, out);
          return
              [view = transfer.download(out)](vx::io::output_file& file) { write_png(file, view); };
        },
        raw);
  }

  vx::context context_;
  const rig_calibration& calibration_;
  std::optional<vx::geometry::rectifier> rectify_;
  std::shared_ptr<const sized_rig> sized_;
  std::tuple<vx::image<std::uint8_t>, vx::image<std::uint16_t>, vx::image<vx::rgb>,
             vx::image<vx::rgb16>>
      rectified_;
};

struct rectify_command {
  static constexpr const char* output_flag = "-o,--output";

  std::string left, right, folder;
  rerun_options rerun;
  calibration_options calibration;
  device_option devices;

  void add_options(const command& parser) {
    parser
        .add_path("LEFT", left,
                  "The first camera's image, folder, or pattern such as left/%06d.png")
        .required();
    parser.add_path("RIGHT", right, "The second camera's").required();
    parser
        .add_path(output_flag, folder,
                  "The folder for the images, their masks and their calibration")
        .required();
    rerun.add_to(parser, true);
    calibration.add_to(parser).required();
    devices.add_to(parser);
  }

  std::vector<output> outputs(bool of_sequence) const {
    std::vector<output> all;
    for (const std::string side : {"left", "right"})
      all.push_back(of_sequence
                        ? files_in(output_flag, folder, side + '/', frame_part::stem, ".png")
                        : files_in(output_flag, folder, side, frame_part::none, ".png"));
    for (const char* name : {"left-mask.png", "right-mask.png", "rectified-calib.txt"})
      all.push_back(files_in(output_flag, folder, name, frame_part::none, "", output_role::shared));
    return all;
  }

  void run(const command& parser) const {
    const std::unique_ptr<const rig_calibration> rig = calibration.read();
    const std::unique_ptr<source> pairs =
        open_images({{left, read_as::colour}, {right, read_as::colour}});
    job work{rerun.plan(parser, outputs(pairs->facts().is_sequence)), devices,
             [&](const vx::context& ctx, vx::parallel::device_group* /*split*/) {
               return stage_of<rectify_stage>(ctx, *rig);
             }};
    work.plan.settings_files = calibration.files();
    run_job(*pairs, work);
  }
};

} // namespace

void add_rectify(const command& program) {
  add_command<rectify_command>(program, "rectify",
                               "Undistort raw pairs, and make their rows agree");
}

} // namespace vclx

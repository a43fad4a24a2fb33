#include "commands/commands.hpp"
#include "options/calibration_options.hpp"
#include "options/matching_options.hpp"
#include "options/output_options.hpp"
#include "run/job.hpp"

#include <viennacl_ext/geometry/depth_pipeline.hpp>
#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/picture_scale.hpp>
#include <viennacl_ext/io/ply.hpp>
#include <viennacl_ext/parallel/pipeline_stage.hpp>
#include <viennacl_ext/parallel/split_over.hpp>

namespace vclx {

namespace {

class stereo_stage {
public:
  enum input_index { left, right, left_mask, right_mask };
  enum output_index { disparity, right_view, picture, confidence, filled, depth, cloud };

  stereo_stage(vx::context ctx, vx::geometry::depth_params prm, const rig_calibration* calibration,
               vx::parallel::device_group* split, bool is_of_sequence)
      : context_(std::move(ctx)), params_(std::move(prm)), calibration_(calibration),
        elsewhere_(split != nullptr ? vx::parallel::split_over(*split) : nullptr),
        is_of_sequence_(is_of_sequence) {}

  frame_result operator()(const frame& pair, vx::parallel::frame_transfer& transfer) {
    const auto masked = [&](input_index pixels, input_index mask) {
      const vx::any_image& image = *pair.image(pixels);
      return vx::imgproc::frame(image, std::get<vx::host_image<std::uint8_t>>(*pair.image(mask)));
    };
    const std::array frames{masked(left, left_mask), masked(right, right_mask)};
    pipeline::result found;
    try {
      found = pipeline_for(pair, frames[0].size())(frames[0], frames[1], transfer);
    } catch (const vx::stereo::pair_error& refusal) {
      throw vx::argument_error(concat(refusal.cause(), "; --insist matches it all the same"));
    }
    frame_result done{[found, scale = scale_for(found.report, frames[0].size())](
                          auto& file, std::size_t which) { write(file, which, found, scale); }};
    done.warnings = found.report.warnings;
    if (params_.stereo.range != vx::stereo::range_choice::given)
      done.notes = {concat("estimated range: --min-disparity ", found.report.min_disparity,
                           " --disparities ", found.report.disparities)};
    return done;
  }

private:
  using pipeline = vx::parallel::pipeline_stage<vx::geometry::depth_pipeline>;

  /// A calibration that states no size is fitted to each.
  pipeline& pipeline_for(const frame& pair, vx::extent size) {
    if (pipeline_ && (calibration_ == nullptr || size == size_))
      return *pipeline_;
    std::optional<vx::geometry::rectification> how;
    if (calibration_ != nullptr)
      how = calibration_->for_frame(pair, pair.label.position == 0);
    size_ = size;
    return make_or_end_run(pipeline_, context_, how, params_, elsewhere_);
  }

  /// A sequence's pictures share a scale that owes nothing to their values, so no device, rank or
  /// later run can have another. A single pair's has its own.
  std::optional<vx::io::picture_scale> scale_for(const vx::stereo::pair_report& report,
                                                 vx::extent size) const {
    if (!is_of_sequence_)
      return std::nullopt;
    return params_.stereo.range == vx::stereo::range_choice::given
               ? vx::io::picture_scale::linear(report.min_disparity,
                                               report.min_disparity + report.disparities)
               : vx::io::picture_scale::for_disparity(size);
  }

  static void write_metres(vx::io::output_file& file, const vx::host_view<const float>& metres) {
    constexpr float beyond_png = 256;
    const bool is_png =
        vx::io::disparity_format_of(file.path()) == vx::io::disparity_format::kitti_png;
    for (int y = 0; is_png && y < metres.height(); ++y)
      if (std::any_of(metres.row(y), metres.row(y) + metres.width(),
                      [](float z) { return z >= beyond_png; }))
        throw vx::io::file_error(
            file.path(),
            "KITTI's PNG holds depths below 256 m; give --max-depth 255, or write a .pfm or .tif");
    write_depth(file, metres);
  }

  static void write(vx::io::output_file& file, std::size_t which, const pipeline::result& found,
                    const std::optional<vx::io::picture_scale>& scale) {
    if (which == depth)
      write_metres(file, found.depth);
    else if (which == cloud)
      write_ply(file, found.cloud);
    else if (which == disparity || which == right_view)
      write_disparity(file, which == disparity ? found.disparity : found.right_disparity);
    else if (which == picture)
      write_png(file, scale ? vx::io::colourise(found.disparity, *scale)
                            : vx::io::colourise(found.disparity));
    else
      write_png(file, which == confidence ? found.confidence : found.filled);
  }

  vx::context context_;
  vx::geometry::depth_params params_;
  const rig_calibration* calibration_;
  std::shared_ptr<vx::stereo::external_matcher> elsewhere_;
  bool is_of_sequence_;
  vx::extent size_;
  std::optional<pipeline> pipeline_;
};

struct stereo_command {
  using index = stereo_stage::output_index;

  static output_options all_outputs() {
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

  std::string left, right, left_mask, right_mask;
  output_options outputs = all_outputs();
  bool smooth = false, insist = false, as_is = false;
  double max_depth = INFINITY;
  calibration_options calibration;
  matching_options matching;
  device_option devices;

  void add_options(const command& parser) {
    parser.add_path("LEFT", left, "An image, a folder, or a pattern such as left/%06d.png")
        .required();
    parser.add_path("RIGHT", right, "The same").required();
    outputs.add_to(parser);
    parser.add_path("--left-mask", left_mask, "An image that is black where nothing may match");
    parser.add_path("--right-mask", right_mask, "The same for the right image");
    parser.add_flag("--smooth", smooth, "Fill, then smooth within the surfaces");
    parser.add_flag("--insist", insist, "Match even a pair that looks swapped or not rectified");
    parser.add_flag("--no-level-rows", as_is,
                    "Leave vertical offsets between the images as they are");
    const option files = calibration.add_to(parser);
    parser.add_positive("--max-depth", max_depth, "Leave farther points out of --depth and --cloud")
        .type_name("METRES");
    outputs[index::depth].needs(files);
    outputs[index::cloud].needs(files);
    devices.add_to(parser);
    matching.add_to(parser);
  }

  vx::geometry::depth_params params() const {
    vx::geometry::depth_params prm{{outputs.has(index::depth), outputs.has(index::cloud)},
                                   matching.chosen()};
    prm.stereo.smooth = smooth;
    prm.stereo.insist = insist;
    prm.stereo.level_rows = !as_is;
    prm.stereo.wanted = {outputs.has(index::disparity) || outputs.has(index::picture),
                         outputs.has(index::right_view), outputs.has(index::confidence),
                         outputs.has(index::filled)};
    prm.max_depth = max_depth;
    if (std::isfinite(max_depth) && !prm.wanted.depth && !prm.wanted.cloud)
      throw usage_error("--max-depth", "it needs --depth or --cloud");
    return prm;
  }

  void run(const command& parser) const {
    const vx::geometry::depth_params prm = params();
    const std::unique_ptr<const rig_calibration> rig = calibration.read();
    const read_as kind = prm.wanted.cloud ? read_as::colour : read_as::grey;
    const std::unique_ptr<source> pairs = open_images(
        {{left, kind}, {right, kind}, {left_mask, read_as::mask}, {right_mask, read_as::mask}});
    job work{outputs.plan(parser, pairs->facts().is_sequence), devices,
             [&](const vx::context& ctx, vx::parallel::device_group* split) {
               return stage_of<stereo_stage>(ctx, prm, rig.get(), split,
                                             pairs->facts().is_sequence);
             }};
    work.plan.settings_files = calibration.files();
    work.splits_frame = true;
    run_job(*pairs, work);
  }
};

} // namespace

void add_stereo(const command& program) {
  add_command<stereo_command>(program, "stereo",
                              "Find the disparity of pairs, and with a calibration their depth");
}

} // namespace vclx

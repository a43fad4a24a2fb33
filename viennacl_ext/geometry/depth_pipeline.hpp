#pragma once

#include <viennacl_ext/geometry/depth_params.hpp>
#include <viennacl_ext/geometry/detail/camera_stage.hpp>

namespace viennacl_ext::geometry {

/// From a rig's raw or rectified frames, of any pixel format and with masks, to whichever of
/// disparity, depth, cloud, ground and pose are asked for. Each frame is uploaded once and may go
/// as soon as a call returns, and all stages share the pair's one match.
class depth_pipeline {
public:
  using params = depth_params;
  using result = basic_depth_result<image, point_cloud>;
  using host_result = basic_depth_result<host_image, host_point_cloud>;
  using result_views = basic_depth_result<stereo::const_host_view, point_cloud_view>;

  /// `how` comes from rectification_for() or rectify(). Without one the frames must be rectified,
  /// and only the matcher's images can be asked for.
  depth_pipeline(const context& ctx, std::optional<rectification> how, const params& prm = {},
                 std::shared_ptr<stereo::external_matcher> elsewhere = nullptr)
      : how_(std::move(how)), params_(completed(prm)), map_(ctx, prm.stereo.matching().variant),
        elsewhere_(std::move(elsewhere)), match_(ctx, params_.stereo, elsewhere_) {
    if (!how_)
      return;
    stays_on_device_ = device_bytes() <= budget() &&
                       stereo::detail::fits_allocations(ctx.device(), how_->rig.size);
    if (stays_on_device_ || (params_.wanted.pose && !has_memory_budget()))
      keep_stages();
    else if (params_.wanted.pose)
      throw budget_error(concat("poses of ", how_->rig.size, " pixels need a memory budget of ",
                                device_bytes(), " bytes, not ", budget()),
                         device_bytes());
  }

  const params& get_params() const { return params_; }

  /// Whether all stages fit the memory budget at once. If not, they take turns by way of the host.
  bool stays_on_device(extent size) const {
    return how_ ? stays_on_device_ : match_.stays_on_device(size);
  }

  bool has_memory_budget() const { return params_.stereo.matching().memory_budget != 0; }

  /// Takes the frames of the calibration's first and second camera, and leaves the images and the
  /// cloud on the device. It waits for the survey, the smoother, the ground and the pose. Throws
  /// budget_error unless stays_on_device(), and calibration_error if a pair that would be the
  /// poses' origin looks swapped or its rows disagree.
  void operator()(const stereo::masked_frame& first, const stereo::masked_frame& second,
                  result& out) {
    if (!how_)
      return match_(first, second, out);
    const auto [left, right] = in_order(first, second);
    if (!stays_on_device_)
      stereo::detail::refuse_device_result(left.size(), device_bytes(), budget());
    cameras_[0].take(left);
    cameras_[1].take(right);
    match_({cameras_[0].grey(), cameras_[0].mask()}, {cameras_[1].grey(), cameras_[1].mask()}, out);
    if (params_.wanted.depth)
      (*reproject_)(out.disparity, out.depth);
    if (params_.wanted.cloud)
      (*reproject_)(out.disparity, cameras_[0].colours(), out.cloud);
    if (params_.wanted.ground)
      out.ground = (*find_ground_)(out.disparity);
    if (params_.wanted.pose)
      left.bits() == 8 ? follow<std::uint8_t>(out) : follow<std::uint16_t>(out);
  }

  /// Waits, and downloads what was asked for.
  void operator()(const stereo::masked_frame& first, const stereo::masked_frame& second,
                  host_result& out) {
    if (!how_)
      return match_(first, second, out);
    if (!stays_on_device_)
      return take_turns(in_order(first, second), out);
    (*this)(first, second, on_device_);
    hand_over(on_device_, out, stereo::detail::download_into());
  }

  /// Copies what is on the host anyway, and calls `move(image of from, image of to)` for each
  /// wanted image, those of the cloud included.
  template <typename From, typename To, typename Move>
  void hand_over(const From& from, To& to, Move move) const {
    match_.hand_over(from, to, move);
    to.ground = from.ground;
    to.step = from.step;
    if (params_.wanted.depth)
      move(from.depth, to.depth);
    if (params_.wanted.moving)
      move(from.moving, to.moving);
    if (!params_.wanted.cloud)
      return;
    if constexpr (std::is_same_v<decltype(from.cloud), point_cloud>) {
      move(from.cloud.positions(), to.cloud.positions);
      move(from.cloud.colours(), to.cloud.colours);
    } else {
      move(from.cloud.positions, to.cloud.positions);
      move(from.cloud.colours, to.cloud.colours);
    }
  }

private:
  using frame_pair = std::array<stereo::masked_frame, 2>;

  /// Of a cloud's positions, colours and pixels.
  static constexpr std::uint64_t cloud_bytes_per_pixel = sizeof(float[3]) + sizeof(rgb) + 4;
  /// Of the flow at its finest, three pairs with their disparities, and the mask.
  static constexpr std::uint64_t odometry_bytes_per_pixel = 320;
  /// Hypotheses and partial sums.
  static constexpr std::uint64_t fitting_bytes = 4 << 20;

  params completed(params prm) const {
    wanted_outputs& wanted = prm.wanted;
    wanted.pose = wanted.pose || wanted.moving;
    if (!how_ && (wanted.depth || wanted.cloud || wanted.ground || wanted.pose))
      throw argument_error("depth, clouds, the ground and poses need a rectification");
    if (how_)
      prm.stereo.disparity_of_infinity =
          detail::checked(detail::sized(*how_).rig).least_disparity();
    if (!wanted.pose)
      return prm;
    prm.stereo.check = true;
    if (prm.stereo.range == stereo::range_choice::estimated) {
      prm.stereo.range = stereo::range_choice::estimated_from_minimum;
      prm.stereo.matching().min_disparity = prm.stereo.disparity_of_infinity;
    }
    // Room for what comes nearer than anything in the first pair.
    constexpr int share_of_width = 10, least = 64, most = 256, step = 16;
    const int room = viennacl_ext::detail::round_up(how_->rig.size.width / share_of_width, step);
    prm.stereo.least_disparities =
        std::max(prm.stereo.least_disparities, std::clamp(room, least, most));
    return prm;
  }

  const context& ctx() const { return map_.ctx(); }
  std::uint64_t pixels() const {
    return std::max(how_->raw_size.pixels(), how_->rig.size.pixels());
  }
  std::uint64_t budget() const {
    return stereo::detail::budget_of(ctx().device(), params_.stereo.matching());
  }

  /// The most that the stages round the stereo pipeline hold together.
  std::uint64_t own_bytes() const {
    const wanted_outputs& wanted = params_.wanted;
    return pixels() *
               (2 * detail::camera_stage::bytes_per_pixel + (wanted.depth ? sizeof(float) : 0) +
                (wanted.cloud ? cloud_bytes_per_pixel + 1 : 0) +
                (wanted.pose ? odometry_bytes_per_pixel : 0)) +
           (wanted.ground || wanted.pose ? fitting_bytes : 0);
  }

  std::uint64_t device_bytes() const {
    return own_bytes() +
           stereo::detail::pipeline_memory(ctx().device(), params_.stereo, how_->rig.size).total();
  }

  reprojector new_reprojector() const {
    return {ctx(), how_->rig, {params_.min_depth, params_.max_depth, map_.variant()}};
  }

  void keep_stages() {
    stays_on_device_ = true;
    for (const side which : {side::left, side::right})
      cameras_.emplace_back(map_, *how_, which);
    if (params_.wanted.depth || params_.wanted.cloud)
      reproject_.emplace(new_reprojector());
    if (params_.wanted.ground)
      find_ground_.emplace(ctx(), how_->rig, params_.ground);
    if (has_memory_budget()) {
      stereo::pipeline_params rest = params_.stereo;
      rest.matching().memory_budget -= own_bytes();
      match_.set_params(rest);
    }
  }

  frame_pair in_order(const stereo::masked_frame& first, const stereo::masked_frame& second) const {
    stereo::detail::check_frames(first, second);
    detail::require_same_size("the image", first.size(), "the calibration's", how_->raw_size);
    return how_->swapped ? frame_pair{second, first} : frame_pair{first, second};
  }

  void require_suited(const stereo::pair_report& report) const {
    constexpr double most_vertical_offset = 2; // pixels
    const stereo::survey& seen = report.seen.value();
    if (seen.conclusive() && seen.vertical_offset() > most_vertical_offset)
      throw calibration_error("the calibration does not suit these images, or their order: " +
                              report.warnings.front());
    if (seen.looks_swapped(params_.stereo.disparity_of_infinity))
      throw calibration_error(
          "the images look swapped: give those of the calibration's first camera first");
  }

  template <typename T>
  void follow(result& out) {
    if (!has_origin_) {
      require_suited(out.report);
      if (!std::holds_alternative<odometry<T>>(odometry_))
        odometry_.emplace<odometry<T>>(ctx(), how_->rig,
                                       odometry_params{{}, params_.flow, params_.motion});
    }
    auto* same_depth = std::get_if<odometry<T>>(&odometry_);
    if (same_depth == nullptr)
      throw argument_error(concat("the images have ", 8 * sizeof(T), " bits, unlike those before"));
    out.step = same_depth->next(cameras_[0].grey(), cameras_[1].grey(), out.disparity);
    if (params_.wanted.moving)
      same_depth->mark_moving(out.moving);
    if (!has_origin_ && out.step.pose)
      note_origin(out.report);
  }

  /// Odometry takes only first guesses from the disparity. So if nothing else needs it, the
  /// origin's range is kept, and later pairs need not wait for their survey.
  void note_origin(const stereo::pair_report& origin) {
    has_origin_ = true;
    stereo::pipeline_params prm = match_.get_params();
    const stereo::wanted_images& images = prm.wanted;
    if (params_.wanted.depth || params_.wanted.cloud || params_.wanted.ground || images.disparity ||
        images.right_disparity || images.confidence || images.filled)
      return;
    prm.range = stereo::range_choice::given;
    prm.matching().disparities = origin.disparities;
    match_.set_params(prm);
  }

  /// Each stage has the whole budget in its turn. Only matching and smoothing work in strips.
  void take_turns(const frame_pair& raw, host_result& out) const {
    const wanted_outputs& wanted = params_.wanted;
    const std::uint64_t needed = pixels() * detail::camera_stage::bytes_per_pixel;
    if (has_memory_budget() && needed > budget())
      throw budget_error(concat("a calibration needs a memory budget of ", needed, " bytes"),
                         needed);

    std::array<grey_image, 2> grey;
    std::array<host_image<std::uint8_t>, 2> masks;
    host_image<rgb> colours;
    for (const side which : {side::left, side::right}) {
      const auto i = static_cast<std::size_t>(which);
      detail::camera_stage camera(map_, *how_, which);
      camera.take(raw[i]);
      grey[i] = imgproc::detail::download(camera.grey());
      masks[i] = camera.mask().download();
      if (which == side::left && wanted.cloud)
        colours = camera.colours().download();
    }

    stereo::pipeline_params matching = params_.stereo;
    matching.wanted.disparity = true;
    stereo::pipeline(ctx(), matching, elsewhere_)({grey[0], masks[0]}, {grey[1], masks[1]}, out);
    if (elsewhere_)
      elsewhere_->release();

    const image<float> disparity(ctx(), out.disparity);
    if (wanted.ground)
      out.ground = ground_finder(ctx(), how_->rig, params_.ground)(disparity);
    if (wanted.depth) {
      image<float> depth;
      new_reprojector()(disparity, depth);
      out.depth = depth.download();
    }
    if (wanted.cloud) {
      point_cloud cloud;
      new_reprojector()(disparity, image<rgb>(ctx(), colours), cloud);
      out.cloud = cloud.download();
    }
  }

  std::optional<rectification> how_;
  params params_;
  viennacl_ext::detail::mapping map_;
  std::shared_ptr<stereo::external_matcher> elsewhere_;
  stereo::pipeline match_;

  bool stays_on_device_ = false, has_origin_ = false;
  std::vector<detail::camera_stage> cameras_; ///< left, then right
  std::optional<reprojector> reproject_;
  std::optional<ground_finder> find_ground_;
  std::variant<std::monostate, odometry<std::uint8_t>, odometry<std::uint16_t>> odometry_;
  result on_device_;
};

} // namespace viennacl_ext::geometry

#pragma once
/// \file
/// What `vclx odometry` does to each pair: rectify, check and follow.

#include "calibration.hpp"

#include <viennacl_ext/geometry/odometry.hpp>
#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/stereo/survey.hpp>

namespace vclx {

using raw_pair = std::array<viennacl_ext::grey_image, 2>;

/// The calibration does not rectify the images, so no pose could be trusted.
class misaligned_rig : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

template <typename T>
class odometry_job {
public:
  using params = viennacl_ext::geometry::odometry_params;

  odometry_job(const viennacl_ext::context& ctx, const sized_calibration& rig, const params& prm,
               bool has_disparities)
      : context_(ctx), rectify_(ctx, rig.how()), params_(prm), has_disparities_(has_disparities) {}

  viennacl_ext::geometry::odometry_step operator()(const raw_pair& raw) {
    const auto *first = std::get_if<viennacl_ext::host_image<T>>(&raw[0]),
               *second = std::get_if<viennacl_ext::host_image<T>>(&raw[1]);
    if (first == nullptr || second == nullptr)
      throw viennacl_ext::error(viennacl_ext::detail::concat("all images must have the ",
                                                             8 * sizeof(T), " bits of the first"));
    rectify_(*first, *second, pair_);
    const viennacl_ext::stereo::input left(pair_.left, rectify_.left_mask()),
        right(pair_.right, rectify_.right_mask());
    if (!has_origin_)
      prepare_for(viennacl_ext::stereo::survey(context_, left, right));
    viennacl_ext::geometry::odometry_step step = follow_.value().next(left, right);
    has_origin_ = has_origin_ || step.pose.has_value();
    return step;
  }

  /// Of the last pair.
  viennacl_ext::host_image<std::uint8_t> moving() {
    follow_.value().mark_moving(moving_);
    return moving_.download();
  }

  /// What a survey has said of the pairs up to the origin, since the last call.
  std::vector<std::string> take_warnings() { return std::exchange(warnings_, {}); }

private:
  /// The range starts at infinity, and covers the scene and at least a tenth of the width.
  void prepare_for(const viennacl_ext::stereo::survey& seen) {
    const viennacl_ext::geometry::rectified_rig& rig = rectify_.rig();
    params prm = params_;
    viennacl_ext::stereo::sgm_params& range = prm.stereo;
    range.min_disparity =
        static_cast<int>(std::floor(std::clamp(-rig.disparity_offset, -65535.0, 65535.0)));
    if (!has_disparities_) {
      range.disparities = 0;
      if (seen.conclusive())
        seen.choose_disparities(range);
      range.disparities =
          std::max(range.disparities,
                   std::clamp(viennacl_ext::detail::round_up(rig.size.width / 10, 16), 64, 256));
    }
    if (seen.conclusive())
      warnings_ = seen.warnings(range);
    if (seen.conclusive() && seen.vertical_offset() > 2)
      throw misaligned_rig("the calibration does not suit these images, or their order: " +
                           warnings_.front());
    follow_.emplace(context_, rig, prm);
  }

  viennacl_ext::context context_;
  viennacl_ext::geometry::rectifier rectify_;
  params params_;
  bool has_disparities_, has_origin_ = false;
  std::optional<viennacl_ext::geometry::odometry<T>> follow_;
  viennacl_ext::geometry::rectified_pair<T> pair_;
  viennacl_ext::image<std::uint8_t> moving_;
  std::vector<std::string> warnings_;
};

} // namespace vclx

#pragma once
/// \file
/// What `vclx odometry` does to each pair: rectify, check and follow.

#include "calibration.hpp"

#include <viennacl_ext/geometry/odometry.hpp>
#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/stereo/survey.hpp>

namespace vclx {

using raw_pair = std::array<viennacl_ext::grey_image, 2>;

/// Call rectify(), look_over() and follow() for each pair.
template <typename T>
class odometry_job {
public:
  using params = viennacl_ext::geometry::odometry_params;

  odometry_job(const viennacl_ext::context& ctx, const sized_calibration& rig, const params& prm,
               bool has_disparities)
      : context_(ctx), rectify_(ctx, rig.how()), params_(prm), has_disparities_(has_disparities) {}

  void rectify(const raw_pair& raw) {
    using pixels = viennacl_ext::host_image<T>;
    rectify_(std::get<pixels>(raw[0]), std::get<pixels>(raw[1]), pair_);
  }

  /// Until a pair has become the origin, fits the range to this one and gives warnings about it.
  /// Throws if its rows do not agree or it is swapped, as no pose could then be trusted.
  std::vector<std::string> look_over() {
    if (has_origin_)
      return {};
    const viennacl_ext::stereo::survey seen(context_, left(), right());
    const params prm = params_for(seen);
    std::vector<std::string> warnings;
    if (seen.conclusive())
      warnings = seen.warnings(prm.stereo);
    if (seen.conclusive() && seen.vertical_offset() > 2)
      throw viennacl_ext::error("the calibration does not suit these images, or their order: " +
                                warnings.front());
    if (seen.looks_swapped(prm.stereo.min_disparity))
      throw viennacl_ext::error(
          "the images look swapped: give those of the calibration's first camera first");
    follow_.emplace(context_, rectify_.rig(), prm);
    return warnings;
  }

  viennacl_ext::geometry::odometry_step follow() {
    viennacl_ext::geometry::odometry_step step = follow_.value().next(left(), right());
    has_origin_ = has_origin_ || step.pose.has_value();
    return step;
  }

  /// Of the last pair.
  viennacl_ext::host_image<std::uint8_t> moving() {
    follow_.value().mark_moving(moving_);
    return moving_.download();
  }

private:
  viennacl_ext::stereo::input left() const { return {pair_.left, rectify_.left_mask()}; }
  viennacl_ext::stereo::input right() const { return {pair_.right, rectify_.right_mask()}; }

  /// The range starts at infinity, and covers the scene and at least a tenth of the width.
  params params_for(const viennacl_ext::stereo::survey& seen) const {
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
    return prm;
  }

  viennacl_ext::context context_;
  viennacl_ext::geometry::rectifier rectify_;
  params params_;
  bool has_disparities_, has_origin_ = false;
  std::optional<viennacl_ext::geometry::odometry<T>> follow_;
  viennacl_ext::geometry::rectified_pair<T> pair_;
  viennacl_ext::image<std::uint8_t> moving_;
};

} // namespace vclx

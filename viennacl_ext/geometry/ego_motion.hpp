#pragma once

#include <viennacl_ext/core/parameter.hpp>
#include <viennacl_ext/geometry/camera.hpp>

#include <optional>

namespace viennacl_ext::geometry {

/// How a rig has moved from one frame to a later one.
struct ego_motion {
  /// The later left camera in the earlier one's frame: it takes points from the later to that.
  Eigen::Isometry3d transform = Eigen::Isometry3d::Identity();
  /// Of x, y and z in metres, and then of a rotation vector in radians; all in the earlier frame.
  Eigen::Matrix<double, 6, 6> covariance = Eigen::Matrix<double, 6, 6>::Zero();
  /// A weighted count of the inliers: a feature that fits loosely counts for less than 1.
  double support = 0;
  /// The transform that something large which moves on its own would have given instead.
  std::optional<Eigen::Isometry3d> passer_by{};
};

struct ego_motion_params {
  /// The error of a place in an image, in pixels, that remains however good its texture: that of
  /// the calibration, for one.
  double pixel_error = 0.15;
  /// A motion is rejected if its weighted count of inliers, ego_motion::support, is lower.
  double min_support = 30;
  /// So is one whose position has a larger standard deviation than this many baselines.
  double max_uncertainty = 0.2;
  /// A pixel moves on its own if its flow is this many pixels, and a tenth, off a still point's.
  double moving_tolerance = 1.5;
};

inline constexpr std::tuple ego_motion_parameters{
    parameter("pixel_error", &ego_motion_params::pixel_error,
              "The error that remains however good the texture"),
    parameter("min_support", &ego_motion_params::min_support, "Least weighted count of inliers"),
    parameter("max_uncertainty", &ego_motion_params::max_uncertainty,
              "Largest deviation of a step's position, in baselines"),
    parameter("moving_tolerance", &ego_motion_params::moving_tolerance,
              "Pixels by which a moving point's flow is off a still one's"),
};

/// Throws argument_error, naming the first parameter that cannot be honoured.
inline void validate(const ego_motion_params& prm) {
  detail::require_between("pixel_error", prm.pixel_error, 0.01, 100.0);
  detail::require_between("min_support", prm.min_support, 6.0, 1e6);
  detail::require_between<double>("max_uncertainty", prm.max_uncertainty, 0, INFINITY);
  detail::require_between("moving_tolerance", prm.moving_tolerance, 0.0, 1e6);
}

} // namespace viennacl_ext::geometry

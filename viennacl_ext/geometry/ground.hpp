#pragma once

#include <viennacl_ext/core/detail/overlap.hpp>
#include <viennacl_ext/geometry/camera.hpp>
#include <viennacl_ext/geometry/detail/disparity_input.hpp>
#include <viennacl_ext/geometry/detail/ransac.hpp>
#include <viennacl_ext/linalg/least_squares.hpp>

namespace viennacl_ext::geometry {

/// In the rectified left camera's frame.
struct ground_plane {
  Eigen::Vector3d normal = -Eigen::Vector3d::UnitY(); ///< of length 1, upwards
  double camera_height = 0;                           ///< in metres
  /// A weighted count of the inliers, as a share of all pixels: a loose fit counts for less.
  double support = 0;

  double height_of(const Eigen::Vector3d& point) const { return normal.dot(point) + camera_height; }
};

struct ground_params {
  /// Roughly where up is. For a camera that looks straight down it is (0, 0, -1).
  Eigen::Vector3d up = -Eigen::Vector3d::UnitY();
  /// The most degrees between `up` and the normal; steeper planes are walls.
  double max_tilt = 45;
  /// By how many pixels the ground's disparity may miss the plane's.
  double tolerance = 1;
  /// A plane is rejected if its weighted count of inliers, ground_plane::support, is lower.
  double min_support = 0.02;
};

/// Throws argument_error, naming the first parameter that cannot be honoured.
inline void validate(const ground_params& prm) {
  detail::require_between("the length of up", prm.up.norm(), detail::least_length,
                          detail::most_length);
  detail::require_between("max_tilt", prm.max_tilt, 0.0, 180.0);
  detail::require_between("tolerance", prm.tolerance, 1e-3, 1e3);
  detail::require_between("min_support", prm.min_support, 0.0, 1.0);
}

/// Finds the ground in a disparity image, among obstacles: RANSAC, then robust least squares.
class ground_finder {
public:
  using params = ground_params;

  ground_finder(const context& ctx, const rectified_rig& rig, const params& prm = {})
      : rig_(detail::checked(rig)), params_(viennacl_ext::detail::validated(prm)),
        map_(ctx, kernel_variant::automatic), ransac_(ctx, 512,
                                                      model_with(
#include <viennacl_ext/geometry/kernels/plane_ransac.cl>
                                                          )),
        refine_(ctx, 3,
                model_with(
#include <viennacl_ext/geometry/kernels/plane_fit.cl>
                    ),
                refining(prm)),
        heights_(program(ctx, "heights",
                         {
                             viennacl_ext::detail::span_source,
                             detail::rig_source,
#include <viennacl_ext/geometry/kernels/heights.cl>
                         },
                         map_.span_options())["heights"]) {
  }

  const params& get_params() const {
    return params_;
  }

  /// Takes effect from the next call. If it throws, nothing has changed.
  void set_params(const params& prm) {
    refine_.set_params(refining(viennacl_ext::detail::validated(prm)));
    params_ = prm;
  }

  /// Waits for the device. Nothing if no plane is level enough and large enough.
  std::optional<ground_plane> operator()(const image_ref<float>& given) {
    detail::require_fit(rig_, "the disparity", given.size());
    const image<float> disparity = take_(given);
    const detail::device_rig rig(rig_);
    const plane_params coarse = plane_params_for(disparity.size(), 4'000);
    const auto hypothesis = ransac_(coarse.observations(), disparity, rig, coarse);
    if (!hypothesis)
      return std::nullopt;

    std::vector<double> x(hypothesis->begin(), hypothesis->end());
    const plane_params fine = plane_params_for(disparity.size(), 100'000);
    const auto report = refine_(fine.observations(), x, disparity, rig, fine);
    const Eigen::Vector3d away(x.data());
    const ground_plane found{-away.normalized(), rig_.focal_x * rig_.baseline / away.norm(),
                             report.system.weight / fine.observations()};
    if (!report.has_estimate() || found.support < params_.min_support ||
        found.normal.dot(params_.up.normalized()) < fine.least_cosine)
      return std::nullopt;
    return found;
  }

  /// Enqueues each pixel's height above `ground`, in metres; NaN where its depth is unknown.
  /// `above` may be the disparity itself.
  void heights(const image_ref<float>& given, const ground_plane& ground,
               image<float>& above) const {
    detail::require_fit(rig_, "the disparity", given.size());
    viennacl_ext::detail::require_same_or_apart({"the image of heights", above},
                                                {{"the disparity", given}});
    const image<float> disparity = take_(given);
    above.ensure(map_.ctx(), disparity.size());
    const Eigen::Vector3f normal = ground.normal.cast<float>();
    heights_(
        map_.pixels(disparity.size()), disparity, disparity.width(), disparity.height(),
        detail::device_rig(rig_),
        cl_float4{{normal.x(), normal.y(), normal.z(), static_cast<float>(ground.camera_height)}},
        above);
  }

private:
  /// As in kernels/plane.cl.
  struct plane_params {
    std::array<float, 3> down;
    float least_cosine, tolerance;
    extent size;
    int stride;

    int observations() const {
      using viennacl_ext::detail::divide_up;
      return divide_up(size.width, stride) * divide_up(size.height, stride);
    }
  };

  static linalg::least_squares_params refining(const params& prm) {
    return {linalg::loss::tukey, prm.tolerance, false, 3e-3, 20};
  }

  static std::string model_with(std::string_view part) {
    return concat(detail::rig_source,
#include <viennacl_ext/geometry/kernels/plane.cl>
                  , part);
  }

  /// For a lattice of about `wanted` pixels.
  plane_params plane_params_for(extent size, double wanted) const {
    const Eigen::Vector3f down = -params_.up.normalized().cast<float>();
    return {{down.x(), down.y(), down.z()},
            static_cast<float>(std::cos(params_.max_tilt * detail::degree)),
            static_cast<float>(params_.tolerance),
            size,
            std::max(1, static_cast<int>(std::sqrt(static_cast<double>(size.pixels()) / wanted)))};
  }

  rectified_rig rig_;
  params params_;
  viennacl_ext::detail::mapping map_;
  detail::ransac<3> ransac_;
  linalg::least_squares<float> refine_;
  kernel heights_;
  mutable detail::disparity_input take_{map_};
};

} // namespace viennacl_ext::geometry

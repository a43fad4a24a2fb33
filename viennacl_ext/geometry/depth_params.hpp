#pragma once
/// \file
/// What a depth_pipeline is asked for, and what it gives.

#include <viennacl_ext/core/parameter.hpp>
#include <viennacl_ext/geometry/calibration.hpp>
#include <viennacl_ext/geometry/ground.hpp>
#include <viennacl_ext/geometry/obstacle_finder.hpp>
#include <viennacl_ext/geometry/odometry.hpp>
#include <viennacl_ext/geometry/reprojector.hpp>
#include <viennacl_ext/stereo/pipeline.hpp>

namespace viennacl_ext::geometry {

/// The stages that follow the matching; `moving` implies `pose`, and `obstacles` implies `ground`.
struct wanted_outputs {
  bool depth = false;
  bool cloud = false;
  bool ground = false;
  bool pose = false;
  bool moving = false;
  bool obstacles = false;
};

struct depth_params {
  wanted_outputs wanted{};
  /// The range, the checks, the matcher and its images, and the memory budget of all stages.
  stereo::pipeline_params stereo{};
  /// Pixels nearer or farther than these, in metres, are left out of the depth and the cloud.
  double min_depth = 0;
  double max_depth = INFINITY;
  ground_params ground{};
  /// Of the odometry.
  viennacl_ext::flow::params flow{};
  ego_motion_params motion{};
  /// Leaves more out of the cloud than `max_depth` does.
  double max_cloud_depth = INFINITY;
  /// Its variant is the matcher's.
  obstacle_params obstacles{};
};

/// What goes with stereo's `fast` preset. It mainly coarsens the mask of what moves.
inline flow::params fast_odometry_flow() {
  constexpr int grid = 4;
  return {flow::preset::fast, grid};
}

inline constexpr std::tuple depth_parameters{
    parameter("min_depth", &depth_params::min_depth, "Leave nearer points out, in metres"),
    parameter("max_depth", &depth_params::max_depth, "Leave farther points out, in metres"),
    parameter("max_cloud_depth", &depth_params::max_cloud_depth,
              "Leave farther points out of the cloud alone"),
};

/// Throws argument_error, naming the first parameter that cannot be honoured.
inline void validate(const depth_params& prm) {
  validate(prm.stereo);
  validate(reprojector_params{prm.min_depth, prm.max_depth});
  validate(reprojector_params{prm.min_depth, prm.max_cloud_depth});
  validate(prm.ground);
  validate(prm.flow);
  validate(prm.motion);
  validate(prm.obstacles);
}

/// All of it belongs to the rectified left camera. Only what was asked for can be relied on.
template <template <typename> class Image, typename Cloud>
struct basic_depth_result : stereo::basic_pipeline_result<Image> {
  /// Metres along z; NaN where unknown.
  Image<float> depth;
  /// In the frame's colours, at 8 bits.
  Cloud cloud;
  /// Nothing if none is in sight.
  std::optional<ground_plane> ground;
  odometry_step step;
  /// 255 where things move on their own.
  Image<std::uint8_t> moving;
  /// With the obstacles. Without a `ground` it stands on the last one, or else on that expected.
  basic_obstacle_grid<Image> grid;
};

} // namespace viennacl_ext::geometry

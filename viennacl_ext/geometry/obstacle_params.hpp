#pragma once

#include <viennacl_ext/core/parameter.hpp>
#include <viennacl_ext/core/variant.hpp>
#include <viennacl_ext/geometry/rig.hpp>

namespace viennacl_ext::geometry {

/// Lengths are metres. One that is 0 follows from the rig, or from the camera's height.
struct obstacle_params {
  /// How far the grid reaches to each side: by default to a disparity of 4, or 25 m.
  double range = 0;
  /// By default the least of 1, 2, 5, 10… cm of which 256 span the range.
  double cell_size = 0;
  /// What is lower can be driven over: by default a tenth of the camera's height, from 3 to 15 cm.
  double min_height = 0;
  /// What is higher can be passed under: by default 2 m, or 1.25 times the camera's height if more.
  double max_height = 0;
  /// The most degrees by which the ground may rise or fall against its plane.
  double max_slope = 15;
  /// By how many pixels a disparity may be wrong. Thresholds grow with what that makes at a depth.
  double disparity_error = 0.5;
  /// Of the full circle.
  int bearings = 720;
  kernel_variant variant = kernel_variant::automatic;
};

inline constexpr std::tuple obstacle_parameters{
    parameter("range", &obstacle_params::range,
              "Metres that the grid reaches to each side; 0 suits the rig"),
    parameter("cell_size", &obstacle_params::cell_size, "In metres; 0 suits the range"),
    parameter("min_height", &obstacle_params::min_height,
              "What is lower can be driven over; 0 suits the camera's height"),
    parameter("max_height", &obstacle_params::max_height,
              "What is higher can be passed under; 0 is 2 m, or more for a high camera"),
    parameter("max_slope", &obstacle_params::max_slope,
              "Most degrees by which the ground may leave its plane"),
    parameter("disparity_error", &obstacle_params::disparity_error,
              "Pixels by which a disparity may be wrong"),
    parameter("bearings", &obstacle_params::bearings, "How many ranges the full circle has"),
};

namespace detail {

/// From the camera to the grid's edge.
inline constexpr int usual_grid_radius = 256, most_grid_radius = 1024;
inline constexpr double least_cell_size = 1e-4, most_grid_range = 1e4;

inline double usual_range(const rectified_rig& rig) {
  constexpr double least_parallax = 4, farthest = 25;
  return std::clamp(rig.focal_x * rig.baseline / least_parallax, least_cell_size, farthest);
}

inline double usual_cell_size(double range) {
  for (double decade = least_cell_size;; decade *= 10)
    for (const double step : {1, 2, 5})
      if (step * decade * usual_grid_radius >= range)
        return step * decade;
}

inline void require_zero_or_between(std::string_view name, double value, double least,
                                    double most) {
  if (value != 0)
    require_between(concat(name, ", unless it is 0,"), value, least, most);
}

} // namespace detail

/// Throws argument_error, naming the first parameter that cannot be honoured.
inline void validate(const obstacle_params& prm) {
  using detail::least_cell_size, detail::most_grid_range;
  detail::require_zero_or_between("range", prm.range, least_cell_size, most_grid_range);
  detail::require_zero_or_between("cell_size", prm.cell_size, least_cell_size, most_grid_range);
  if (prm.range != 0 && prm.cell_size != 0)
    detail::require_between<double>("range, in cells,", prm.range / prm.cell_size, 1,
                                    detail::most_grid_radius);
  detail::require_zero_or_between("min_height", prm.min_height, least_cell_size, most_grid_range);
  detail::require_zero_or_between("max_height", prm.max_height,
                                  std::max(prm.min_height, least_cell_size), most_grid_range);
  detail::require_between("max_slope", prm.max_slope, 0.0, 45.0);
  detail::require_between("disparity_error", prm.disparity_error, 0.01, 10.0);
  detail::require_between("bearings", prm.bearings, 1, 36'000);
  validate(prm.variant);
}

} // namespace viennacl_ext::geometry

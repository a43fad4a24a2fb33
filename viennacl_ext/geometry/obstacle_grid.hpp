#pragma once
/// \file
/// What an obstacle_finder gives. All of it is in the grid's frame, which is ROS's for a robot: the
/// origin is on the ground below the left camera, with x ahead, y to the left and z up, in metres.

#include <viennacl_ext/core/image.hpp>
#include <viennacl_ext/geometry/camera.hpp>

#include <vector>

namespace viennacl_ext::geometry {

/// The values of a grid's cells: the greys of ROS's maps.
namespace occupancy {
inline constexpr std::uint8_t occupied = 0, unknown = 205, free = 254;
} // namespace occupancy

/// Where the cells of a bird's-eye image lie. Its top row is the farthest ahead, and its first
/// column the farthest to the left.
struct grid_layout {
  extent size;
  double cell_size = 0;
  /// The x and y of the image's top left corner.
  Eigen::Vector2d corner = Eigen::Vector2d::Zero();
  /// From the rectified left camera's frame to the grid's.
  Eigen::Isometry3d camera_to_grid = Eigen::Isometry3d::Identity();

  Eigen::Vector2d centre_of(double column, double row) const {
    return corner - cell_size * Eigen::Vector2d(row + 0.5, column + 0.5);
  }

  /// The column and the row at an x and y; nothing outside the grid.
  std::optional<Eigen::Vector2i> cell_at(const Eigen::Vector2d& place) const {
    const Eigen::Vector2d cell = (corner - place).reverse() / cell_size;
    if (!(cell.x() >= 0 && cell.x() < size.width && cell.y() >= 0 && cell.y() < size.height))
      return std::nullopt;
    return cell.cast<int>();
  }
};

/// Occupied cells that touch, or that the depth's error cannot tell apart.
struct obstacle {
  /// To the centre of its nearest cell, along the ground.
  double distance = 0;
  /// The mean of its cells.
  Eigen::Vector2d centre = Eigen::Vector2d::Zero();
  Eigen::AlignedBox2d box;
  /// Over the ground at its foot, up to `max_height`; NaN if the camera's height is not known.
  double height = 0;
  int cells = 0;
};

template <template <typename> class Image>
struct basic_obstacle_grid {
  grid_layout layout;
  /// Each is one of `occupancy`.
  Image<std::uint8_t> cells;
  /// The z of a free cell's ground and of an occupied cell's top; else NaN.
  Image<float> heights;
  /// One row, with the distance to the nearest occupied cell at each bearing. If there is none, it
  /// is infinite where the ground was seen as far as it can be judged, and else NaN.
  Image<float> ranges;
  /// The nearest first.
  std::vector<obstacle> obstacles;

  /// In radians from straight ahead, to the left. They go up from -π, as in a laser's scan.
  double bearing_of(int index) const {
    return (360.0 * index / ranges.width() - 180) * detail::degree;
  }
};

using obstacle_grid = basic_obstacle_grid<image>;
using host_obstacle_grid = basic_obstacle_grid<host_image>;

/// Waits for the device.
inline host_obstacle_grid download(const obstacle_grid& grid) {
  return {grid.layout, grid.cells.download(), grid.heights.download(), grid.ranges.download(),
          grid.obstacles};
}

} // namespace viennacl_ext::geometry

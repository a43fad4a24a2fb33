#pragma once
/// \file
/// Rendered ground with things on it, and a grid's score against their exact places. The world's
/// ground is at y = 0.

#include <geometry/rigs.hpp>

#include <viennacl_ext/geometry/obstacle_finder.hpp>

namespace test {

/// `right` and `ahead` are of the middle of its front.
inline vx::synthetic::body box_at(double right, double ahead, vx::synthetic::vec3 size,
                                  double bottom = 0, double brightness = 170) {
  return {vx::synthetic::shape::box,
          {right, -bottom - size.y / 2, ahead + size.z / 2},
          0.5 * size,
          brightness};
}

/// Rises from the ground at `ahead`, or falls.
inline vx::synthetic::body ramp_at(double ahead, double degrees) {
  const double angle = degrees * degree, half = 40, thickness = 1;
  const vx::synthetic::vec3 along{0, -std::sin(angle), std::cos(angle)}, down{0, along.z, -along.y};
  return {vx::synthetic::shape::box,
          vx::synthetic::vec3{0, 0, ahead} + half * along + thickness * down,
          {half, thickness, half},
          110,
          {},
          angle};
}

inline vx::synthetic::body floor_up_to(double ahead = 200) {
  return box_at(0, -200, {400, 1, 200 + ahead}, -1, 110);
}

struct grid_score {
  int things = 0, found = 0;
  /// Cells that no thing stands on: those in sight, of these the free ones, and the occupied ones.
  int in_sight = 0, free = 0, occupied = 0;
  /// Cells whose ground is out of sight altogether, or that lie under a thing; and the free ones.
  int hidden = 0, hidden_but_free = 0;

  grid_score& operator+=(const grid_score& other) {
    for (int grid_score::*count :
         {&grid_score::things, &grid_score::found, &grid_score::in_sight, &grid_score::free,
          &grid_score::occupied, &grid_score::hidden, &grid_score::hidden_but_free})
      this->*count += other.*count;
    return *this;
  }

  friend std::ostream& operator<<(std::ostream& out, const grid_score& score) {
    return out << score.found << " of " << score.things << " found; of the free cells "
               << 100.0 * score.free / score.in_sight << "% free and "
               << 100.0 * score.occupied / score.in_sight << "% occupied; "
               << 100.0 * score.hidden_but_free / score.hidden << "% of the hidden ones free";
  }
};

struct yard {
  vx::synthetic::camera eye;
  double baseline = 0;
  vx::synthetic::scene things{}, ground{floor_up_to()};

  geometry::rectified_rig rig() const { return rig_of(eye, baseline); }

  vx::synthetic::scene all() const {
    vx::synthetic::scene both = ground;
    both.insert(both.end(), things.begin(), things.end());
    return both;
  }

  vx::host_image<float> disparity() const { return true_disparity(all(), eye, baseline); }

  geometry::ground_plane plane() const {
    return {pose_of(eye).linear().transpose() * -Eigen::Vector3d::UnitY(), -eye.position.y};
  }

  /// Compares the cells within `range` with the true scene.
  grid_score score(const geometry::host_obstacle_grid& grid, double range) const {
    const geometry::grid_layout& layout = grid.layout;
    const Eigen::Isometry3d to_world = pose_of(eye) * layout.camera_to_grid.inverse();
    const vx::synthetic::scene bodies = all();
    std::vector<bool> is_found(things.size());
    grid_score sum;
    for (int row = 0; row < layout.size.height; ++row)
      for (int column = 0; column < layout.size.width; ++column) {
        const Eigen::Vector2d place = layout.centre_of(column, row);
        const std::uint8_t state = grid.cells(column, row);
        const float z = state == geometry::occupancy::unknown ? 0 : grid.heights(column, row);
        const Eigen::Vector3d spot = to_world * Eigen::Vector3d(place.x(), place.y(), z);
        // How far the cell's centre is outside the nearest thing, along the world's axes.
        double outside = INFINITY;
        for (std::size_t i = 0; i < things.size(); ++i) {
          const double own =
              std::max(std::abs(spot.x() - things[i].centre.x) - things[i].half_size.x,
                       std::abs(spot.z() - things[i].centre.z) - things[i].half_size.z);
          outside = std::min(outside, own);
          if (state == geometry::occupancy::occupied &&
              own <= layout.cell_size + error_at(place.norm()))
            is_found[i] = true;
        }
        if (place.norm() > range)
          continue;
        const double half = layout.cell_size / 2;
        int seen_corners = 0;
        for (const double right : {-half, half})
          for (const double ahead : {-half, half})
            seen_corners += shows_ground(bodies, spot.x() + right, spot.z() + ahead);
        const bool is_free = state == geometry::occupancy::free;
        if (outside > half) {
          sum.in_sight += seen_corners == 4;
          sum.free += seen_corners == 4 && is_free;
          sum.occupied += state == geometry::occupancy::occupied;
        }
        if ((seen_corners == 0 && (is_free || is_in_image({spot.x(), spot.y(), spot.z()}))) ||
            outside < -half) {
          ++sum.hidden;
          sum.hidden_but_free += is_free;
        }
      }
    sum.things = static_cast<int>(things.size());
    sum.found = static_cast<int>(std::count(is_found.begin(), is_found.end(), true));
    return sum;
  }

private:
  /// The error of depth that half a pixel of disparity makes.
  double error_at(double range) const { return 0.5 * range * range / (eye.focal * baseline); }

  bool is_in_image(vx::synthetic::vec3 point) const {
    const vx::synthetic::vec3 pixel = eye.project(point);
    return pixel.z > 0 && pixel.x >= 0 && pixel.x <= eye.size.width - 1 && pixel.y >= 0 &&
           pixel.y <= eye.size.height - 1;
  }

  bool shows_ground(const vx::synthetic::scene& bodies, double right, double ahead) const {
    constexpr double sky = 100;
    double fall = INFINITY;
    for (const vx::synthetic::body& each : ground)
      fall = std::min(fall,
                      vx::synthetic::detail::distance_to(
                          each, vx::synthetic::vec3{right, -sky, ahead} - each.centre, {0, 1, 0}));
    const vx::synthetic::vec3 point{right, fall - sky, ahead}, pixel = eye.project(point);
    return is_in_image(point) &&
           vx::synthetic::detail::cast(bodies, eye, pixel.x, pixel.y, 0).depth > pixel.z * 0.9999;
  }
};

/// `pitch` is upwards, and both are in degrees.
inline vx::synthetic::camera camera_at(double height, vx::extent size, double focal,
                                       double pitch = 0, double roll = 0) {
  return vx::synthetic::camera{size, focal, {0, -height, 0}}.turned(0, pitch * degree,
                                                                    roll * degree);
}

} // namespace test

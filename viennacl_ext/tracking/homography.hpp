#pragma once

#include <viennacl_ext/core/pixels.hpp>
#include <viennacl_ext/linalg/normal_system.hpp>

#include <algorithm>
#include <array>

namespace viennacl_ext::tracking {

/// Where the camera sees a place of the screen. The screen runs from (0, 0) at its top left corner
/// to (1, 1).
struct calibration_point {
  position camera, screen;
};

/// A projective map from a camera's pixels to a flat screen.
class homography {
public:
  /// The whole of a frame is the screen.
  explicit homography(extent frame) {
    if (viennacl_ext::detail::checked(frame).empty())
      throw argument_error("the frame is empty");
    const double width = frame.width, height = frame.height;
    h_ = {1 / width, 0, 0.5 / width, 0, 1 / height, 0.5 / height, 0, 0};
  }

  /// Fitted by least squares to four points or more. Throws argument_error if they fix no map, or
  /// one that folds the screen.
  explicit homography(const std::vector<calibration_point>& points) {
    if (points.size() < 4)
      throw argument_error(
          concat("a homography needs at least 4 calibration points, not ", points.size()));
    // About their middle, which no real camera's map sends to infinity.
    for (const calibration_point& each : points) {
      origin_[0] += each.camera.x / static_cast<double>(points.size());
      origin_[1] += each.camera.y / static_cast<double>(points.size());
    }
    const auto solution = fitted_to(points);
    if (solution)
      std::copy(solution->begin(), solution->end(), h_.begin());
    if (!solution || std::abs(area_ratio(origin_[0], origin_[1])) <
                         1e-6 * (h_[0] * h_[0] + h_[1] * h_[1] + h_[3] * h_[3] + h_[4] * h_[4]))
      throw argument_error("the calibration points fix no homography: they must be finite, and "
                           "four must have no three in a line");
    for (const calibration_point& each : points)
      if (!(depth_at(each.camera.x, each.camera.y) > 1e-3))
        throw argument_error("the calibration points fold the screen: some are mixed up, or three "
                             "are in a line");
  }

  /// Beyond the screen's horizon it is far off the screen.
  std::array<double, 2> operator()(double x, double y) const {
    const double u = x - origin_[0], v = y - origin_[1], depth = std::max(depth_at(x, y), 1e-9);
    return {(h_[0] * u + h_[1] * v + h_[2]) / depth, (h_[3] * u + h_[4] * v + h_[5]) / depth};
  }

  /// What a small step, or a velocity, at (x, y) becomes.
  std::array<double, 2> step_at(double x, double y, double along_x, double along_y) const {
    const auto [u, v] = (*this)(x, y);
    const double rise = h_[6] * along_x + h_[7] * along_y, depth = std::max(depth_at(x, y), 1e-9);
    return {(h_[0] * along_x + h_[1] * along_y - u * rise) / depth,
            (h_[3] * along_x + h_[4] * along_y - v * rise) / depth};
  }

  /// The share of the screen that a pixel at (x, y) covers; negative if the map mirrors.
  double area_ratio(double x, double y) const {
    const auto right = step_at(x, y, 1, 0), down = step_at(x, y, 0, 1);
    return right[0] * down[1] - right[1] * down[0];
  }

private:
  double depth_at(double x, double y) const {
    return 1 + h_[6] * (x - origin_[0]) + h_[7] * (y - origin_[1]);
  }

  std::optional<std::vector<double>> fitted_to(const std::vector<calibration_point>& points) const {
    constexpr std::size_t unknowns = 8;
    linalg::normal_system system{std::vector<double>(unknowns * unknowns),
                                 std::vector<double>(unknowns)};
    for (const calibration_point& each : points)
      for (const std::size_t axis : {0, 1}) {
        const double u = each.camera.x - origin_[0], v = each.camera.y - origin_[1];
        const double wanted = axis == 0 ? each.screen.x : each.screen.y;
        std::array<double, unknowns> row{0, 0, 0, 0, 0, 0, -wanted * u, -wanted * v};
        row[3 * axis] = u;
        row[3 * axis + 1] = v;
        row[3 * axis + 2] = 1;
        for (std::size_t i = 0; i < unknowns; ++i) {
          system.gradient[i] += row[i] * wanted;
          for (std::size_t j = 0; j < unknowns; ++j)
            system.matrix[i * unknowns + j] += row[i] * row[j];
        }
      }
    return system.solve(system.gradient, 1e-9);
  }

  /// The matrix row after row, but for its last entry, which is 1. It acts on pixels less origin_.
  std::array<double, 8> h_{};
  std::array<double, 2> origin_{};
};

} // namespace viennacl_ext::tracking

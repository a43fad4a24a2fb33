#pragma once
/// \file
/// Real cameras. A camera's frame has x right, y down and z ahead.

#include <viennacl_ext/geometry/rig.hpp>

#include <Eigen/Geometry>

#include <array>
#include <cmath>
#include <optional>

namespace viennacl_ext::geometry {

enum class lens_model {
  pinhole,    ///< OpenCV's coefficients: k1 k2 p1 p2 k3 k4 k5 k6 s1 s2 s3 s4 τx τy
  equidistant ///< a fisheye, with k1 k2 k3 k4
};

inline const char* to_string(lens_model lens) {
  return viennacl_ext::detail::name_of(lens, {"pinhole", "equidistant"});
}

struct camera {
  /// fx, skew, cx; 0, fy, cy; 0, 0, 1. Pixel centres are at whole coordinates.
  Eigen::Matrix3d matrix = Eigen::Matrix3d::Identity();
  lens_model lens = lens_model::pinhole;
  std::array<double, 14> distortion{};
};

namespace detail {

inline constexpr double degree = 3.14159265358979323846 / 180;

inline bool is_camera_matrix(const Eigen::Matrix3d& k) {
  return k.cwiseAbs().maxCoeff() <= most_length && k.allFinite() && k(0, 0) >= least_length &&
         k(1, 1) >= least_length && k(1, 0) == 0 && k.row(2) == Eigen::RowVector3d::UnitZ();
}

/// Files round their numbers, some to four places.
inline bool is_rotation(const Eigen::Matrix3d& r) {
  return (r * r.transpose() - Eigen::Matrix3d::Identity()).norm() < 1e-3 && r.determinant() > 0;
}

} // namespace detail

/// Where a camera sees things.
class projection {
public:
  explicit projection(const camera& eye) : eye_(eye) {
    if (!detail::is_camera_matrix(eye.matrix))
      throw argument_error("a camera's matrix must be fx, skew, cx; 0, fy, cy; 0, 0, 1, with "
                           "positive focal lengths");
    for (const double coefficient : eye.distortion)
      if (!std::isfinite(coefficient))
        throw argument_error("a camera's distortion must be finite");
    to_pixels_ = is_fisheye() ? eye.matrix : eye.matrix * sensor_tilt();
    least_cosine_ = std::cos(widest_angle());
  }

  /// The pixel in `direction`. Nothing beyond the angle at which the lens's polynomial turns back,
  /// since that would show a false copy of the scene.
  std::optional<Eigen::Vector2d> operator()(const Eigen::Vector3d& direction) const {
    if (!(direction.z() > least_cosine_ * direction.norm()))
      return std::nullopt;
    return (to_pixels_ * distorted(direction).homogeneous()).hnormalized();
  }

private:
  bool is_fisheye() const { return eye_.lens == lens_model::equidistant; }

  double radial_factor(double r2) const {
    const auto& k = eye_.distortion;
    return (1 + r2 * (k[0] + r2 * (k[1] + r2 * k[4]))) /
           (1 + r2 * (k[5] + r2 * (k[6] + r2 * k[7])));
  }

  double radius_at(double angle) const {
    if (!is_fisheye())
      return std::tan(angle) * radial_factor(std::pow(std::tan(angle), 2));
    const auto& k = eye_.distortion;
    const double a2 = angle * angle;
    return angle * (1 + a2 * (k[0] + a2 * (k[1] + a2 * (k[2] + a2 * k[3]))));
  }

  Eigen::Vector2d distorted(const Eigen::Vector3d& direction) const {
    if (is_fisheye())
      return direction.head<2>().normalized() *
             radius_at(std::atan2(direction.head<2>().norm(), direction.z()));
    const auto& k = eye_.distortion;
    const double x = direction.x() / direction.z(), y = direction.y() / direction.z();
    const double r2 = x * x + y * y, radial = radial_factor(r2);
    return {x * radial + 2 * k[2] * x * y + k[3] * (r2 + 2 * x * x) + r2 * (k[8] + r2 * k[9]),
            y * radial + 2 * k[3] * x * y + k[2] * (r2 + 2 * y * y) + r2 * (k[10] + r2 * k[11])};
  }

  Eigen::Matrix3d sensor_tilt() const {
    const Eigen::Matrix3d tilt(Eigen::AngleAxisd(-eye_.distortion[13], Eigen::Vector3d::UnitY()) *
                               Eigen::AngleAxisd(-eye_.distortion[12], Eigen::Vector3d::UnitX()));
    Eigen::Matrix3d onto_sensor;
    onto_sensor << tilt(2, 2), 0, -tilt(0, 2), 0, tilt(2, 2), -tilt(1, 2), 0, 0, 1;
    return onto_sensor * tilt;
  }

  /// One fall does not count: fitted rational models often have a pole right beside a zero.
  double widest_angle() const {
    const double step = 0.5 * detail::degree;
    const int last = is_fisheye() ? 359 : 179, falls_that_count = 4;
    int peak = 0;
    for (int i = 1; i <= last && i - peak <= falls_that_count; ++i)
      if (radius_at(i * step) > radius_at((i - 1) * step))
        peak = i;
    return peak * step;
  }

  camera eye_;
  Eigen::Matrix3d to_pixels_;
  double least_cosine_ = 0;
};

} // namespace viennacl_ext::geometry

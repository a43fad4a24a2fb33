#pragma once
/// \file
/// The renderer's cameras in the terms of geometry/, a still scene, and lenses of every kind.

#include <viennacl_ext/geometry/rectification.hpp>
#include <viennacl_ext/synthetic/street.hpp>

namespace test {

namespace vx = viennacl_ext;
namespace geometry = vx::geometry;
using geometry::detail::degree;

/// The street with nothing in it moving.
inline vx::synthetic::scene still_street() {
  vx::synthetic::scene bodies = vx::synthetic::street();
  for (vx::synthetic::body& each : bodies)
    each.velocity = {};
  return bodies;
}

inline Eigen::Vector3d as_eigen(vx::synthetic::vec3 v) {
  return {v.x, v.y, v.z};
}

/// From the camera's frame to the world's.
inline Eigen::Isometry3d pose_of(const vx::synthetic::camera& eye) {
  Eigen::Isometry3d pose(Eigen::Translation3d(as_eigen(eye.position)));
  for (int axis = 0; axis < 3; ++axis)
    pose.linear().col(axis) = as_eigen(eye.axes[axis]);
  return pose;
}

inline geometry::rectified_rig rig_of(const vx::synthetic::camera& left, double baseline) {
  const auto [width, height] = left.size;
  return {left.size, left.focal, left.focal, (width - 1) / 2.0, (height - 1) / 2.0, baseline};
}

inline geometry::camera camera_of(const vx::synthetic::camera& eye) {
  const geometry::rectified_rig rig = rig_of(eye, 1);
  geometry::camera same;
  same.matrix << eye.focal, 0, rig.centre_x, 0, eye.focal, rig.centre_y, 0, 0, 1;
  same.distortion[0] = eye.k1;
  return same;
}

inline geometry::raw_rig rig_of(const vx::synthetic::camera& first,
                                const vx::synthetic::camera& second) {
  return {first.size, camera_of(first), camera_of(second),
          pose_of(second).inverse() * pose_of(first)};
}

inline double degrees_of(const Eigen::Matrix3d& rotation) {
  return Eigen::AngleAxisd(rotation).angle() / degree;
}

/// For images of 640x480: pinholes with 4, 5, 8, 12 and 14 coefficients, and a fisheye.
inline std::vector<geometry::camera> every_lens() {
  const std::array<double, 14> all{-0.28, 0.09, 1e-3,  -2e-3, -0.01, 0.03, 0.02,
                                   0.004, 2e-3, -1e-3, -3e-3, 1e-3,  0.02, -0.03};
  geometry::camera eye;
  eye.matrix << 430, 0, 325.5, 0, 425, 236.25, 0, 0, 1;
  std::vector<geometry::camera> lenses;
  for (const int count : {4, 5, 8, 12, 14}) {
    std::copy_n(all.begin(), count, eye.distortion.begin());
    lenses.push_back(eye);
  }
  lenses.push_back({eye.matrix, geometry::lens_model::equidistant, {-0.02, 0.03, -0.04, 0.01}});
  return lenses;
}

inline geometry::raw_rig rig_with(const geometry::camera& lens) {
  return {{640, 480},
          lens,
          lens,
          Eigen::Translation3d(-0.12, 0.004, 0.007) *
              Eigen::AngleAxisd(0.06, Eigen::Vector3d(1, -2, 1).normalized())};
}

} // namespace test

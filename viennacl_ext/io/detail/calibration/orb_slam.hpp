#pragma once
/// \file
/// The settings of ORB-SLAM2 and ORB-SLAM3.

#include <viennacl_ext/io/detail/calibration/cameras.hpp>

namespace viennacl_ext::io::detail {

/// As the examples that rectify EuRoC's images have it.
inline projecting_camera orb_slam_camera(const key_table& keys, const std::string& prefix) {
  const entry& width = keys[prefix + "width"];
  return {width,
          {width.side(), keys[prefix + "height"].side()},
          {camera_of(keys[prefix + "K"].camera_matrix(), lens_model::pinhole, keys[prefix + "D"]),
           keys[prefix + "R"].rotation()},
          projector(keys[prefix + "P"])};
}

/// Camera.bf is the baseline times fx.
inline calibration orb_slam_rectified(const key_table& keys, const geometry::camera& eye,
                                      extent size) {
  const entry& length = keys.at({"Stereo.b", "Camera.bf"});
  if (eye.distortion != geometry::camera().distortion)
    throw length.fault("stands beside one camera with distortion, as for a depth camera; a raw "
                       "stereo rig needs both cameras");
  const Eigen::Matrix3d& k = eye.matrix;
  const double baseline =
      length.as_baseline(length.number() / (keys.has_any({"Stereo.b"}) ? 1 : k(0, 0)));
  return {std::nullopt,
          geometry::rectification{{size, k(0, 0), k(1, 1), k(0, 2), k(1, 2), baseline}, {}}};
}

inline calibration from_orb_slam(const key_tables& tables, const calibration_options& /*options*/) {
  const key_table keys = merged(tables);
  const entry* to_body = keys.find({"IMU.T_b_c1", "Tbc"});
  calibration found;
  if (keys.has_any({"LEFT.K"})) {
    found = calibration_of(orb_slam_camera(keys, "LEFT."), orb_slam_camera(keys, "RIGHT."));
  } else {
    const std::string type = keys.has_any({"Camera.type"}) ? keys["Camera.type"].word() : "pinhole";
    if (type != "pinhole" && type != "rectified" && type != "kannalabrandt8")
      throw keys["Camera.type"].fault("must be PinHole, Rectified or KannalaBrandt8");
    const lens_model lens =
        type == "kannalabrandt8" ? lens_model::equidistant : lens_model::pinhole;
    const extent size = keys.has_any({"Camera.width"})
                            ? extent{keys["Camera.width"].side(), keys["Camera.height"].side()}
                            : extent{};
    const geometry::camera first =
        camera_of_scalars(keys, keys.has_any({"Camera1.fx"}) ? "Camera1." : "Camera.", lens);
    // From the second camera's frame to the first's.
    const entry* to_first = keys.find({"Stereo.T_c1_c2", "Tlr"});
    found = type == "rectified" ? orb_slam_rectified(keys, {first.matrix}, size)
            : to_first == nullptr
                ? orb_slam_rectified(keys, first, size)
                : raw_calibration({size, first, camera_of_scalars(keys, "Camera2.", lens),
                                   transform_of(*to_first).inverse()},
                                  *to_first);
  }
  // Beside LEFT.K, ORB-SLAM sees only rectified images, so its camera is the rectified one.
  if (to_body != nullptr)
    found.first_to_body = transform_of(*to_body) *
                          Eigen::Quaterniond(keys.has_any({"LEFT.K"}) ? keys["LEFT.R"].rotation()
                                                                      : Eigen::Matrix3d::Identity())
                              .normalized();
  return found;
}

} // namespace viennacl_ext::io::detail

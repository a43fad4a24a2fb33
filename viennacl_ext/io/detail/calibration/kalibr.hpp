#pragma once
/// \file
/// Kalibr's chains, also as OpenVINS and MSCKF-VIO keep them, and EuRoC's sensor.yaml, which
/// describes a camera in the same way.

#include <viennacl_ext/io/detail/calibration/cameras.hpp>

namespace viennacl_ext::io::detail {

inline geometry::camera kalibr_camera(const key_table& keys, const std::string& prefix) {
  if (const entry& model = keys[prefix + "camera_model"]; model.word() != "pinhole")
    throw model.fault("must be pinhole; calibrate a wide lens as pinhole-equi");
  const entry& intrinsics = keys[prefix + "intrinsics"];
  return camera_of(camera_matrix_of(intrinsics.matrix<4>(), intrinsics),
                   lens_named(keys[prefix + "distortion_model"]),
                   keys.at({prefix + "distortion_coefficients", prefix + "distortion_coeffs"}));
}

inline calibration from_euroc(const key_tables& tables, const calibration_options& /*options*/) {
  require_two_cameras(tables);
  const key_table &first = tables[0], &second = tables[1];
  const Eigen::Isometry3d to_body = transform_of(first["T_BS"]);
  const geometry::raw_rig raw{first["resolution"].size(), kalibr_camera(first, ""),
                              kalibr_camera(second, ""),
                              transform_of(second["T_BS"]).inverse() * to_body};
  require_one_size(raw.size, second["resolution"].size(), second["resolution"]);
  calibration found = raw_calibration(raw, second["T_BS"]);
  found.first_to_body = to_body;
  return found;
}

/// Kalibr's T_a_b takes points from the frame of b to that of a. The body is the IMU.
inline calibration from_kalibr(const key_tables& tables, const calibration_options& options) {
  const key_table keys = merged(tables);
  const auto [first, second] = options.cameras.value_or(std::array{0, 1});
  const auto prefix = [](int camera) { return concat("cam", camera, '.'); };
  const auto to_imu = [&](int camera) -> std::optional<Eigen::Isometry3d> {
    if (const entry* pose = keys.find({prefix(camera) + "T_cam_imu"}))
      return transform_of(*pose).inverse();
    const entry* pose = keys.find({prefix(camera) + "T_imu_cam"});
    return pose != nullptr ? std::optional(transform_of(*pose)) : std::nullopt;
  };
  geometry::raw_rig raw{keys[prefix(first) + "resolution"].size(),
                        kalibr_camera(keys, prefix(first)), kalibr_camera(keys, prefix(second))};
  const entry& second_size = keys[prefix(second) + "resolution"];
  require_one_size(raw.size, second_size.size(), second_size);

  const std::string last = prefix(std::max(first, second));
  const std::optional<Eigen::Isometry3d> first_to_imu = to_imu(first),
                                         second_to_imu = to_imu(second);
  if (first_to_imu && second_to_imu && !keys.has_any({last + "T_cn_cnm1"})) {
    raw.first_to_second = second_to_imu->inverse() * *first_to_imu;
  } else {
    Eigen::Isometry3d along_chain = Eigen::Isometry3d::Identity();
    for (int camera = std::min(first, second); camera < std::max(first, second); ++camera)
      along_chain = transform_of(keys[prefix(camera + 1) + "T_cn_cnm1"]) * along_chain;
    raw.first_to_second = first < second ? along_chain : along_chain.inverse();
  }
  calibration found =
      raw_calibration(raw, keys.at({last + "T_cn_cnm1", last + "T_cam_imu", last + "T_imu_cam"}));
  found.first_to_body = first_to_imu;
  return found;
}

} // namespace viennacl_ext::io::detail

#pragma once
/// \file
/// The files that come with KITTI's and Middlebury's images.

#include <viennacl_ext/io/detail/calibration/cameras.hpp>

namespace viennacl_ext::io::detail {

/// The projections P0 to P3 of the benchmarks, or calib_cam_to_cam.txt with its raw cameras.
inline calibration kitti_rig(const key_table& keys, int first, int second) {
  calibration found;
  found.reading = concat("that of the cameras ", first, " and ", second);
  const auto key = [&](const char* name, int camera) -> const entry& {
    return keys[concat(name, "_0", camera)];
  };
  const bool is_raw = keys.has_any({"K_00", "K_01", "K_02", "K_03"});
  std::optional<std::array<geometry::rectified_camera, 2>> views;
  if (is_raw) {
    const auto view = [&](int n) {
      return geometry::rectified_camera{
          camera_of(key("K", n).camera_matrix(), lens_model::pinhole, key("D", n)),
          key("R_rect", n).rotation()};
    };
    const auto from_zero = [&](int n) {
      return rigid(key("R", n).rotation(), key("T", n).matrix<3>());
    };
    views = {view(first), view(second)};
    found.raw = {key("S", first).size(), views->front().raw, views->back().raw,
                 from_zero(second) * from_zero(first).inverse()};
    require_one_size(found.raw->size, key("S", second).size(), key("S", second));
    key("T", second).as_baseline(found.raw->first_to_second.translation().norm());
  }
  const bool is_short = keys.has_any({"P0", "P1", "P2", "P3"});
  const auto projection = [&](int n) {
    return projector(is_short ? keys[concat('P', n)] : key("P_rect", n));
  };
  const bool has_size = is_raw || keys.has_any({concat("S_rect_0", first)});
  const std::array<projector, 2> both{projection(first), projection(second)};
  found.rectified =
      rectification_of(both[0], both[1], has_size ? key("S_rect", first).size() : extent{}, views);
  return found;
}

/// Cameras 0 and 1 are grey, and 2 and 3 colour.
inline calibration from_kitti(const key_tables& tables, const calibration_options& options) {
  const key_table keys = merged(tables);
  if (options.cameras)
    return kitti_rig(keys, options.cameras->front(), options.cameras->back());
  if (!keys.has_any({"P0", "P1", "P_rect_00", "P_rect_01"}))
    return kitti_rig(keys, 2, 3);
  calibration grey = kitti_rig(keys, 0, 1);
  // What write_calibration writes, and KITTI does not.
  grey.is_in_metres = keys.has_any({"P0"}) && keys.has_any({"S_rect_00"});
  if (keys.has_any({"P3", "P_rect_03"})) {
    grey.rivals = {kitti_rig(keys, 2, 3)};
    grey.rivals.front().is_colour = true;
    grey.is_colour = false;
  }
  return grey;
}

inline calibration from_middlebury(const key_tables& tables,
                                   const calibration_options& /*options*/) {
  const key_table keys = merged(tables);
  const Eigen::Matrix3d left = keys["cam0"].camera_matrix();
  keys["cam1"].camera_matrix(); // doffs holds all that it adds
  const geometry::rectified_rig rig{{keys["width"].side(), keys["height"].side()},
                                    left(0, 0),
                                    left(1, 1),
                                    left(0, 2),
                                    left(1, 2),
                                    keys["baseline"].as_baseline(keys["baseline"].number()),
                                    keys["doffs"].number()};
  return {std::nullopt, geometry::rectification{rig, {}}};
}

} // namespace viennacl_ext::io::detail

#pragma once
/// \file
/// ROS's camera_info, as a file or an echoed message, and the cameras of an ost.txt.

#include <viennacl_ext/io/detail/calibration/cameras.hpp>

namespace viennacl_ext::io::detail {

/// The numbers are those of the whole sensor; the images show its `roi`, binned.
inline projecting_camera ros_camera(const key_table& keys) {
  const entry& width = keys.at({"image_width", "width"});
  const extent sensor{width.side(), keys.at({"image_height", "height"}).side()};
  projector rectified(keys.at({"projection_matrix", "projection", "P"}));
  const entry& distortion = keys.at({"distortion_coefficients", "distortion", "D"});
  // Without a name, four tell a fisheye: ROS's calibrator gives a pinhole five or more.
  const lens_model lens = keys.has_any({"distortion_model"}) ? lens_named(keys["distortion_model"])
                          : distortion.words.size() == 4     ? lens_model::equidistant
                                                             : lens_model::pinhole;
  geometry::camera raw =
      camera_of(keys.at({"camera_matrix", "camera matrix", "K"}).camera_matrix(), lens, distortion);

  const auto whole_or = [&](const char* key, int usual) {
    return keys.number_or_zero({key}) == 0 ? usual : keys[key].side();
  };
  const Eigen::Vector2d corner(whole_or("roi.x_offset", 0), whole_or("roi.y_offset", 0));
  const int binning_x = whole_or("binning_x", 1), binning_y = whole_or("binning_y", 1);
  const extent size{whole_or("roi.width", sensor.width) / binning_x,
                    whole_or("roi.height", sensor.height) / binning_y};
  if (size.empty())
    throw width.fault("leaves no pixels after the binning");
  for (Eigen::Matrix3d* matrix : {&raw.matrix, &rectified.matrix})
    *matrix = cropped_and_scaled(*matrix, corner, {1.0 / binning_x, 1.0 / binning_y});
  return {width,
          size,
          {raw, keys.at({"rectification_matrix", "rectification", "R"}).rotation()},
          rectified};
}

inline calibration from_ros(const key_tables& tables, const calibration_options& /*options*/) {
  require_two_cameras(tables);
  const std::array given{ros_camera(tables[0]), ros_camera(tables[1])};
  // The files are out of order if the second is of an origin that has the other camera to its
  // right, or below it.
  const bool reversed = given[1].rectified.shift.isZero(0) && given[0].rectified.shift.sum() < 0;
  const projecting_camera &first = given[reversed ? 1 : 0], &second = given[reversed ? 0 : 1];
  // Regions at different heights leave the files' own rectification without common rows.
  if (tables[0].number_or_zero({"roi.y_offset"}) != tables[1].number_or_zero({"roi.y_offset"}))
    return {raw_rig_of(first, second), std::nullopt};
  return calibration_of(first, second);
}

} // namespace viennacl_ext::io::detail

#pragma once
/// \file
/// Calibration files. Needs Eigen and yaml-cpp. Everything here throws file_error.

#include <viennacl_ext/io/detail/calibration_formats.hpp>
#include <viennacl_ext/io/detail/calibration_syntax.hpp>

namespace viennacl_ext::io {

struct calibration_options {
  /// Metres in the files' unit of length. Without it, that is millimetres for Middlebury and metres
  /// for the rest, though OpenCV's is whatever the calibration board was measured in.
  std::optional<double> unit{};
  /// The first and the second of KITTI's cameras 0 to 3. Without it, the lowest pair in the file.
  std::optional<std::array<int, 2>> cameras{};
};

namespace detail {

inline calibration interpret(calibration_format format, const std::vector<key_table>& tables,
                             const calibration_options& options) {
  key_table all = tables.front();
  std::for_each(tables.begin() + 1, tables.end(), [&](const key_table& more) { all.merge(more); });
  if (options.cameras && format != calibration_format::kitti)
    throw file_error(all.files(), "only KITTI's files have cameras to choose from");
  if (format == calibration_format::opencv)
    return from_opencv(all);
  if (format == calibration_format::kitti)
    return from_kitti(all, options.cameras);
  if (format == calibration_format::middlebury)
    return from_middlebury(all);
  if (tables.size() != 2)
    throw file_error(all.files(), concat("a rig needs the ", to_string(format),
                                         " calibrations of 2 cameras, not ", tables.size()));
  return (format == calibration_format::ros ? from_ros : from_euroc)(tables[0], tables[1]);
}

} // namespace detail

/// Reads a rig's calibration from all of its files: OpenCV's YAML, ROS's camera_info or ost.txt,
/// EuRoC's sensor.yaml, KITTI's or Middlebury's, told by their content. EuRoC's come in the order
/// of the images. A refusal names the file and the key.
inline geometry::calibration read_calibration(const std::vector<std::filesystem::path>& files,
                                              const calibration_options& options = {}) {
  using namespace detail;
  if (files.empty())
    throw argument_error("a calibration needs at least one file");
  if (options.unit)
    viennacl_ext::detail::require_between("the unit of length", *options.unit, 1e-9, 1e9);
  calibration_file whole = parse_calibration(files.front());
  for (auto path = files.begin() + 1; path != files.end(); ++path) {
    const calibration_file part = parse_calibration(*path);
    if (part.format != whole.format)
      throw file_error(*path,
                       concat("it is in ", to_string(part.format), "'s form, but ",
                              files.front().string(), " is in ", to_string(whole.format), "'s"));
    whole.tables.insert(whole.tables.end(), part.tables.begin(), part.tables.end());
  }

  calibration found = interpret(whole.format, whole.tables, options);
  const double unit =
      options.unit.value_or(whole.format == calibration_format::middlebury ? 1e-3 : 1);
  if (found.raw)
    found.raw->first_to_second.translation() *= unit;
  if (found.rectified)
    found.rectified->rig.baseline *= unit;
  const double baseline = found.raw ? found.raw->first_to_second.translation().norm() : 0;
  if (!options.unit && baseline > (whole.format == calibration_format::opencv ? 1 : 10))
    found.warnings.push_back(concat("its baseline of ", baseline,
                                    " is taken as metres; give the unit if it is another"));
  return found;
}

/// Writes a rig as KITTI's P0 and P1, in metres, and its size as S_rect_00.
inline void write_calibration(output_file& file, const geometry::rectified_rig& rig) {
  const auto projection = [&](double centre_x, double shift) {
    return detail::joined(std::array<double, 12>{rig.focal_x, 0, centre_x, rig.focal_x * shift, 0,
                                                 rig.focal_y, rig.centre_y, 0, 0, 0, 1, 0});
  };
  file.write("P0: " + projection(geometry::detail::checked(rig).centre_x, 0) +
             "\nP1: " + projection(rig.centre_x + rig.disparity_offset, -rig.baseline) + '\n');
  if (!rig.size.empty())
    file.write(concat("S_rect_00: ", rig.size.width, ' ', rig.size.height, '\n'));
}

inline void write_calibration(const std::filesystem::path& path,
                              const geometry::rectified_rig& rig) {
  detail::write_whole(path, [&](output_file& file) { write_calibration(file, rig); });
}

} // namespace viennacl_ext::io

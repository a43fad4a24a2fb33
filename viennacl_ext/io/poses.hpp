#pragma once
/// \file
/// KITTI's pose files: a line for each frame, with the top three rows of its pose. A frame without
/// one has twelve NaNs. Needs Eigen. Everything here throws file_error.

#include <viennacl_ext/io/text.hpp>

#include <Eigen/Geometry>

namespace viennacl_ext::io {

using trajectory = std::vector<std::optional<Eigen::Isometry3d>>;

inline trajectory read_poses(const std::filesystem::path& path) {
  using namespace detail;
  trajectory poses;
  const std::string text = read_text(path, 1 << 30);
  for (const std::string_view line : lines_of(text)) {
    const std::vector<std::string_view> words = split(line, blanks);
    Eigen::Isometry3d pose = Eigen::Isometry3d::Identity();
    bool complete = words.size() == 12;
    for (int i = 0; complete && i < 12; ++i) {
      const std::optional<double> value = number_in(words[i]);
      complete = value.has_value();
      pose(i / 4, i % 4) = value.value_or(0);
    }
    const bool is_lost = pose.affine().array().isNaN().all();
    if (!complete || !(is_lost || pose.matrix().allFinite()))
      throw file_error(path, concat("the pose of frame ", poses.size(), " is not 12 numbers"));
    poses.push_back(is_lost ? std::nullopt : std::optional(pose));
  }
  return poses;
}

/// Appends, so a long run can write its poses as they come.
inline void write_poses(output_file& file, const trajectory& poses) {
  std::string text;
  for (const std::optional<Eigen::Isometry3d>& pose : poses) {
    std::array<double, 12> rows{};
    for (int i = 0; i < 12; ++i)
      rows[i] = pose ? (*pose)(i / 4, i % 4) : NAN;
    text += detail::joined(rows) + '\n';
  }
  file.write(text);
}

inline void write_poses(const std::filesystem::path& path, const trajectory& poses) {
  detail::write_whole(path, [&](output_file& file) { write_poses(file, poses); });
}

/// Appends a line with the 36 numbers of a step's covariance, or with NaNs for a frame without one.
inline void write_covariance(output_file& file,
                             const std::optional<Eigen::Matrix<double, 6, 6>>& covariance) {
  std::array<double, 36> values{};
  for (std::size_t i = 0; i < values.size(); ++i)
    values[i] = covariance ? covariance->data()[i] : NAN;
  file.write(detail::joined(values) + '\n');
}

} // namespace viennacl_ext::io

#pragma once
/// \file
/// Tells a calibration file's format by its content, and takes it apart into keys.

#include <viennacl_ext/io/detail/calibration_keys.hpp>

#include <yaml-cpp/yaml.h>

namespace viennacl_ext::io::detail {

enum class calibration_format { opencv, ros, euroc, kitti, middlebury };

inline const char* to_string(calibration_format format) {
  constexpr std::array<const char*, 5> names{"OpenCV", "ROS", "EuRoC", "KITTI", "Middlebury"};
  return names[static_cast<std::size_t>(format)];
}

struct calibration_file {
  calibration_format format;
  std::vector<key_table> tables; ///< one, but for an ost.txt of several cameras
};

inline constexpr std::size_t most_calibration_bytes = 1 << 20;

/// Lines of a key, `separator` and numbers.
inline key_table keyed_lines(const std::filesystem::path& path, std::string_view text,
                             char separator) {
  key_table table(path.string());
  for (const std::string_view line : lines_of(text))
    if (const std::size_t end = line.find(separator); end < line.size()) {
      const auto words = split(line.substr(end + 1), " \t[];,");
      table.add({path, std::string(trimmed(line.substr(0, end))), {words.begin(), words.end()}});
    }
  return table;
}

/// KITTI's projections without their labels: two or four lines of 12 numbers are P0 and on.
inline std::optional<key_table> unlabelled_projections(const std::filesystem::path& path,
                                                       std::string_view text) {
  constexpr std::size_t numbers = 12;
  const std::vector<std::string_view> lines = lines_of(text);
  if (lines.size() != 2 && lines.size() != 4)
    return std::nullopt;
  key_table table(path.string());
  for (std::size_t camera = 0; camera < lines.size(); ++camera) {
    const auto words = split(lines[camera], " \t,");
    if (words.size() != numbers || !number_in(words.front()))
      return std::nullopt;
    table.add({path, concat('P', camera), {words.begin(), words.end()}});
  }
  // No camera has a focal length of a pixel or less, and no rotation has a greater entry.
  if (std::abs(table["P0"].numbers().front()) <= 1)
    throw file_error(path, "its rows look like poses, not like the projections of cameras");
  return table;
}

/// ROS's ost.txt: each camera starts with [image], and a key's numbers are on the lines below it.
inline std::vector<key_table> ost_cameras(const std::filesystem::path& path,
                                          std::string_view text) {
  std::vector<key_table> cameras;
  entry* open = nullptr;
  for (const std::string_view line : lines_of(text)) {
    const auto words = split(line, blanks);
    if (line == "[image]") {
      cameras.emplace_back(path.string());
      open = nullptr;
    } else if (open != nullptr && (number_in(words.front()) || words.size() > 2)) {
      open->words.insert(open->words.end(), words.begin(), words.end());
    } else if (!cameras.empty()) {
      open = &cameras.back().add({path, std::string(line)});
    }
  }
  return cameras;
}

/// The top level of a YAML file. A matrix is a map that holds its numbers as `data`.
inline key_table yaml_keys(const std::filesystem::path& path, std::string text) {
  // OpenCV's first line, %YAML:1.0, is not YAML.
  if (const std::size_t start = text.find("%YAML"); start < text.size())
    text[start] = '#';
  key_table table(path.string());
  try {
    const YAML::Node root = YAML::Load(text);
    if (!root.IsMap())
      return table;
    std::size_t room = 4 * most_calibration_bytes; // aliases could multiply the text
    for (const auto& item : root) {
      const YAML::Node& value = item.second;
      const YAML::Node data = value.IsMap() && value["data"] ? value["data"] : value;
      entry& own = table.add({path, item.first.Scalar().substr(0, 100)});
      const auto take = [&](const YAML::Node& word) {
        if (word.Scalar().size() >= room)
          throw own.fault("is too long");
        room -= own.words.emplace_back(word.Scalar()).size() + 1;
      };
      if (data.IsScalar())
        take(data);
      else if (data.IsSequence())
        for (const YAML::Node& row : data)
          row.IsSequence() && row.size() > 0 ? void(std::for_each(row.begin(), row.end(), take))
                                             : take(row);
    }
  } catch (const YAML::Exception& fault) {
    throw file_error(path, concat("it is no calibration in a known form, or its YAML is broken at "
                                  "line ",
                                  fault.mark.line + 1, ": ", fault.msg));
  }
  return table;
}

inline calibration_file parse_calibration(const std::filesystem::path& path) {
  const std::string text = read_text(path, most_calibration_bytes);
  if (trimmed(text).empty())
    throw file_error(path, "the file is empty");
  if (trimmed(text).front() == '<')
    throw file_error(path, "XML cannot be read; let OpenCV save the calibration as .yml");
  if (auto cameras = ost_cameras(path, text); !cameras.empty())
    return {calibration_format::ros, std::move(cameras)};
  if (key_table keys = keyed_lines(path, text, '='); keys.has_any({"cam0", "cam1", "doffs"}))
    return {calibration_format::middlebury, {std::move(keys)}};

  if (std::optional<key_table> projections = unlabelled_projections(path, text))
    return {calibration_format::kitti, {std::move(*projections)}};

  // OpenCV's files have a P1 and a P2 too, but beside its R and T.
  key_table lines = keyed_lines(path, text, ':');
  if (lines.has_any({"P0", "P3", "P_rect_00", "P_rect_02", "K_00", "K_02"}) ||
      (lines.has_any({"P1", "P2"}) && !lines.has_any({"R", "T", "R1", "rows"})))
    return {calibration_format::kitti, {std::move(lines)}};

  key_table keys = yaml_keys(path, text);
  if (keys.has_any({"T_BS", "intrinsics"}))
    return {calibration_format::euroc, {std::move(keys)}};
  if (keys.has_any({"camera_matrix", "projection_matrix", "rectification_matrix", "binning_x"}))
    return {calibration_format::ros, {std::move(keys)}};
  if (keys.has_any({"M1", "K1", "cameraMatrix1", "D1", "R", "T", "R1", "P1"}))
    return {calibration_format::opencv, {std::move(keys)}};
  throw file_error(path, "it is no calibration of OpenCV, ROS, EuRoC, KITTI or Middlebury");
}

} // namespace viennacl_ext::io::detail

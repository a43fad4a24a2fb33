#pragma once
/// \file
/// Names that stand for many files: folders, and patterns such as left/%06d.png.

#include <viennacl_ext/io/file.hpp>

#include <array>
#include <optional>
#include <set>

namespace viennacl_ext::io {

namespace detail {

inline constexpr const char* decimal_digits = "0123456789";

inline std::string without_leading_zeros(const std::string& digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

inline std::filesystem::path folder_of(const std::filesystem::path& file) {
  return file.has_parent_path() ? file.parent_path() : ".";
}

} // namespace detail

/// With leading zeros up to so many digits.
inline std::string padded(const std::string& number, std::size_t digits) {
  return std::string(std::max(digits, number.size()) - number.size(), '0') + number;
}

/// Of the names of frames that have no files: 000000 and on.
inline constexpr std::size_t position_digits = 6;

/// A name with one %d or %0Nd in its last part.
class name_pattern {
public:
  static std::optional<name_pattern> of(const std::filesystem::path& path) {
    constexpr std::size_t longest_width = 3; // with its 0
    const std::string name = path.filename().string();
    for (std::size_t at = name.find('%'); at < name.size(); at = name.find('%', at + 1)) {
      const std::size_t end =
          std::min(name.find_first_not_of(detail::decimal_digits, at + 1), name.size());
      const std::string width = name.substr(at + 1, end - at - 1);
      if (name[end] == 'd' &&
          (width.empty() || (width[0] == '0' && width.size() > 1 && width.size() <= longest_width)))
        return name_pattern(detail::folder_of(path), name.substr(0, at), name.substr(end + 1),
                            width.empty() ? 1 : std::stoul(width));
    }
    return std::nullopt;
  }

  const std::filesystem::path& folder() const { return folder_; }
  const std::string& before() const { return before_; }
  const std::string& after() const { return after_; }
  std::size_t digits() const { return digits_; }

  /// `number` is decimal digits without leading zeros.
  std::filesystem::path with(const std::string& number) const {
    return folder_ / (before_ + padded(number, digits_) + after_);
  }

  /// The number that gives this file's name, if there is one.
  std::optional<std::string> number_of(const std::filesystem::path& file) const {
    const std::string name = file.filename().string();
    if (name.size() <= before_.size() + after_.size())
      return std::nullopt;
    const std::string number = detail::without_leading_zeros(
        name.substr(before_.size(), name.size() - before_.size() - after_.size()));
    const bool fits = number.find_first_not_of(detail::decimal_digits) == std::string::npos &&
                      with(number).filename() == name;
    return fits ? std::optional(number) : std::nullopt;
  }

private:
  name_pattern(std::filesystem::path folder, std::string before, std::string after,
               std::size_t digits)
      : folder_(std::move(folder)), before_(std::move(before)), after_(std::move(after)),
        digits_(digits) {}

  std::filesystem::path folder_;
  std::string before_, after_;
  std::size_t digits_;
};

inline bool has_image_extension(const std::filesystem::path& path) {
  static const std::set<std::string> extensions{".png", ".jpg", ".jpeg", ".tif", ".tiff",
                                                ".pbm", ".pgm", ".ppm",  ".pnm"};
  return extensions.count(extension_of(path)) > 0;
}

inline bool has_video_extension(const std::filesystem::path& path) {
  static const std::set<std::string> extensions{
      ".3gp", ".asf",   ".avi",  ".flv", ".gif", ".h264", ".h265", ".hevc", ".m2ts",
      ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4",  ".mpeg", ".mpg",  ".mts",
      ".mxf", ".nut",   ".ogv",  ".ts",  ".vob", ".webm", ".wmv",  ".y4m"};
  return extensions.count(extension_of(path)) > 0;
}

/// The files that a folder, a pattern, or a name with one * in its last part stands for.
class file_set {
public:
  /// Nothing for the name of one file.
  static std::optional<file_set> of(const std::filesystem::path& path) {
    std::error_code reported_on_reading;
    const std::filesystem::file_status found = status(path, reported_on_reading);
    file_set made;
    if (is_directory(found)) {
      made.folder_ = path;
      return made;
    }
    const std::string name = path.filename().string();
    const std::size_t star = name.find('*');
    made.pattern_ = name_pattern::of(path);
    if (exists(found) || (!made.pattern_ && star > name.size()))
      return std::nullopt;
    made.folder_ = detail::folder_of(path);
    if (!made.pattern_)
      made.ends_ = {name.substr(0, star), name.substr(star + 1)};
    return made;
  }

  const std::filesystem::path& folder() const { return folder_; }
  const std::optional<name_pattern>& pattern() const { return pattern_; }

  /// Whether a file of this name in the folder is one of them. Hidden files are not.
  bool takes(const std::filesystem::path& file) const {
    if (pattern_)
      return pattern_->number_of(file).has_value();
    const std::string name = file.filename().string();
    const auto& [before, after] = ends_;
    return has_image_extension(file) && name.front() != '.' &&
           name.size() >= before.size() + after.size() &&
           name.compare(0, before.size(), before) == 0 &&
           name.compare(name.size() - after.size(), after.size(), after) == 0;
  }

private:
  std::filesystem::path folder_;
  std::optional<name_pattern> pattern_;
  std::pair<std::string, std::string> ends_;
};

/// The folders of the left and the right camera within one of EuRoC's or KITTI's, or within one
/// that has `left` and `right`.
inline std::optional<std::array<std::filesystem::path, 2>>
stereo_folders(const std::filesystem::path& root) {
  std::error_code absent;
  for (const auto& [left, right] : {std::pair("mav0/cam0", "mav0/cam1"),
                                    {"cam0", "cam1"},
                                    {"image_0", "image_1"},
                                    {"image_00", "image_01"},
                                    {"image_2", "image_3"},
                                    {"image_02", "image_03"},
                                    {"left", "right"}})
    if (is_directory(root / left, absent) && is_directory(root / right, absent))
      return {{root / left, root / right}};
  return std::nullopt;
}

} // namespace viennacl_ext::io

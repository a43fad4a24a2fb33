#include "input/sequence.hpp"

#include "run/console.hpp"

#include <viennacl_ext/io/file.hpp>

#include <map>
#include <regex>
#include <set>

namespace vclx {

namespace {

using vx::io::file_error;

constexpr const char* decimal_digits = "0123456789";

std::string without_leading_zeros(const std::string& digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

/// A name as the runs of digits in it, and what is left with each run cut down to one 0.
struct name_parts {
  std::string shape;
  std::vector<std::string> numbers;

  explicit name_parts(const std::string& name) {
    for (std::size_t at = 0, end = 0; at < name.size(); at = end) {
      end = std::min(name.find_first_not_of(decimal_digits, at), name.size());
      if (end > at)
        numbers.push_back(without_leading_zeros(name.substr(at, end - at)));
      shape += end > at ? '0' : name[end++];
    }
  }

  explicit name_parts(const sequence_file& file) : name_parts(file.path.stem().string()) {}
};

/// Sorts frame2 before frame10: numbers compare as text once each is preceded by its length.
void sort_naturally(sequence& files) {
  std::map<std::pair<std::string, std::string>, sequence_file> sorted;
  for (const sequence_file& file : files) {
    const std::string name = file.path.filename().string();
    const name_parts parts(name);
    std::string key;
    auto number = parts.numbers.begin();
    for (const char each : parts.shape) {
      key += each;
      if (each == '0') {
        key += static_cast<char>(number->size());
        key += *number++;
      }
    }
    sorted.emplace(std::pair(key, name), file);
  }
  std::transform(sorted.begin(), sorted.end(), files.begin(),
                 [](const auto& entry) { return entry.second; });
}

/// If three quarters of the names differ only in their numbers, leaves out and names the others.
/// Gives whether all that remain are alike.
bool keep_alike(sequence& files) {
  std::map<std::string, sequence> by_shape;
  for (const sequence_file& file : files)
    by_shape[name_parts(file).shape].push_back(file);
  for (const auto& [shape, alike] : by_shape)
    if (4 * alike.size() >= 3 * files.size()) {
      for (const sequence_file& file : files)
        if (name_parts(file).shape != shape)
          complain("warning: " + file.path.string() + " is left out, as it is not named like " +
                   alike.front().path.filename().string());
      files = alike;
      return true;
    }
  return false;
}

/// Numbers sorted files that are named alike by the first number that changes, as in 0001_cam0.png,
/// if it tells them apart.
bool number_by_name(sequence& files) {
  const std::vector<std::string> first = name_parts(files.front()).numbers,
                                 last = name_parts(files.back()).numbers;
  if (first.empty())
    return false;
  const auto changing =
      std::mismatch(first.begin(), first.end() - 1, last.begin()).first - first.begin();
  std::set<std::string> seen;
  for (sequence_file& file : files)
    seen.insert(file.number = name_parts(file).numbers[changing]);
  return seen.size() == files.size();
}

bool is_image(const fs::directory_entry& entry) {
  std::error_code reported_on_reading;
  return entry.path().filename().string().front() != '.' && has_image_extension(entry.path()) &&
         !entry.is_directory(reported_on_reading);
}

/// Pairs files with equal keys, provided that the keys tell them apart and pair most of them.
template <typename KeyOf>
std::vector<partners> pair_by(const sequence& first, const sequence& second, KeyOf key_of) {
  std::set<std::string> seen;
  std::map<std::string, std::size_t> unpaired;
  for (std::size_t i = 0; i < second.size(); ++i)
    if (!unpaired.emplace(key_of(second[i]), i).second)
      return {};
  std::vector<partners> pairs;
  for (std::size_t i = 0; i < first.size(); ++i) {
    if (!seen.insert(key_of(first[i])).second)
      return {};
    const auto found = unpaired.extract(key_of(first[i]));
    pairs.push_back({i, found ? std::optional(found.mapped()) : std::nullopt});
  }
  if (2 * (second.size() - unpaired.size()) < std::min(first.size(), second.size()))
    return {};
  for (const auto& [key, i] : unpaired)
    pairs.push_back({std::nullopt, i});
  return pairs;
}

} // namespace

std::optional<name_pattern> name_pattern::of(const fs::path& path) {
  const std::string name = path.filename().string();
  static const std::regex number("%(?:0([0-9]{1,2}))?d");
  std::smatch parts;
  if (!std::regex_search(name, parts, number))
    return std::nullopt;
  name_pattern pattern;
  pattern.folder_ = path.has_parent_path() ? path.parent_path() : ".";
  pattern.before_ = parts.prefix();
  pattern.after_ = parts.suffix();
  pattern.digits_ = parts[1].matched ? std::stoul(parts[1]) : 1;
  return pattern;
}

fs::path name_pattern::with(const std::string& number) const {
  return folder_ / (before_ + padded(number, digits_) + after_);
}

std::optional<std::string> name_pattern::number_of(const fs::path& file) const {
  const std::string name = file.filename().string();
  if (name.size() <= before_.size() + after_.size())
    return std::nullopt;
  const std::string number = without_leading_zeros(
      name.substr(before_.size(), name.size() - before_.size() - after_.size()));
  const bool fits = number.find_first_not_of(decimal_digits) == std::string::npos &&
                    with(number).filename() == name;
  return fits ? std::optional(number) : std::nullopt;
}

std::string padded(const std::string& number, std::size_t digits) {
  return std::string(std::max(digits, number.size()) - number.size(), '0') + number;
}

bool has_image_extension(const fs::path& path) {
  static const std::set<std::string> extensions{".png", ".jpg", ".jpeg", ".tif", ".tiff",
                                                ".pbm", ".pgm", ".ppm",  ".pnm"};
  return extensions.count(vx::io::extension_of(path)) > 0;
}

bool has_video_extension(const fs::path& path) {
  static const std::set<std::string> extensions{
      ".3gp", ".asf",   ".avi",  ".flv", ".gif", ".h264", ".h265", ".hevc", ".m2ts",
      ".m4v", ".mjpeg", ".mjpg", ".mkv", ".mov", ".mp4",  ".mpeg", ".mpg",  ".mts",
      ".mxf", ".nut",   ".ogv",  ".ts",  ".vob", ".webm", ".wmv",  ".y4m"};
  return extensions.count(vx::io::extension_of(path)) > 0;
}

bool is_sequence(const fs::path& path) {
  std::error_code reported_on_reading;
  const fs::file_status found = fs::status(path, reported_on_reading);
  return fs::is_directory(found) || (!fs::exists(found) && name_pattern::of(path));
}

sequence list_sequence(const fs::path& path) {
  std::error_code failure;
  const auto pattern = fs::is_directory(path, failure) ? std::nullopt : name_pattern::of(path);
  sequence files;
  for (const auto& entry : fs::directory_iterator(pattern ? pattern->folder() : path, failure)) {
    const auto number = pattern ? pattern->number_of(entry.path()) : std::nullopt;
    if (pattern ? number.has_value() : is_image(entry))
      files.push_back({entry.path(), number.value_or("")});
  }
  if (failure)
    throw file_error(path, "cannot be read: " + failure.message());
  if (files.empty())
    throw file_error(path, pattern ? "no file has such a name" : "the folder holds no images");

  sort_naturally(files);
  const bool by_name = pattern || (keep_alike(files) && number_by_name(files));
  for (std::size_t i = 0; i < files.size(); ++i) {
    files[i].is_numbered_by_name = by_name;
    if (!by_name)
      files[i].number = std::to_string(i);
  }
  return files;
}

bool would_list(const fs::path& path, const fs::path& file) {
  std::error_code absent;
  const auto pattern = fs::is_directory(path, absent) ? std::nullopt : name_pattern::of(path);
  return fs::equivalent(pattern ? pattern->folder() : path, file.parent_path(), absent) &&
         (pattern ? pattern->number_of(file).has_value() : has_image_extension(file));
}

std::vector<partners> pair_up(const sequence& first, const sequence& second) {
  std::vector<partners> pairs =
      pair_by(first, second, [](const sequence_file& file) { return file.path.stem().string(); });
  if (pairs.empty() && first.front().is_numbered_by_name && second.front().is_numbered_by_name)
    pairs = pair_by(first, second, [](const sequence_file& file) { return file.number; });
  if (pairs.empty() && first.size() == second.size())
    for (std::size_t i = 0; i < first.size(); ++i)
      pairs.push_back({i, i});
  return pairs;
}

} // namespace vclx

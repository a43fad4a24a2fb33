#include "sequence.hpp"

#include <viennacl_ext/io/file.hpp>

#include <map>
#include <regex>
#include <set>

namespace vclx {

namespace {

namespace fs = std::filesystem;
using viennacl_ext::io::file_error;

constexpr const char* decimal_digits = "0123456789";

std::string without_leading_zeros(const std::string& digits) {
  return digits.substr(std::min(digits.find_first_not_of('0'), digits.size() - 1));
}

std::optional<std::string> last_number(const std::string& name) {
  const std::size_t last = name.find_last_of(decimal_digits);
  if (last == std::string::npos)
    return std::nullopt;
  const std::size_t first = name.find_last_not_of(decimal_digits, last) + 1;
  return without_leading_zeros(name.substr(first, last + 1 - first));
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
  std::smatch parts;
  if (!std::regex_search(name, parts, std::regex("%(?:0([0-9]{1,2}))?d")))
    return std::nullopt;
  name_pattern pattern;
  pattern.folder_ = path.has_parent_path() ? path.parent_path() : ".";
  pattern.before_ = parts.prefix();
  pattern.after_ = parts.suffix();
  pattern.digits_ = parts[1].matched ? std::stoul(parts[1]) : 1;
  return pattern;
}

fs::path name_pattern::with(const std::string& number) const {
  const std::string zeros(std::max(digits_, number.size()) - number.size(), '0');
  return folder_ / (before_ + zeros + number + after_);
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

std::string padded_number(std::size_t frame) {
  std::string digits = std::to_string(frame);
  return digits.insert(0, 6 - std::min<std::size_t>(digits.size(), 6), '0');
}

bool has_image_extension(const fs::path& path) {
  static const std::set<std::string> extensions{".png", ".jpg", ".jpeg", ".tif", ".tiff",
                                                ".pbm", ".pgm", ".ppm",  ".pnm"};
  return extensions.count(viennacl_ext::io::detail::extension_of(path)) > 0;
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
  std::set<std::string> numbers;
  for (const auto& entry : fs::directory_iterator(pattern ? pattern->folder() : path, failure)) {
    const auto number =
        pattern ? pattern->number_of(entry.path()) : last_number(entry.path().stem().string());
    if (!(pattern ? number.has_value() : is_image(entry)))
      continue;
    files.push_back({entry.path(), number.value_or("")});
    if (number)
      numbers.insert(*number);
  }
  if (failure)
    throw file_error(path, "cannot be read: " + failure.message());
  if (files.empty())
    throw file_error(path, pattern ? "no file has such a name" : "the folder holds no images");

  // Runs of digits compare as numbers once each is preceded by its length.
  const auto natural = [](const sequence_file& file) {
    const std::string name = file.path.filename().string();
    std::string key;
    for (std::size_t at = 0, end = 0; at < name.size(); at = end) {
      end = std::min(name.find_first_not_of(decimal_digits, at), name.size());
      const std::string run = end > at ? without_leading_zeros(name.substr(at, end - at)) : "";
      key += run.empty() ? std::string{name[end++]} : std::string{'0', char(run.size())} + run;
    }
    return std::pair(key, name);
  };
  std::sort(files.begin(), files.end(),
            [&](const auto& a, const auto& b) { return natural(a) < natural(b); });
  for (std::size_t i = 0; i < files.size(); ++i) {
    files[i].is_numbered_by_name = numbers.size() == files.size();
    if (!files[i].is_numbered_by_name)
      files[i].number = std::to_string(i);
  }
  return files;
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

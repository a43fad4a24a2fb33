#pragma once
/// \file
/// Files with a line for each frame: KITTI's times.txt and timestamps.txt, EuRoC's data.csv, and
/// TUM's lists of times and names.

#include <viennacl_ext/io/detail/recording/name_times.hpp>
#include <viennacl_ext/io/text.hpp>

#include <map>

namespace viennacl_ext::io::detail {

class time_file {
public:
  explicit time_file(const std::filesystem::path& path) : path_(path) {
    constexpr std::size_t most_bytes = 1 << 28;
    const std::string text = read_text(path, most_bytes);
    std::vector<std::string_view> lines = lines_of(text);
    lines.erase(lines.begin(), std::find_if_not(lines.begin(), lines.end(), is_heading));
    const std::vector<std::string_view> headings = split(
        std::string_view(text).substr(0, lines.empty() ? 0 : lines.front().data() - text.data()),
        "\r\n");
    unit_ = unit_named_in(headings.empty() ? "" : headings.back());
    for (const std::string_view line : lines)
      take(line);
    if (times_.empty())
      throw file_error(path, "it holds no times");
    if (!unit_ && has_only_bare_integers_ && usual_step(times_) > nanoseconds_a_second)
      throw file_error(path,
                       "its whole numbers have no known unit; write seconds with a decimal point");
  }

  std::size_t size() const { return times_.size(); }
  const std::vector<std::int64_t>& all() const { return times_; }
  bool has_names() const { return !by_stem_.empty(); }

  /// In nanoseconds, counted from line 0.
  std::int64_t at(std::size_t line) const {
    if (line >= times_.size())
      throw file_error(path_,
                       concat("it has ", times_.size(), " times, and so none for frame ", line));
    return times_[line];
  }

  std::optional<std::int64_t> of(const std::string& stem) const {
    const auto found = by_stem_.find(stem);
    return found != by_stem_.end() ? std::optional(found->second) : std::nullopt;
  }

  const std::filesystem::path& path() const { return path_; }

private:
  static bool is_heading(std::string_view line) {
    const std::vector<std::string_view> words = split(line, " \t,;\"");
    return std::none_of(words.begin(), words.end(), [](std::string_view word) {
      return word.find_first_of("0123456789+-.") == 0 || has_image_extension(word);
    });
  }

  /// In nanoseconds. Matroska's tools and Raspberry Pi's head their milliseconds "format v2".
  static std::optional<double> unit_named_in(std::string_view heading) {
    for (const std::string_view word : split(heading, " \t\r\n,;\"#_[]()"))
      for (const auto& [name, unit] : {std::pair("v2", 1e6), {"ms", 1e6}, {"us", 1e3}, {"ns", 1.0}})
        if (word == name && (word != "v2" || heading.find("format v2") < heading.size()))
          return unit;
    return std::nullopt;
  }

  std::optional<std::int64_t> time_in(const std::string& text) {
    constexpr double most_nanoseconds = 4e18, since_2001 = 1e18;
    const name_parts parts(text);
    const std::optional<double> number = number_in(text);
    const bool is_plain = number && text.find_first_not_of("0123456789.") > text.size();
    const std::optional<written_time> dated = is_plain && !unit_ ? epoch_time(parts)
                                              : !number          ? civil_time(parts)
                                                                 : std::nullopt;
    has_only_bare_integers_ =
        has_only_bare_integers_ && !dated && is_plain && parts.runs.size() == 1;
    if (dated && dated->first_run == 0 && dated->end_run == parts.runs.size())
      return dated->nanoseconds();
    if (!number)
      return std::nullopt;
    if (const auto whole = whole_number(text); whole && parts.runs.size() == 1 && unit_ == 1.0)
      return whole; // which a double would round
    double nanoseconds = *number * unit_.value_or(nanoseconds_a_second);
    for (const double unit : {1e6, 1e3, 1.0})
      if (!unit_ && *number * unit >= since_2001 && *number * unit < most_nanoseconds)
        nanoseconds = *number * unit;
    return std::abs(nanoseconds) < most_nanoseconds
               ? std::optional<std::int64_t>(std::llround(nanoseconds))
               : std::nullopt;
  }

  void take(std::string_view line) {
    std::string time, stem;
    for (const std::string_view word : split(line, " \t,;\""))
      if (has_image_extension(word))
        stem = std::filesystem::path(word).stem().string();
      else
        time.append(time.empty() ? "" : " ").append(word);
    const auto fault = [&](const char* reason) {
      return file_error(path_, concat('"', line.substr(0, 60), "\" ", reason));
    };
    const std::optional<std::int64_t> read = time_in(time);
    if (!read)
      throw fault(
          "is not one time: give seconds with a decimal point, a time since 1970, or a date");
    if (!times_.empty() && *read <= times_.back())
      throw fault("is not later than the line before");
    times_.push_back(*read);
    if (!stem.empty())
      by_stem_[stem] = *read;
  }

  std::filesystem::path path_;
  std::vector<std::int64_t> times_;
  std::map<std::string, std::int64_t> by_stem_;
  std::optional<double> unit_;
  bool has_only_bare_integers_ = true;
};

/// Where EuRoC and KITTI keep the times of the images in `folder`; empty if there is no such file.
inline std::filesystem::path time_file_beside(const std::filesystem::path& folder) {
  std::error_code absent;
  const std::filesystem::path own = canonical(folder, absent), parent = own.parent_path();
  const std::string name = own.filename().string();
  for (const auto& [file, belongs] : {std::pair("data.csv", name == "data"),
                                      {"timestamps.txt", name == "data"},
                                      {"times.txt", name.rfind("image_", 0) == 0}})
    if (belongs && is_regular_file(parent / file, absent))
      return parent / file;
  return {};
}

} // namespace viennacl_ext::io::detail

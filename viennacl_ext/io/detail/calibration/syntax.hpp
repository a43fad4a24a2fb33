#pragma once
/// \file
/// Takes a calibration file apart into keys, whatever its syntax.

#include <viennacl_ext/io/detail/calibration/keys.hpp>

#include <boost/property_tree/ini_parser.hpp>
#include <boost/property_tree/xml_parser.hpp>
#include <yaml-cpp/yaml.h>

namespace viennacl_ext::io::detail {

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
    if (lower_case(std::string(line)) == "[image]") {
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

/// The keys of YAML, and so of JSON. A matrix is a list, a list of rows, or a map that holds its
/// numbers as `data`. The items of other lists have their indices as keys.
class yaml_keys {
public:
  yaml_keys(const std::filesystem::path& path, std::string_view text)
      : path_(path), table_(path.string()) {
    try {
      if (const YAML::Node root = YAML::Load(standard_form(text)); root.IsMap())
        for (const auto& item : root)
          take(item.first.Scalar(), item.second, 0);
    } catch (const YAML::Exception& fault) {
      throw file_error(
          path, concat("it is no calibration in a known form, or its YAML is broken at line ",
                       fault.mark.line + 1, ": ", fault.msg));
    }
  }

  const key_table& table() const { return table_; }

private:
  static constexpr int deepest = 6;

  /// OpenCV's first line, %YAML:1.0, is not YAML, and nor is its `key:value` without a space.
  static std::string standard_form(std::string_view text) {
    const std::size_t directive = text.find("%YAML");
    if (directive > text.size())
      return std::string(text);
    std::string standard;
    bool is_in_key = true;
    for (std::size_t at = 0; at < text.size(); ++at) {
      standard += at == directive ? '#' : text[at];
      if (is_in_key && text[at] == ':')
        standard += ' ';
      is_in_key = text[at] == '\n' || (is_in_key && text[at] != ':');
    }
    return standard;
  }

  /// Aliases could multiply the text, so each look at a node is paid for.
  void spend(std::size_t bytes) {
    if (bytes >= room_)
      throw file_error(path_, "it is too long once its aliases are written out");
    room_ -= bytes + 1;
  }

  bool collect(const YAML::Node& node, int levels, std::vector<std::string>& words) {
    spend(node.Scalar().size());
    if (node.IsScalar() || node.IsNull())
      words.push_back(node.Scalar());
    return node.IsScalar() || node.IsNull() ||
           (node.IsSequence() && levels > 0 &&
            std::all_of(node.begin(), node.end(),
                        [&](const YAML::Node& part) { return collect(part, levels - 1, words); }));
  }

  void take(const std::string& key, const YAML::Node& node, int depth) {
    spend(key.size());
    if (entry plain{path_, key}; node.IsNull() || collect(node, 2, plain.words))
      table_.add(plain);
    else if (depth < deepest && node.IsMap())
      for (const auto& item : node)
        take(item.first.Scalar() == "data" ? key : key + '.' + item.first.Scalar(), item.second,
             depth + 1);
    else if (depth < deepest)
      for (std::size_t i = 0; i < node.size(); ++i)
        take(concat(key, '.', i), node[i], depth + 1);
  }

  std::filesystem::path path_;
  key_table table_;
  std::size_t room_ = 4 * most_calibration_bytes;
};

/// OpenCV's XML, whose matrices hold their numbers as `data`.
inline key_table xml_keys(const std::filesystem::path& path, const std::string& text) {
  constexpr int most_tags = 4096; // the parser's recursion has no limit of its own
  if (std::count(text.begin(), text.end(), '<') > most_tags)
    throw file_error(path, concat("it has more than the limit of ", most_tags, " XML tags"));
  boost::property_tree::ptree tree;
  try {
    std::istringstream stream(text);
    read_xml(stream, tree, boost::property_tree::xml_parser::no_comments);
  } catch (const boost::property_tree::xml_parser_error& fault) {
    throw file_error(path,
                     concat("its XML is broken at line ", fault.line(), ": ", fault.message()));
  }
  key_table table(path.string());
  for (const auto& root : tree)
    for (const auto& [key, node] : root.second) {
      const std::string value = node.get("data", node.data());
      const auto words = split(value, " \t\r\n\"");
      table.add({path, key, {words.begin(), words.end()}});
    }
  return table;
}

inline key_table ini_keys(const std::filesystem::path& path, std::string_view text) {
  constexpr std::size_t longest_section = 100; // each of its keys repeats it
  boost::property_tree::ptree tree;
  try {
    std::stringstream stream;
    for (const std::string_view line : lines_of(text))
      stream << line.substr(0, line.find(';')) << '\n';
    read_ini(stream, tree);
  } catch (const boost::property_tree::ini_parser_error& fault) {
    throw file_error(path, "its sections and keys are broken: " + fault.message());
  }
  key_table table(path.string());
  for (const auto& [section, keys] : tree)
    for (const auto& [key, value] : keys)
      table.add({path, concat(section.substr(0, longest_section), '.', key), {value.data()}});
  return table;
}

/// One table, but for an ost.txt of several cameras.
inline std::vector<key_table> key_tables_of(const std::filesystem::path& path,
                                            const std::string& text) {
  const std::vector<std::string_view> lines = lines_of(text);
  if (lines.empty())
    throw file_error(path, "the file is empty");
  if (lines.front().front() == '<')
    return {xml_keys(path, text)};
  if (auto cameras = ost_cameras(path, text); !cameras.empty())
    return cameras;
  if (std::any_of(lines.begin(), lines.end(), [](std::string_view line) {
        return lower_case(std::string(line)).rfind("[stereo]", 0) == 0;
      }))
    return {ini_keys(path, text)};
  if (key_table keys = keyed_lines(path, text, '='); keys.has_any({"cam0", "cam1", "doffs"}))
    return {std::move(keys)};
  if (std::optional<key_table> projections = unlabelled_projections(path, text))
    return {std::move(*projections)};

  // OpenCV's files have a P1 and a P2 too, but beside its R and T.
  key_table kitti = keyed_lines(path, text, ':');
  if (kitti.has_any({"P0", "P3", "P_rect_00", "P_rect_02", "K_00", "K_02"}) ||
      (kitti.has_any({"P1", "P2"}) && !kitti.has_any({"R", "T", "R1", "rows"})))
    return {std::move(kitti)};
  return {yaml_keys(path, text).table()};
}

} // namespace viennacl_ext::io::detail

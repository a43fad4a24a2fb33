#pragma once
/// \file
/// The types that names stand for in OpenCL C. A driver reports a typedef by its name alone.

#include <viennacl_ext/core/detail/argument_type.hpp>

#include <algorithm>
#include <array>
#include <cctype>
#include <optional>
#include <string_view>
#include <utility>
#include <vector>

namespace viennacl_ext::detail {

/// Such as `uchar` or `float4`.
inline std::optional<value_type_info> built_in_type(std::string_view name) {
  using family = value_type_info::family;
  constexpr std::array<std::pair<std::string_view, value_type_info>, 7> scalars{
      {{"char", {family::integer, 1}},
       {"short", {family::integer, 2}},
       {"int", {family::integer, 4}},
       {"long", {family::integer, 8}},
       {"half", {family::floating, 2}},
       {"float", {family::floating, 4}},
       {"double", {family::floating, 8}}}};
  // A vector of three takes the room of four.
  constexpr std::array<std::pair<std::string_view, std::size_t>, 6> widths{
      {{"", 1}, {"2", 2}, {"3", 4}, {"4", 4}, {"8", 8}, {"16", 16}}};
  for (const auto& [scalar, type] : scalars) {
    const bool is_unsigned = type.kind == family::integer && name.substr(0, 1) == "u";
    const std::string_view rest = name.substr(is_unsigned ? 1 : 0);
    for (const auto& [suffix, lanes] : widths)
      if (rest.substr(0, scalar.size()) == scalar && rest.substr(scalar.size()) == suffix)
        return value_type_info{type.kind, type.scalar_bytes, lanes};
  }
  return std::nullopt;
}

inline bool is_in_word(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

/// The one word that says how large a type is, such as `short` for `const unsigned short int`.
/// Empty if there is none, as for a struct or a pointer.
inline std::string_view decisive_word(std::string_view type) {
  type = type.substr(0, std::min(type.find("//"), type.find("/*")));
  std::string_view decisive, otherwise;
  while (!type.empty()) {
    const auto length = std::find_if_not(type.begin(), type.end(), is_in_word) - type.begin();
    const std::string_view word = type.substr(0, std::max<std::size_t>(length, 1));
    type.remove_prefix(word.size());
    if (word == "unsigned" || word == "signed" || word == "int")
      otherwise = "int";
    else if (word == "const" || std::isspace(static_cast<unsigned char>(word.front())) != 0)
      continue;
    else if (length == 0 || !std::exchange(decisive, word).empty())
      return {};
  }
  return decisive.empty() ? otherwise : decisive;
}

/// The decisive word of each type that a text gives `name` to stand for, by `typedef type name;`,
/// `#define name type` or `-Dname=type`. A definition of any other shape gives an empty word.
inline std::vector<std::string_view> definitions_of(std::string_view name, std::string_view text) {
  const auto last_word = [](std::string_view part) {
    part = part.substr(0, part.find_last_not_of(" \t") + 1);
    return part.substr(std::find_if_not(part.rbegin(), part.rend(), is_in_word).base() -
                       part.begin());
  };
  const auto up_to = [](std::string_view part, const char* ends) {
    part.remove_prefix(std::min(part.find_first_not_of(" \t"), part.size()));
    return part.substr(0, part.find_first_of(ends));
  };

  constexpr std::string_view keyword = "typedef";
  std::vector<std::string_view> words;
  for (std::size_t at = text.find(name); !name.empty() && at != std::string_view::npos;
       at = text.find(name, at + 1)) {
    const std::string_view before = text.substr(0, at), after = text.substr(at + name.size());
    const bool starts_word = before.empty() || !is_in_word(before.back());
    if (after.empty() || is_in_word(after.front()))
      continue;
    const std::string_view previous = last_word(before);
    if (after.front() == '=' && previous == "D") {
      words.push_back(decisive_word(up_to(after.substr(1), " \n")));
    } else if (starts_word && previous == "define") {
      words.push_back(decisive_word(up_to(after, "\r\n")));
    } else if (starts_word && up_to(after, ";").empty()) {
      // Any statement with a typedef counts, so that no alternative of an #if goes unseen.
      const std::string_view statement = before.substr(before.find_last_of(";{}") + 1);
      if (const std::size_t start = statement.rfind(keyword); start != std::string_view::npos)
        words.push_back(decisive_word(statement.substr(start + keyword.size())));
      else if (previous.empty())
        words.emplace_back();
    } else if (starts_word && up_to(after, "(") == "__attribute__") {
      words.emplace_back();
    }
  }
  return words;
}

/// Each built-in type that `name` may stand for, as the conditions round its definitions are not
/// worked out. None if it may stand for anything else, such as a struct.
inline std::vector<value_type_info> types_named(std::string_view name, std::string_view text) {
  constexpr std::size_t most_names = 32; // ends definitions that go round in a circle
  std::vector<value_type_info> types;
  std::vector<std::string_view> names{name};
  for (std::size_t i = 0; i < names.size(); ++i) {
    if (const std::optional<value_type_info> type = built_in_type(names[i])) {
      types.push_back(*type);
      continue;
    }
    const std::vector<std::string_view> words = definitions_of(names[i], text);
    if (words.empty() || names.size() > most_names)
      return {};
    names.insert(names.end(), words.begin(), words.end());
  }
  return types;
}

} // namespace viennacl_ext::detail

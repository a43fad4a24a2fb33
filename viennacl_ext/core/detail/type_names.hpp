#pragma once
/// \file
/// The types that names stand for in OpenCL C. A driver reports a typedef by its name alone.

#include <viennacl_ext/core/detail/argument_type.hpp>

#include <array>
#include <cctype>
#include <optional>
#include <string_view>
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

/// The words that a text gives `name` to stand for, by `typedef word name;`, `#define name word` or
/// `-Dname=word`. A definition of any other shape gives an empty word.
inline std::vector<std::string_view> definitions_of(std::string_view name, std::string_view text) {
  const auto is_letter = [](char c) {
    return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_';
  };
  const auto take_last_word = [&](std::string_view& part) {
    part = part.substr(0, part.find_last_not_of(" \t") + 1);
    std::size_t start = part.size();
    while (start > 0 && is_letter(part[start - 1]))
      --start;
    const std::string_view word = part.substr(start);
    part = part.substr(0, start);
    return word;
  };
  const auto up_to = [](std::string_view part, const char* ends) {
    part.remove_prefix(std::min(part.find_first_not_of(" \t"), part.size()));
    return part.substr(0, part.find_first_of(ends));
  };

  std::vector<std::string_view> words;
  for (std::size_t at = text.find(name); !name.empty() && at != std::string_view::npos;
       at = text.find(name, at + 1)) {
    std::string_view before = text.substr(0, at);
    const std::string_view after = text.substr(at + name.size());
    const bool starts_word = before.empty() || !is_letter(before.back());
    if (after.empty() || is_letter(after.front()))
      continue;
    const std::string_view previous = take_last_word(before);
    if (after.front() == '=' && previous == "D") {
      words.push_back(up_to(after.substr(1), " \n"));
    } else if (starts_word && previous == "define") {
      words.push_back(up_to(after, "\r\n"));
    } else if (starts_word && up_to(after, ";").empty()) {
      // Any statement with a typedef counts, so that no alternative of an #if goes unseen.
      const std::string_view statement = before.substr(before.find_last_of(";{}") + 1);
      if (statement.find("typedef") != std::string_view::npos || previous.empty())
        words.push_back(take_last_word(before) == "typedef" ? previous : "");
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

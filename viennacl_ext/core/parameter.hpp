#pragma once
/// \file
/// The members of a `params` by name, for command lines, settings files and other languages. A
/// table is a std::tuple of them, beside its struct.

#include <viennacl_ext/core/error.hpp>

#include <tuple>

namespace viennacl_ext {

template <typename Params, typename Value>
struct parameter {
  using params_type = Params;
  using value_type = Value;

  constexpr parameter(const char* own_name, Value Params::*own_member, const char* own_help)
      : name(own_name), member(own_member), help(own_help) {}

  const char* name;
  Value Params::*member;
  const char* help; ///< one line, without a full stop
};

template <typename Table, typename Visit>
void for_each_parameter(const Table& table, Visit visit) {
  std::apply([&](const auto&... each) { (visit(each), ...); }, table);
}

/// Throws argument_error if the table lacks the name.
template <typename Table>
const char* help_of(const Table& table, std::string_view name) {
  const char* help = nullptr;
  for_each_parameter(table, [&](const auto& each) { help = each.name == name ? each.help : help; });
  if (help == nullptr)
    throw argument_error(concat("there is no parameter ", name));
  return help;
}

} // namespace viennacl_ext

#pragma once
/// \file
/// The library's tables of parameters as keyword arguments, their stubs and their help.

#include "interpreter.hpp"
#include "parts.hpp"

#include <viennacl_ext/core/host_image.hpp>
#include <viennacl_ext/core/parameter.hpp>
#include <viennacl_ext/core/variant.hpp>

#include <Eigen/Core>

namespace binding {

/// By the spellings of `vclx`.
template <typename Enum>
std::vector<std::pair<std::string, Enum>> choices_of() {
  std::vector<Enum> values;
  if constexpr (std::is_same_v<Enum, vx::kernel_variant>)
    values = vx::all_variants();
  else
    for (int i = 0; to_string(static_cast<Enum>(i)) != std::string_view("invalid"); ++i)
      values.push_back(static_cast<Enum>(i));
  std::vector<std::pair<std::string, Enum>> choices;
  for (const Enum each : values) {
    const std::string name = to_string(each);
    choices.emplace_back(name == "automatic"  ? "auto"
                         : name == "standard" ? "default"
                                              : name,
                         each);
  }
  return choices;
}

/// As a type hint.
template <typename Value>
std::string hint_for() {
  if constexpr (std::is_enum_v<Value>) {
    std::string names;
    for (const auto& choice : choices_of<Value>())
      names += (names.empty() ? "\"" : ", \"") + choice.first + '"';
    return "Literal[" + names + ']';
  } else {
    return std::is_same_v<Value, vx::extent>        ? "tuple[int, int]"
           : std::is_same_v<Value, Eigen::Vector3d> ? "tuple[float, float, float]"
           : std::is_same_v<Value, bool>            ? "bool"
           : std::is_integral_v<Value>              ? "int"
                                                    : "float";
  }
}

template <typename Value>
std::optional<Value> converted(nb::handle given) {
  if constexpr (std::is_enum_v<Value>) {
    for (const auto& [name, value] : choices_of<Value>())
      if (converted<std::string>(given) == name)
        return value;
  } else if constexpr (std::is_same_v<Value, vx::extent>) {
    if (const auto sides = converted<std::array<int, 2>>(given))
      return vx::extent{sides->front(), sides->back()};
  } else if constexpr (std::is_same_v<Value, Eigen::Vector3d>) {
    if (const auto elements = converted<std::array<double, 3>>(given))
      return Eigen::Vector3d(elements->data());
  } else if constexpr (std::is_same_v<Value, bool>) {
    // Also NumPy's booleans, and the 0 and 1 of a settings file.
    if (const double number = converted<double>(given).value_or(-1); number == 0 || number == 1)
      return number == 1;
  } else if (Value value{}; nb::try_cast(given, value)) {
    return value;
  }
  return std::nullopt;
}

template <typename Value>
Value value_of(const std::string& name, nb::handle given) {
  if (const std::optional<Value> value = converted<Value>(given))
    return *value;
  if (std::is_integral_v<Value> && nb::isinstance<nb::int_>(given))
    throw vx::argument_error(concat(name, " cannot be ", nb::repr(given).c_str()));
  const std::string message =
      concat(name, " must be ", hint_for<Value>(), ", not ", nb::repr(given).c_str());
  if (std::is_enum_v<Value>)
    throw vx::argument_error(message);
  throw nb::type_error(message.c_str());
}

template <typename Value>
nb::object object_of(const Value& value) {
  if constexpr (std::is_enum_v<Value>)
    return nb::cast(choices_of<Value>().at(static_cast<std::size_t>(value)).first);
  else if constexpr (std::is_same_v<Value, vx::extent>)
    return nb::make_tuple(value.width, value.height);
  else if constexpr (std::is_same_v<Value, Eigen::Vector3d>)
    return nb::make_tuple(value.x(), value.y(), value.z());
  else
    return nb::cast(value);
}

/// Gives one call's keyword arguments to the members that they name. None means the default.
class keywords {
public:
  explicit keywords(named_values given) : given_(std::move(given)) {}

  template <typename Table, typename Params>
  void set(const Table& table, Params& prm, const std::string& prefix = "") {
    for_each_parameter(table, [&](const auto& each) {
      using value = typename std::decay_t<decltype(each)>::value_type;
      const std::string name = prefix + each.name;
      if (has(name.c_str()))
        prm.*each.member = value_of<value>(name, given_[name.c_str()]);
      values_[name.c_str()] = object_of(prm.*each.member);
    });
  }

  bool has(const char* name) const { return given_.contains(name) && !given_[name].is_none(); }

  /// The value of each parameter. Throws TypeError for a keyword that was none of them.
  named_values finish() const {
    for (const auto [name, value] : given_)
      if (!values_.contains(name)) {
        const nb::object near =
            nb::module_::import_("difflib").attr("get_close_matches")(name, values_.keys(), 1);
        throw nb::type_error(concat("there is no parameter ", nb::repr(name).c_str(), " here",
                                    nb::len(near) > 0
                                        ? concat("; did you mean ", nb::repr(near[0]).c_str(), '?')
                                        : "")
                                 .c_str());
      }
    return values_;
  }

private:
  named_values given_, values_;
};

/// Lists a table in `module.parameter_tables[title]`, from which the stubs and the help are made.
template <typename Table>
void publish(nb::module_& module, const char* title, const Table& table,
             const std::string& prefix = "") {
  if (!nb::hasattr(module, "parameter_tables"))
    module.attr("parameter_tables") = nb::dict();
  const nb::object rows = module.attr("parameter_tables").attr("setdefault")(title, nb::list());
  for_each_parameter(table, [&](const auto& each) {
    using value = typename std::decay_t<decltype(each)>::value_type;
    rows.attr("append")(nb::make_tuple(prefix + each.name, hint_for<value>(), each.help));
  });
}

/// Checked parameters, from which algorithms and streams are made.
template <typename Params>
struct settings {
  Params params;
  named_values values;
};

/// For an algorithm whose parameters are all in one table.
template <typename Params, const auto& Table>
settings<Params> settings_by_table(const named_values& given) {
  keywords taken(given);
  Params prm;
  taken.set(Table, prm);
  validate(prm);
  return {prm, taken.finish()};
}

} // namespace binding

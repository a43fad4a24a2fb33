#pragma once
/// \file
/// Kinds of value that several subcommands take.

#include <viennacl_ext/core/error.hpp>

#include <CLI/CLI.hpp>

namespace vclx {

/// Adds an option that takes a name, which must not be empty.
CLI::Option* add_path(CLI::App& command, const char* flag, std::string& path, const char* help);

/// Adds an option that takes a positive, finite number.
CLI::Option* add_positive(CLI::App& command, const char* flag, double& value, const char* help);

/// Always decimal: CLI11 would read 064 as octal.
int whole_number(const CLI::Option& option);

/// Adds --name for a parameter of this type, and --no-name if it is a switch. A switch takes no
/// value, as CLI11 overflows in negating a long one.
template <typename Value>
CLI::Option* add_parameter(CLI::App& command, const std::string& name, const std::string& help) {
  if constexpr (std::is_same_v<Value, bool>)
    return command.add_flag("--" + name + ",!--no-" + name)
        ->description(help)
        ->disable_flag_override();
  else
    return command.add_option("--" + name)
        ->description(help)
        ->type_name(std::is_same_v<Value, int> ? "INT" : "FLOAT");
}

template <typename Value>
Value parameter_of(const CLI::Option& option) {
  if constexpr (std::is_same_v<Value, int>)
    return whole_number(option);
  else
    return option.as<Value>();
}

/// Calls `check`, and reports the library's refusal of an argument as bad usage.
template <typename Check>
void as_usage(Check check) {
  try {
    check();
  } catch (const viennacl_ext::argument_error& refusal) {
    throw CLI::ValidationError(refusal.what());
  }
}

} // namespace vclx

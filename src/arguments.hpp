#pragma once
/// \file
/// Kinds of value that several subcommands take.

#include <CLI/CLI.hpp>

namespace vclx {

/// Adds an option that takes a name, which must not be empty.
CLI::Option* add_path(CLI::App& command, const char* flag, std::string& path, const char* help);

/// Adds an option that takes a positive, finite number.
CLI::Option* add_positive(CLI::App& command, const char* flag, double& value, const char* help);

/// Always decimal: CLI11 would read 064 as octal.
int whole_number(const CLI::Option& option);

} // namespace vclx

#include "arguments.hpp"

#include <charconv>

namespace vclx {

CLI::Option* add_path(CLI::App& command, const char* flag, std::string& path, const char* help) {
  const CLI::Validator named(
      [](const std::string& name) { return name.empty() ? "the name is empty" : ""; }, "");
  return command.add_option(flag, path, help)->type_name("PATH")->check(named);
}

CLI::Option* add_positive(CLI::App& command, const char* flag, double& value, const char* help) {
  return command.add_option(flag, value, help)->check([](const std::string& text) {
    const double number = std::atof(text.c_str());
    return number > 0 && std::isfinite(number) ? "" : "give a positive number";
  });
}

int whole_number(const CLI::Option& option) {
  const auto text = option.as<std::string>();
  int value = 0;
  const auto [end, failure] = std::from_chars(text.data(), text.data() + text.size(), value);
  if (failure != std::errc() || end != text.data() + text.size())
    throw CLI::ValidationError(option.get_name(), "give a whole number within range, not " + text);
  return value;
}

} // namespace vclx

#pragma once

#include <viennacl_ext/core/device.hpp>

#include <CLI/CLI.hpp>

#include <string>

namespace vclx {

/// The --devices option of every subcommand that computes.
class device_option {
public:
  void add_to(CLI::App& command);

  /// Throws device_error if the machine has no such device.
  viennacl_ext::device_info chosen() const;

private:
  std::string choice_;
};

} // namespace vclx

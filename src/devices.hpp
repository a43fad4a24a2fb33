#pragma once

#include "ranks.hpp"

#include <viennacl_ext/core/device.hpp>

#include <CLI/CLI.hpp>

#include <string>

namespace vclx {

/// The --devices option of every subcommand that computes.
class device_option {
public:
  void add_to(CLI::App& command);

  /// This rank's share of the devices. Throws device_error if the machine lacks one of them.
  std::vector<viennacl_ext::device_info> chosen(ranks::place on_this_machine = {}) const;

private:
  std::string choice_;
};

} // namespace vclx

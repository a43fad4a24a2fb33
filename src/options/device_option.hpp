#pragma once

#include "options/command_line.hpp"
#include "run/ranks.hpp"

#include <viennacl_ext/core/device.hpp>

namespace vclx {

/// The --devices option of every subcommand that computes.
class device_option {
public:
  void add_to(const command& parser);

  /// This rank's share of the devices. Throws device_error if the machine lacks one of them.
  std::vector<vx::device_info> chosen(rank on_this_machine = {}) const;

private:
  std::string choice_;
};

} // namespace vclx

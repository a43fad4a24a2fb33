#pragma once
/// \file
/// What all of vclx shares.

#include <viennacl_ext/core/error.hpp>

#include <filesystem>

namespace vclx {

namespace fs = std::filesystem;
namespace vx = viennacl_ext;
using vx::concat;

/// Bad usage, for exit status 2; any other exception is a failed run.
class usage_error : public vx::error {
public:
  using vx::error::error;
  usage_error(const std::string& flag, const std::string& reason) : error(flag + ": " + reason) {}
};

/// Calls `check`, and reports the library's refusal of an argument as bad usage.
template <typename Check>
void as_usage(Check check) {
  try {
    check();
  } catch (const vx::argument_error& refusal) {
    throw usage_error(refusal.what());
  }
}

} // namespace vclx

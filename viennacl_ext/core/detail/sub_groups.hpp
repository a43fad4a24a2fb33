#pragma once

#include <viennacl_ext/core/program.hpp>

#include <string_view>

namespace viennacl_ext::detail {

inline constexpr std::string_view sub_groups_source =
#include <viennacl_ext/core/kernels/sub_groups.cl>
    ;

/// `options` for a program on that source. Khronos's sub-groups need OpenCL C 2.0 or later.
inline build_options with_sub_groups(build_options options, const device_info& device, bool used) {
  constexpr int second = 20, third = 30;
  if (const int version = version_number(device.version); used && version >= second)
    options.language(version >= third ? "CL3.0" : "CL2.0");
  return options.define("SUB_GROUPS", used);
}

} // namespace viennacl_ext::detail

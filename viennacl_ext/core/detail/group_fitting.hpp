#pragma once

#include <viennacl_ext/core/program.hpp>

namespace viennacl_ext::detail {

/// Every kernel of the library has a form for work-groups of this many items.
inline constexpr int smallest_group = 64;

/// `wanted`, a power of two, halved until the device allows it.
inline int allowed_group(const device_info& device, int wanted) {
  while (wanted > smallest_group && static_cast<std::size_t>(wanted) > device.max_work_group_size)
    wanted /= 2;
  return wanted;
}

/// The program that `build(items)` makes for the largest groups, up to `wanted`, that all of its
/// kernels can run with. Only a build tells: a kernel's limit falls with the registers it needs.
template <typename Build>
program with_largest_groups(const device_info& device, int wanted, const Build& build) {
  for (int items = allowed_group(device, wanted);; items /= 2) {
    program built = build(items);
    if (items <= smallest_group)
      return built;
    const std::vector<kernel> kernels = built.kernels();
    if (std::all_of(kernels.begin(), kernels.end(), std::mem_fn(&kernel::fits_device)))
      return built;
  }
}

/// The same for sources that take the size of their groups from the macro ITEMS.
inline program group_program(const context& ctx, std::string_view name, int wanted,
                             const std::vector<std::string_view>& sources,
                             const build_options& options = {}) {
  return with_largest_groups(ctx.device(), wanted, [&](int items) {
    return program(ctx, name, sources, build_options(options).define("ITEMS", items));
  });
}

} // namespace viennacl_ext::detail

#pragma once

#include <viennacl_ext/core/program.hpp>

#include <string_view>

namespace viennacl_ext::detail {

inline constexpr std::string_view sub_groups_source =
#include <viennacl_ext/core/kernels/sub_groups.cl>
    ;

/// In the work-group that the kernel states; 0 if the driver does not tell.
inline std::size_t sub_group_width(const kernel& compiled, const device_info& device) {
  // Of cl_khr_subgroups and cl_intel_subgroups alike. OpenCL 1.2's headers need not declare it.
  using getter = cl_int(CL_API_CALL*)(cl_kernel, cl_device_id, cl_uint, std::size_t, const void*,
                                      std::size_t, void*, std::size_t*);
  constexpr cl_uint max_sub_group_size_for_ndrange = 0x2033;
  const auto get = extension_function<getter>(device.id, "clGetKernelSubGroupInfoKHR");
  const work_size stated = compiled.stated_group();
  const std::array<std::size_t, 3> group{stated.x, stated.y, stated.z};
  std::size_t width = 0;
  if (get != nullptr)
    get(compiled.handle(), device.id, max_sub_group_size_for_ndrange, sizeof(group), group.data(),
        sizeof(width), &width, nullptr);
  return width;
}

/// The program that `build(options)` makes of sources on sub_groups.cl. It uses sub-groups if that
/// is `wanted`, and each kernel with a GROUP_SIZE has got a power of two of at least `lanes` for
/// their width, which is the compiler's choice.
template <typename Build>
program on_sub_groups(const device_info& device, bool wanted, int lanes, build_options options,
                      const Build& build) {
  if (wanted) {
    build_options with = build_options(options).define("SUB_GROUPS", 1);
    // Khronos's sub-groups need OpenCL C 2.0 or later.
    constexpr int second = 20, third = 30;
    if (const int version = version_number(device.version); version >= second)
      with.language(version >= third ? "CL3.0" : "CL2.0");
    const auto holds_lanes = [&](const kernel& each) {
      if (each.group_items() == 0)
        return true;
      const auto width = static_cast<int>(sub_group_width(each, device));
      return width >= lanes && width == next_power_of_two(width);
    };
    try {
      program built = build(with);
      const std::vector<kernel> kernels = built.kernels();
      if (std::all_of(kernels.begin(), kernels.end(), holds_lanes))
        return built;
    } catch (const build_error&) {
      // A driver may list an extension that its compiler lacks.
    }
  }
  return build(options.define("SUB_GROUPS", 0));
}

} // namespace viennacl_ext::detail

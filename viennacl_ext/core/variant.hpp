#pragma once
/// \file
/// The families of kernels, and which of them a device runs.

#include <viennacl_ext/core/device.hpp>
#include <viennacl_ext/core/printing.hpp>

#include <array>
#include <string>
#include <string_view>
#include <vector>

namespace viennacl_ext {

/// Every variant of an integer kernel gives the same bits; they differ in speed alone.
enum class kernel_variant {
  automatic,   ///< the fastest that the device can run
  portable,    ///< OpenCL C 1.2 shaped for GPUs: runs anywhere
  cpu,         ///< OpenCL C 1.2 shaped for CPUs: long loops over wide vectors
  nvidia_sm50, ///< warp shuffles
  nvidia_sm80, ///< also warp reductions and packed half-precision minima
  nvidia_sm90, ///< also packed 16-bit integer arithmetic
  sub_groups   ///< `portable` with shuffles: `cl_khr_subgroup_shuffle` or `cl_intel_subgroups`
};

namespace detail {

struct variant_traits {
  kernel_variant variant;
  const char* name;
  unsigned nvidia_capability;
};

/// In the order of the enumeration.
inline constexpr std::array<variant_traits, 7> variant_table{{
    {kernel_variant::automatic, "automatic", 0},
    {kernel_variant::portable, "portable", 0},
    {kernel_variant::cpu, "cpu", 0},
    {kernel_variant::nvidia_sm50, "nvidia_sm50", 50},
    {kernel_variant::nvidia_sm80, "nvidia_sm80", 80},
    {kernel_variant::nvidia_sm90, "nvidia_sm90", 90},
    {kernel_variant::sub_groups, "sub_groups", 0},
}};

inline const variant_traits& traits_of(kernel_variant variant) {
  const auto index = static_cast<std::size_t>(variant);
  require_between<std::size_t>("the kernel variant", index, 0, variant_table.size() - 1);
  return variant_table[index];
}

inline bool can_run(const device_info& device, kernel_variant variant) {
  if (variant == kernel_variant::cpu)
    return runs_long_loops(device);
  return variant == kernel_variant::sub_groups
             ? device.has_sub_group_shuffles
             : traits_of(variant).nvidia_capability <= device.nvidia_capability;
}

} // namespace detail

inline const char* to_string(kernel_variant variant) {
  return detail::traits_of(variant).name;
}

inline void validate(kernel_variant variant) {
  detail::traits_of(variant);
}

/// Every variant, `automatic` first.
inline std::vector<kernel_variant> all_variants() {
  std::vector<kernel_variant> variants;
  variants.reserve(detail::variant_table.size());
  for (const detail::variant_traits& each : detail::variant_table)
    variants.push_back(each.variant);
  return variants;
}

/// The variants that `device` can run, without `automatic`.
inline std::vector<kernel_variant> supported_variants(const device_info& device) {
  std::vector<kernel_variant> variants;
  for (const detail::variant_traits& each : detail::variant_table)
    if (each.variant != kernel_variant::automatic && detail::can_run(device, each.variant))
      variants.push_back(each.variant);
  return variants;
}

/// The variant that `wanted` means on `device`. Throws device_error if the device cannot run it.
inline kernel_variant resolve_variant(kernel_variant wanted, const device_info& device) {
  if (wanted == kernel_variant::automatic) {
    if (detail::suits_cpu_kernels(device))
      return kernel_variant::cpu;
    for (const kernel_variant tuned : {kernel_variant::nvidia_sm90, kernel_variant::nvidia_sm80,
                                       kernel_variant::nvidia_sm50, kernel_variant::sub_groups})
      if (detail::can_run(device, tuned))
        return tuned;
    return kernel_variant::portable;
  }
  if (!detail::can_run(device, wanted))
    throw device_error(concat(device.name, " cannot run the ", to_string(wanted),
                              " kernels; it can run ",
                              to_string(resolve_variant(kernel_variant::automatic, device))));
  return wanted;
}

} // namespace viennacl_ext

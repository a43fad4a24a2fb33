#pragma once
/// \file
/// The OpenCL devices of all platforms. OpenCL is asked directly, because ViennaCL's own listing
/// misses devices and its extension string has a fixed size.

#include <viennacl_ext/core/detail/host_limits.hpp>
#include <viennacl_ext/core/detail/opencl.hpp>
#include <viennacl_ext/core/printing.hpp>

#include <algorithm>
#include <cstdint>
#include <mutex>
#include <string>
#include <tuple>
#include <vector>

namespace viennacl_ext {

enum class device_kind { cpu, accelerator, gpu };

inline const char* to_string(device_kind kind) {
  return kind == device_kind::gpu ? "GPU" : kind == device_kind::cpu ? "CPU" : "accelerator";
}

/// What the library and its users need to know of a device.
struct device_info {
  cl_device_id id = nullptr;
  std::string name;
  std::string platform;
  std::string version; ///< "OpenCL 3.0 …"
  device_kind kind = device_kind::cpu;
  unsigned compute_units = 0;
  unsigned clock_mhz = 0;
  std::uint64_t memory_bytes = 0; ///< of a CPU, no more than a container or a job is allowed
  std::uint64_t max_allocation_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
  std::size_t max_work_group_size = 0;
  bool shares_host_memory = false; ///< a CPU or an integrated GPU
  bool has_double = false;
  unsigned nvidia_capability = 0; ///< 90 for compute capability 9.0; 0 on other drivers
  bool has_sub_group_shuffles = false;
  bool is_emulator = false; ///< software that plays a GPU or an FPGA
  std::string defect{};     ///< why the library cannot use it, such as "it has no compiler"
  /// The workers or processes that divide its memory. A device group counts its own.
  unsigned sharers = 1;
  /// Of a CPU: what `ulimit` leaves this process, or this worker of it.
  std::uint64_t address_space_bytes = UINT64_MAX;
};

namespace detail {

inline bool names_an_emulator(const std::string& name) {
  const auto marks = {"Emulat", "Simulat", "llvmpipe", "SwiftShader", "Basic Render"};
  return std::any_of(marks.begin(), marks.end(),
                     [&](const char* mark) { return name.find(mark) != std::string::npos; });
}

/// Mesa's llvmpipe silently ends an item's loops after 65535 turns in all.
inline bool runs_long_loops(const device_info& device) {
  return device.name.find("llvmpipe") == std::string::npos;
}

inline bool suits_cpu_kernels(const device_info& device) {
  return device.kind == device_kind::cpu && runs_long_loops(device);
}

/// As 12 for 1.2, of a text that starts "OpenCL 1.2" or "OpenCL C 1.2".
inline int version_number(const std::string& text) {
  const std::size_t dot = text.find('.');
  return dot == std::string::npos || dot == 0 ? 0
                                              : 10 * (text[dot - 1] - '0') + text[dot + 1] - '0';
}

inline std::string defect_of(cl_device_id id) {
  constexpr int least_version = 12;
  if (query<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_AVAILABLE) == CL_FALSE)
    return "it is not available";
  if (query<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_COMPILER_AVAILABLE) == CL_FALSE)
    return "it has no compiler";
  for (const cl_device_info key : {CL_DEVICE_VERSION, CL_DEVICE_OPENCL_C_VERSION})
    if (const std::string has = query_text(clGetDeviceInfo, id, key);
        version_number(has) < least_version)
      return "it has " + has + ", and 1.2 is needed";
  return "";
}

} // namespace detail

inline device_info describe_device(cl_device_id id) {
  using detail::query;
  using detail::query_text;
  const std::string extensions = query_text(clGetDeviceInfo, id, CL_DEVICE_EXTENSIONS) + ' ';
  const auto has_extension = [&](const std::string& name) {
    return extensions.find(name + ' ') != std::string::npos;
  };
  const auto type = query<cl_device_type>(clGetDeviceInfo, id, CL_DEVICE_TYPE);

  device_info device;
  device.id = id;
  device.name = query_text(clGetDeviceInfo, id, CL_DEVICE_NAME);
  device.platform =
      query_text(clGetPlatformInfo, query<cl_platform_id>(clGetDeviceInfo, id, CL_DEVICE_PLATFORM),
                 CL_PLATFORM_NAME);
  device.version = query_text(clGetDeviceInfo, id, CL_DEVICE_VERSION);
  device.kind = (type & CL_DEVICE_TYPE_GPU) != 0   ? device_kind::gpu
                : (type & CL_DEVICE_TYPE_CPU) != 0 ? device_kind::cpu
                                                   : device_kind::accelerator;
  device.compute_units = query<cl_uint>(clGetDeviceInfo, id, CL_DEVICE_MAX_COMPUTE_UNITS);
  device.clock_mhz = query<cl_uint>(clGetDeviceInfo, id, CL_DEVICE_MAX_CLOCK_FREQUENCY);
  device.memory_bytes = query<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_GLOBAL_MEM_SIZE);
  device.max_allocation_bytes = query<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_MAX_MEM_ALLOC_SIZE);
  device.local_memory_bytes = query<cl_ulong>(clGetDeviceInfo, id, CL_DEVICE_LOCAL_MEM_SIZE);
  device.max_work_group_size =
      query<std::size_t>(clGetDeviceInfo, id, CL_DEVICE_MAX_WORK_GROUP_SIZE);
  device.shares_host_memory =
      query<cl_bool>(clGetDeviceInfo, id, CL_DEVICE_HOST_UNIFIED_MEMORY) == CL_TRUE;
  if (device.kind == device_kind::cpu) {
    // Read once, as each call of the linear algebra describes its device.
    static const std::uint64_t allowed = detail::control_group_limit();
    device.memory_bytes = std::min(device.memory_bytes, allowed);
    device.address_space_bytes = detail::free_address_space();
  }
  device.is_emulator = detail::names_an_emulator(device.name);
  device.defect = detail::defect_of(id);
  device.has_sub_group_shuffles =
      has_extension("cl_intel_subgroups") || has_extension("cl_khr_subgroup_shuffle");
  device.has_double = has_extension("cl_khr_fp64");
  // Other drivers offer the extension on NVIDIA's chips too, but do not accept inline PTX.
  if (has_extension("cl_nv_device_attribute_query") && device.platform == "NVIDIA CUDA") {
    constexpr cl_device_info capability_major = 0x4000;
    constexpr cl_device_info capability_minor = 0x4001;
    device.nvidia_capability = 10 * query<cl_uint>(clGetDeviceInfo, id, capability_major) +
                               query<cl_uint>(clGetDeviceInfo, id, capability_minor);
  }
  return device;
}

/// Every device of every platform, in the loader's order. Empty if there is no platform.
inline std::vector<device_info> list_devices() {
  // Drivers start up on their first listing, and not all of them survive two at once.
  static std::mutex listing;
  const std::lock_guard<std::mutex> lock(listing);

  cl_uint count = 0;
  if (clGetPlatformIDs(0, nullptr, &count) != CL_SUCCESS || count == 0)
    return {};
  std::vector<cl_platform_id> platforms(count);
  detail::check(clGetPlatformIDs(count, platforms.data(), nullptr), "list the OpenCL platforms");

  std::vector<device_info> devices;
  for (cl_platform_id platform : platforms) {
    // A driver whose hardware is absent must not hide the others.
    if (clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, 0, nullptr, &count) != CL_SUCCESS ||
        count == 0)
      continue;
    std::vector<cl_device_id> ids(count);
    detail::check(clGetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, count, ids.data(), nullptr),
                  "list the OpenCL devices");
    for (cl_device_id id : ids)
      try {
        devices.push_back(describe_device(id));
      } catch (const opencl_error&) {
        continue; // nor must one that cannot answer for its device
      }
  }
  return devices;
}

/// Those of `devices` that are worth giving work: without a defect, and no emulator unless there is
/// nothing else. Throws device_error if there is none.
inline std::vector<device_info>
usable_devices(const std::vector<device_info>& devices = list_devices()) {
  std::vector<device_info> real, emulated;
  std::string defects;
  for (const device_info& device : devices)
    if (device.defect.empty())
      (device.is_emulator ? emulated : real).push_back(device);
    else
      defects += concat("; ", device.name, " will not do, as ", device.defect);
  if (real.empty() && emulated.empty())
    throw device_error("no OpenCL device found: install your GPU's OpenCL driver, or PoCL "
                       "(package pocl-opencl-icd) to run on the CPU" +
                       defects);
  return real.empty() ? emulated : real;
}

/// The likely fastest of the usable_devices(): a GPU before a CPU, one with its own memory before
/// an integrated one, then by compute units times clock.
inline device_info best_device(const std::vector<device_info>& devices = list_devices()) {
  const std::vector<device_info> usable = usable_devices(devices);
  const auto rank = [](const device_info& device) {
    return std::tuple(device.kind, !device.shares_host_memory,
                      std::uint64_t{device.compute_units} * device.clock_mhz);
  };
  return *std::max_element(usable.begin(), usable.end(),
                           [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
}

} // namespace viennacl_ext

#pragma once
/// \file
/// The OpenCL devices of all platforms. OpenCL is asked directly, because ViennaCL's own listing
/// misses devices and its extension string has a fixed size.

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
  std::uint64_t memory_bytes = 0;
  std::uint64_t max_allocation_bytes = 0;
  std::uint64_t local_memory_bytes = 0;
  std::size_t max_work_group_size = 0;
  bool shares_host_memory = false; ///< a CPU or an integrated GPU
  bool has_double = false;
  unsigned nvidia_capability = 0; ///< 90 for compute capability 9.0; 0 on other drivers
};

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
      devices.push_back(describe_device(id));
  }
  return devices;
}

/// The likely fastest of `devices`: a GPU before a CPU, one with its own memory before an
/// integrated one, then by compute units times clock. Throws device_error if there is none.
inline device_info best_device(const std::vector<device_info>& devices = list_devices()) {
  if (devices.empty())
    throw device_error("no OpenCL device found: install your GPU's OpenCL driver, or PoCL "
                       "(package pocl-opencl-icd) to run on the CPU");
  const auto rank = [](const device_info& device) {
    return std::tuple(device.kind, !device.shares_host_memory,
                      std::uint64_t{device.compute_units} * device.clock_mhz);
  };
  return *std::max_element(devices.begin(), devices.end(),
                           [&](const auto& a, const auto& b) { return rank(a) < rank(b); });
}

} // namespace viennacl_ext

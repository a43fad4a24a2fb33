#pragma once
/// \file
/// The one place that includes OpenCL and switches ViennaCL to its OpenCL back end.

#if defined(VIENNACL_FORWARDS_H) && !defined(VIENNACL_WITH_OPENCL)
#error                                                                                             \
    "ViennaCL was included without VIENNACL_WITH_OPENCL: define it, or include viennacl_ext first"
#endif

#ifndef VIENNACL_WITH_OPENCL
#define VIENNACL_WITH_OPENCL
#endif
#ifndef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 120
#endif

#include <viennacl/forwards.h>
#include <viennacl/ocl/context.hpp>

#include <viennacl_ext/core/error.hpp>

#include <memory>
#include <string>
#include <type_traits>

namespace viennacl_ext::detail {

/// What an OpenCL status means to someone running the program.
inline std::string explain_status(cl_int status) {
  switch (status) {
  case CL_DEVICE_NOT_AVAILABLE:
    return "the device is not available";
  case CL_COMPILER_NOT_AVAILABLE:
    return "the driver has no kernel compiler";
  case CL_MEM_OBJECT_ALLOCATION_FAILURE:
    return "the device is out of memory";
  case CL_OUT_OF_RESOURCES:
    return "the device is out of resources";
  case CL_OUT_OF_HOST_MEMORY:
    return "the host is out of memory";
  case CL_INVALID_MEM_OBJECT:
    return "not a valid buffer";
  case CL_INVALID_KERNEL_ARGS:
  case CL_INVALID_ARG_INDEX:
  case CL_INVALID_ARG_SIZE:
    return "the arguments do not match the kernel's";
  case CL_INVALID_WORK_GROUP_SIZE:
  case CL_INVALID_WORK_ITEM_SIZE:
    return "the device cannot run a work-group of this size";
  default:
    return "the driver refused";
  }
}

/// Throws opencl_error unless `status` is CL_SUCCESS. `action` completes "could not …".
inline void check(cl_int status, std::string_view action) {
  if (status != CL_SUCCESS)
    throw opencl_error(
        concat("could not ", action, ": ", explain_status(status), " (OpenCL error ", status, ")"),
        status);
}

/// Shared ownership of an OpenCL object. Unlike viennacl::ocl::handle it can be moved and be empty.
template <typename Handle>
using shared_handle = std::shared_ptr<std::remove_pointer_t<Handle>>;

/// A fixed-size answer of one of the clGet…Info functions. `keys` are its leading arguments.
template <typename T, typename Getter, typename... Keys>
T query(Getter getter, Keys... keys) {
  T value{};
  // NOLINTNEXTLINE(bugprone-sizeof-expression): OpenCL's handles are pointers
  check(getter(keys..., sizeof(T), &value, nullptr), "query the OpenCL driver");
  return value;
}

/// A text answer of any length, without the trailing blanks that drivers add.
template <typename Getter, typename... Keys>
std::string query_text(Getter getter, Keys... keys) {
  std::size_t size = 0;
  check(getter(keys..., 0, nullptr, &size), "query the OpenCL driver");
  std::string text(size, '\0');
  check(getter(keys..., size, text.data(), nullptr), "query the OpenCL driver");
  text.erase(text.find_last_not_of(std::string_view(" \n\0", 3)) + 1);
  return text;
}

/// Null if the device's driver has none of this name.
template <typename Function>
Function extension_function(cl_device_id device, const char* name) {
  return reinterpret_cast<Function>(clGetExtensionFunctionAddressForPlatform(
      query<cl_platform_id>(clGetDeviceInfo, device, CL_DEVICE_PLATFORM), name));
}

} // namespace viennacl_ext::detail

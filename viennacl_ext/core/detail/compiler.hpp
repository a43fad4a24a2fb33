#pragma once
/// \file
/// From OpenCL C to a built `cl_program`.

#include <viennacl_ext/core/detail/binary_cache.hpp>

namespace viennacl_ext::detail {

using program_handle = shared_handle<cl_program>;

inline bool build_program(const program_handle& made, cl_device_id device,
                          const std::string& options, cl_int& status) {
  const auto build = [&](const std::string& flags) {
    return clBuildProgram(made.get(), 1, &device, flags.c_str(), nullptr, nullptr);
  };
  // Launches check their arguments by what this flag keeps. With it, NVIDIA's compiler fails on a
  // kernel that has no parameters.
  status = build(options + " -cl-kernel-arg-info");
  if (status == CL_BUILD_PROGRAM_FAILURE)
    status = build(options);
  return status == CL_SUCCESS;
}

/// Throws build_error.
inline program_handle program_from_source(cl_context ctx, const device_info& device,
                                          std::string_view name, const std::string& source,
                                          const std::string& options) {
  const char* text = source.c_str();
  cl_int status = CL_SUCCESS;
  cl_program raw = clCreateProgramWithSource(ctx, 1, &text, nullptr, &status);
  check(status, "create a program");
  program_handle made(raw, clReleaseProgram);
  if (!build_program(made, device.id, options, status))
    throw build_error(concat("the program ", name, " did not build on ", device.name,
                             " (OpenCL error ", status, ")"),
                      query_text(clGetProgramBuildInfo, raw, device.id, CL_PROGRAM_BUILD_LOG));
  return made;
}

/// Null if the driver does not take it.
inline program_handle program_from_binary(cl_context ctx, cl_device_id device,
                                          const std::string& binary, const std::string& options) {
  const auto* bytes = reinterpret_cast<const unsigned char*>(binary.data());
  const std::size_t size = binary.size();
  cl_program raw =
      size == 0 ? nullptr
                : clCreateProgramWithBinary(ctx, 1, &device, &size, &bytes, nullptr, nullptr);
  if (raw == nullptr)
    return nullptr;
  const program_handle made(raw, clReleaseProgram);
  cl_int status = CL_SUCCESS;
  return build_program(made, device, options, status) ? made : nullptr;
}

/// Of a program in a context of one device.
inline std::string binary_of(cl_program built) {
  std::string binary(query<std::size_t>(clGetProgramInfo, built, CL_PROGRAM_BINARY_SIZES), '\0');
  char* target = binary.data();
  check(clGetProgramInfo(built, CL_PROGRAM_BINARIES, sizeof(target), &target, nullptr),
        "read a compiled program");
  return binary;
}

/// By way of the `cache` folder, unless that is empty.
inline program_handle compile(cl_context ctx, const device_info& device, std::string_view name,
                              const std::string& source, const std::string& options,
                              const std::filesystem::path& cache) {
  if (cache.empty() || query<cl_uint>(clGetContextInfo, ctx, CL_CONTEXT_NUM_DEVICES) > 1)
    return program_from_source(ctx, device, name, source, options);
  // Virtual machines that share a home folder may give one name to different processors.
  const auto lanes = query<cl_uint>(clGetDeviceInfo, device.id, CL_DEVICE_NATIVE_VECTOR_WIDTH_INT);
  const cached_binary kept(cache, concat(device.name, '\n', lanes, '\n',
                                         query_text(clGetDeviceInfo, device.id, CL_DRIVER_VERSION),
                                         '\n', options, '\n', source));
  program_handle built = program_from_binary(ctx, device.id, kept.load(), options);
  if (!built) {
    built = program_from_source(ctx, device, name, source, options);
    kept.store(binary_of(built.get()));
  }
  return built;
}

} // namespace viennacl_ext::detail

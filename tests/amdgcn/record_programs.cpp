// Preloaded, it writes each program that is built to the folder in VIENNACL_EXT_PROGRAMS: the
// options on the first line, and then the source.

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <cstdlib>
#include <dlfcn.h>
#include <filesystem>
#include <fstream>
#include <string>

// NOLINTNEXTLINE(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
cl_int clBuildProgram(cl_program program, cl_uint count, const cl_device_id* devices,
                      const char* options, void(CL_CALLBACK* notify)(cl_program, void*),
                      void* data) {
  static auto* const real =
      reinterpret_cast<decltype(&clBuildProgram)>(dlsym(RTLD_NEXT, "clBuildProgram"));
  const cl_int status = real(program, count, devices, options, notify, data);
  const char* folder = std::getenv("VIENNACL_EXT_PROGRAMS");
  if (status != CL_SUCCESS || folder == nullptr || options == nullptr)
    return status;
  std::size_t length = 0;
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, 0, nullptr, &length);
  std::string source(length, '\0');
  clGetProgramInfo(program, CL_PROGRAM_SOURCE, length, source.data(), nullptr);
  const std::string text = std::string(options) + '\n' + source.c_str(); // NOLINT: ends at the 0
  std::ofstream(std::filesystem::path(folder) / std::to_string(std::hash<std::string>()(text)))
      << text;
  return status;
}

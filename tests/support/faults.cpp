// The program's own definitions of these functions come before the OpenCL loader's.

#include <support/faults.hpp>

#include <viennacl_ext/core/detail/opencl.hpp>

#include <algorithm>
#include <atomic>
#include <dlfcn.h>
#include <numeric>

namespace test {
namespace {

/// The calls up to and including the one that fails; 0 if none will.
std::atomic<int>& countdown(driver_call kind) {
  static std::atomic<int> allocations{0}, launches{0};
  return kind == driver_call::allocation ? allocations : launches;
}

bool fails_now(driver_call kind) {
  int left = countdown(kind);
  while (left > 0 && !countdown(kind).compare_exchange_weak(left, left - 1)) {
  }
  return left == 1;
}

std::atomic<std::size_t> largest_group{SIZE_MAX};

template <typename Function>
Function* next_definition(Function&, const char* name) {
  return reinterpret_cast<Function*>(dlsym(RTLD_NEXT, name));
}

} // namespace

fault::fault(driver_call kind, int spared) : kind_(kind) {
  countdown(kind) = spared + 1;
}

fault::~fault() {
  countdown(kind_) = 0;
}

bool fault::struck() const {
  return countdown(kind_) == 0;
}

group_limit::group_limit(std::size_t items) {
  largest_group = items;
}

group_limit::~group_limit() {
  largest_group = SIZE_MAX;
}

} // namespace test

// NOLINTBEGIN(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)
cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t bytes, void* host,
                      cl_int* status) {
  static auto* const real = test::next_definition(clCreateBuffer, "clCreateBuffer");
  if (!test::fails_now(test::driver_call::allocation))
    return real(context, flags, bytes, host, status);
  if (status != nullptr)
    *status = CL_MEM_OBJECT_ALLOCATION_FAILURE;
  return nullptr;
}

cl_int clEnqueueNDRangeKernel(cl_command_queue queue, cl_kernel kernel, cl_uint axes,
                              const size_t* offset, const size_t* items, const size_t* group,
                              cl_uint waits, const cl_event* awaited, cl_event* done) {
  static auto* const real = test::next_definition(clEnqueueNDRangeKernel, "clEnqueueNDRangeKernel");
  if (group != nullptr &&
      std::accumulate(group, group + axes, size_t{1}, std::multiplies<>()) > test::largest_group)
    return CL_INVALID_WORK_GROUP_SIZE;
  return test::fails_now(test::driver_call::launch)
             ? CL_OUT_OF_RESOURCES
             : real(queue, kernel, axes, offset, items, group, waits, awaited, done);
}

cl_int clGetKernelWorkGroupInfo(cl_kernel kernel, cl_device_id device,
                                cl_kernel_work_group_info key, size_t bytes, void* value,
                                size_t* written) {
  static auto* const real =
      test::next_definition(clGetKernelWorkGroupInfo, "clGetKernelWorkGroupInfo");
  const cl_int status = real(kernel, device, key, bytes, value, written);
  if (auto* items = static_cast<size_t*>(value);
      key == CL_KERNEL_WORK_GROUP_SIZE && items != nullptr)
    *items = std::min<size_t>(*items, test::largest_group);
  return status;
}

cl_int clEnqueueFillBuffer(cl_command_queue queue, cl_mem memory, const void* pattern,
                           size_t pattern_bytes, size_t offset, size_t bytes, cl_uint waits,
                           const cl_event* awaited, cl_event* done) {
  static auto* const real = test::next_definition(clEnqueueFillBuffer, "clEnqueueFillBuffer");
  return test::fails_now(test::driver_call::launch)
             ? CL_OUT_OF_RESOURCES
             : real(queue, memory, pattern, pattern_bytes, offset, bytes, waits, awaited, done);
}
// NOLINTEND(readability-identifier-naming,readability-inconsistent-declaration-parameter-name)

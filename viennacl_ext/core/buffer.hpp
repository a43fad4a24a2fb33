#pragma once

#include <viennacl_ext/core/context.hpp>

#include <cstddef>

namespace viennacl_ext::detail {

/// Uninitialised device memory. Allocated here because ViennaCL cuts sizes to 32 bits.
/// Copies share the memory.
class buffer {
public:
  buffer() = default;

  buffer(const context& ctx, std::size_t bytes, cl_mem_flags flags = CL_MEM_READ_WRITE)
      : bytes_(bytes) {
    const device_info& device = ctx.device();
    if (bytes > device.max_allocation_bytes)
      throw device_error(concat("a buffer of ", bytes, " bytes is needed, but ", device.name,
                                " allows at most ", device.max_allocation_bytes));
    cl_int status = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(ctx.handle(), flags, bytes, nullptr, &status);
    check(status, "allocate device memory");
    memory_.reset(memory, clReleaseMemObject);
  }

  /// Shares `memory` with its owner.
  explicit buffer(cl_mem memory) {
    check(clRetainMemObject(memory), "use the given cl_mem");
    memory_.reset(memory, clReleaseMemObject);
    bytes_ = query<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE);
  }

  /// Grows to at least `bytes`, losing the contents if it does.
  void reserve(const context& ctx, std::size_t bytes) {
    if (bytes <= bytes_)
      return;
    *this = buffer(); // first, so that old and new need not fit side by side
    *this = buffer(ctx, bytes);
  }

  cl_mem handle() const { return memory_.get(); }
  std::size_t bytes() const { return bytes_; }

private:
  shared_handle<cl_mem> memory_;
  std::size_t bytes_ = 0;
};

} // namespace viennacl_ext::detail

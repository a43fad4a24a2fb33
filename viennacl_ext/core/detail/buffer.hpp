#pragma once

#include <viennacl_ext/core/context.hpp>
#include <viennacl_ext/core/detail/footprint.hpp>

#include <algorithm>
#include <cstddef>

namespace viennacl_ext::detail {

/// Enqueues setting `bytes` of `memory`, from `offset` on, to `value`.
inline void fill_memory(const context& ctx, cl_mem memory, std::size_t offset, std::size_t bytes,
                        cl_uchar value) {
  // Drivers fill a pattern at a time, so the longest one that fits is the fastest.
  const cl_uint word = value * 0x01010101U;
  const std::size_t pattern_bytes = (offset | bytes) % sizeof(word) == 0 ? sizeof(word) : 1;
  check(clEnqueueFillBuffer(ctx.queue(), memory, &word, pattern_bytes, offset, bytes, 0, nullptr,
                            nullptr),
        "clear device memory");
}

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
    const std::size_t on_device = (flags & CL_MEM_ALLOC_HOST_PTR) == 0 ? bytes : 0;
    if (device.kind == device_kind::cpu) {
      require_host_room(bytes);
      // Without this flag PoCL allocates at the first launch, and aborts if it cannot.
      flags |= CL_MEM_ALLOC_HOST_PTR;
    }
    cl_int status = CL_SUCCESS;
    cl_mem memory = clCreateBuffer(ctx.handle(), flags, bytes, nullptr, &status);
    check(status, "allocate device memory");
    const auto& use = ctx.state_->memory;
    use->peak = std::max<std::size_t>(use->peak, use->now += on_device);
    memory_.reset(memory, [on_device, use](cl_mem released) {
      use->now -= on_device;
      clReleaseMemObject(released);
    });
    origin_ = {memory, 0};
  }

  /// Shares `memory` with its owner.
  explicit buffer(cl_mem memory) {
    check(clRetainMemObject(memory), "use the given cl_mem");
    memory_.reset(memory, clReleaseMemObject);
    bytes_ = query<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE);
    origin_ = origin_of(memory);
  }

  /// Grows to at least `bytes`. Returns whether it did, and so lost its contents.
  bool reserve(const context& ctx, std::size_t bytes) {
    if (bytes <= bytes_)
      return false;
    *this = buffer(); // first, so that old and new need not fit side by side
    *this = buffer(ctx, bytes);
    return true;
  }

  /// Enqueues setting every byte to `value`.
  void fill(const context& ctx, cl_uchar value) const {
    fill_memory(ctx, handle(), 0, bytes_, value);
  }

  cl_mem handle() const { return memory_.get(); }
  std::size_t bytes() const { return bytes_; }
  buffer_origin origin() const { return origin_; }

private:
  shared_handle<cl_mem> memory_;
  std::size_t bytes_ = 0;
  buffer_origin origin_;
};

} // namespace viennacl_ext::detail

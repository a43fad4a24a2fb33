#pragma once
/// \file
/// Device memory that both CUDA and OpenCL reach, by cl_khr_external_memory_opaque_fd. Only what
/// cuMemCreate allocates can be exported, so other libraries' arrays are copied to it.

#include <viennacl_ext/core/context.hpp>
#include <viennacl_ext/core/detail/cuda/driver.hpp>

#include <unistd.h>

namespace viennacl_ext::detail::cuda {

/// OpenCL's side, which the headers of version 1.2 do not declare.
struct external_memory {
  using creator = cl_mem(CL_API_CALL*)(cl_context, const cl_ulong*, cl_mem_flags, std::size_t,
                                       void*, cl_int*);
  using handover = cl_int(CL_API_CALL*)(cl_command_queue, cl_uint, const cl_mem*, cl_uint,
                                        const cl_event*, cl_event*);

  explicit external_memory(cl_device_id device)
      : create(reinterpret_cast<creator>(dlsym(RTLD_DEFAULT, "clCreateBufferWithProperties"))),
        acquire(extension_function<handover>(device, "clEnqueueAcquireExternalMemObjectsKHR")),
        release(extension_function<handover>(device, "clEnqueueReleaseExternalMemObjectsKHR")),
        is_offered(create != nullptr && acquire != nullptr && release != nullptr &&
                   query_text(clGetDeviceInfo, device, CL_DEVICE_EXTENSIONS)
                           .find("cl_khr_external_memory_opaque_fd") != std::string::npos) {}

  creator create;
  handover acquire, release;
  bool is_offered;
};

class shared_block {
public:
  /// `bytes` is a multiple of CUDA's granularity.
  shared_block(const context& ctx, const external_memory& opencl,
               std::shared_ptr<const primary_context> cuda, std::size_t bytes)
      : shared_block(ctx, opencl, bytes, std::move(cuda)) {
    // This constructor delegates, so the destructor runs if it throws.
    const driver& api = cuda_->api;
    const primary_context::scope current(*cuda_);
    allocation_properties properties;
    properties.place.ordinal = cuda_->ordinal;
    const access from_device{properties.place};
    const char* action = "allocate memory for CUDA's arrays";
    api.check(api.create(&allocation_, bytes, &properties, 0), action);
    api.check(api.reserve(&address_, bytes, 0, 0, 0), action);
    api.check(api.map(address_, bytes, 0, allocation_, 0), action);
    api.check(api.set_access(address_, bytes, &from_device, 1), action);

    int file = -1;
    api.check(api.share(&file, allocation_, posix_file_descriptor, 0), action);
    constexpr cl_ulong opaque_fd = 0x2060; // CL_EXTERNAL_MEMORY_HANDLE_OPAQUE_FD_KHR
    const std::array<cl_ulong, 3> imported{opaque_fd, static_cast<cl_ulong>(file), 0};
    cl_int outcome = CL_SUCCESS;
    memory_ =
        opencl.create(ctx.handle(), imported.data(), CL_MEM_READ_WRITE, bytes, nullptr, &outcome);
    if (outcome != CL_SUCCESS)
      close(file); // which otherwise is the driver's now
    check(outcome, action);
  }

  shared_block(const shared_block&) = delete;
  shared_block& operator=(const shared_block&) = delete;

  /// At the process's end CUDA may have gone already, and then refuses all this harmlessly.
  ~shared_block() {
    const driver& api = cuda_->api;
    const primary_context::scope current(*cuda_);
    if (is_lent_)
      api.finish_context();
    if (cl_event pending = released_.handle())
      clWaitForEvents(1, &pending);
    if (memory_ != nullptr)
      clReleaseMemObject(memory_);
    if (address_ != 0) {
      api.unmap(address_, bytes_);
      api.unreserve(address_, bytes_);
    }
    if (allocation_ != 0)
      api.release(allocation_);
  }

  std::size_t bytes() const { return bytes_; }

  bool is_busy_in_opencl() const {
    return released_.handle() != nullptr &&
           query<cl_int>(clGetEventInfo, released_.handle(), CL_EVENT_COMMAND_EXECUTION_STATUS) >
               CL_COMPLETE;
  }

  /// Copies to its start, after the work on `stream`, and waits.
  void copy_in_cuda(address from, std::size_t bytes, void* stream) {
    released_.wait();
    reclaim();
    const driver& api = cuda_->api;
    const primary_context::scope current(*cuda_);
    api.check(api.copy(address_, from, bytes, stream), "copy a CUDA array");
    api.check(api.finish_stream(stream), "finish the work on a CUDA stream");
  }

  /// `enqueue(cl_mem)` enqueues work on it.
  template <typename Enqueue>
  void use_in_opencl(Enqueue enqueue) {
    reclaim();
    const char* action = "share memory with CUDA";
    check(opencl_.acquire(context_.queue(), 1, &memory_, 0, nullptr, nullptr), action);
    enqueue(memory_);
    cl_event released = nullptr;
    check(opencl_.release(context_.queue(), 1, &memory_, 0, nullptr, &released), action);
    released_ = event(released);
  }

  /// Waits for OpenCL. From then on any stream of CUDA's may be using it.
  address lend() {
    released_.wait();
    is_lent_ = true;
    return address_;
  }

private:
  shared_block(context ctx, const external_memory& opencl, std::size_t bytes,
               std::shared_ptr<const primary_context> cuda)
      : context_(std::move(ctx)), opencl_(opencl), cuda_(std::move(cuda)), bytes_(bytes) {}

  /// A borrower drops an array while its kernels may still be queued, on streams unknown here.
  void reclaim() {
    if (!is_lent_)
      return;
    const primary_context::scope current(*cuda_);
    cuda_->api.check(cuda_->api.finish_context(), "finish CUDA's work");
    is_lent_ = false;
  }

  context context_;
  external_memory opencl_;
  std::shared_ptr<const primary_context> cuda_;
  std::size_t bytes_;
  allocation allocation_ = 0;
  address address_ = 0;
  cl_mem memory_ = nullptr;
  event released_;
  bool is_lent_ = false;
};

} // namespace viennacl_ext::detail::cuda

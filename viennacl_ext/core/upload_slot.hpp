#pragma once

#include <viennacl_ext/core/image.hpp>

#include <array>
#include <memory>

namespace viennacl_ext::detail {

/// Page-locked host memory, which a GPU reads several times faster than ordinary memory.
class pinned_memory {
public:
  pinned_memory(context ctx, std::size_t bytes)
      : context_(std::move(ctx)), memory_(context_, bytes, CL_MEM_ALLOC_HOST_PTR) {
    cl_int status = CL_SUCCESS;
    data_ =
        clEnqueueMapBuffer(context_.queue(), memory_.handle(), CL_TRUE,
                           CL_MAP_WRITE_INVALIDATE_REGION, 0, bytes, 0, nullptr, nullptr, &status);
    check(status, "map pinned memory");
  }

  pinned_memory(const pinned_memory&) = delete;
  pinned_memory& operator=(const pinned_memory&) = delete;

  ~pinned_memory() {
    clEnqueueUnmapMemObject(context_.queue(), memory_.handle(), data_, 0, nullptr, nullptr);
    clFinish(context_.queue());
  }

  void* data() const { return data_; }
  std::size_t bytes() const { return memory_.bytes(); }

private:
  context context_;
  buffer memory_;
  void* data_ = nullptr;
};

/// Carries one host image after another to the device without waiting for the queue. The pixels
/// are copied to pinned memory first, so the caller's may go as soon as send() returns.
class upload_slot {
public:
  /// Enqueues the upload of `source`, without gaps, and returns a view of where it will be.
  /// Waits only if the upload before the last is still under way.
  template <typename T>
  image<T> send(const context& ctx, host_view<const T> source) {
    const std::size_t bytes = source.size().pixels() * sizeof(T);
    device_.reserve(ctx, bytes);
    for (stage& each : stages_)
      if (!each.memory || each.memory->bytes() < bytes)
        each.memory = std::make_unique<pinned_memory>(ctx, bytes);

    std::swap(stages_[0], stages_[1]);
    stage& next = stages_[0];
    next.sent.wait();
    copy_pixels(source, host_view<T>(static_cast<T*>(next.memory->data()), source.size()));
    cl_event sent = nullptr;
    check(clEnqueueWriteBuffer(ctx.queue(), device_.handle(), CL_FALSE, 0, bytes,
                               next.memory->data(), 0, nullptr, &sent),
          "upload an image");
    next.sent = event(sent);
    return image<T>::wrap(ctx, device_.handle(), source.size());
  }

private:
  struct stage {
    std::unique_ptr<pinned_memory> memory;
    event sent;
  };

  buffer device_;
  std::array<stage, 2> stages_;
};

} // namespace viennacl_ext::detail

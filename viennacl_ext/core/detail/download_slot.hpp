#pragma once

#include <viennacl_ext/core/host_buffer.hpp>

namespace viennacl_ext::detail {

/// A buffer whose contents the host can wait for without waiting for what was enqueued after them.
class download_slot {
public:
  buffer on_device;

  /// Loses the contents.
  void resize(const context& ctx, std::size_t bytes) {
    on_host_.reset();
    on_device = buffer();
    on_device = buffer(ctx, bytes);
    on_host_ = std::make_unique<pinned_memory>(ctx, bytes, /*upload_only=*/false);
  }

  /// Enqueues the download, and starts the queue.
  void start_download() {
    cl_command_queue queue = on_host_->ctx().queue();
    cl_event arrived = nullptr;
    check(clEnqueueReadBuffer(queue, on_device.handle(), CL_FALSE, 0, on_device.bytes(),
                              on_host_->data(), 0, nullptr, &arrived),
          "download a result");
    arrived_ = event(arrived);
    check(clFlush(queue), "start the enqueued work");
  }

  /// The values hold until the next download starts.
  template <typename T>
  const T* await() const {
    arrived_.wait();
    return static_cast<const T*>(on_host_->data());
  }

private:
  std::unique_ptr<pinned_memory> on_host_;
  event arrived_;
};

} // namespace viennacl_ext::detail

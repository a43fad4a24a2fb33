#pragma once

#include <viennacl_ext/core/detail/memory_plan.hpp>
#include <viennacl_ext/core/image_ref.hpp>

#include <array>
#include <memory>

namespace viennacl_ext::detail {

/// Carries one host image after another to the device without waiting for the queue. The pixels
/// are copied to pinned memory first, so the caller's may go as soon as send() returns.
class upload_slot {
public:
  void plan_memory(memory_plan& need, std::size_t bytes) { need(device_, bytes); }

  /// Enqueues the upload of `source`, without gaps, and returns a view of where it will be.
  /// Waits only if the upload before the last is still under way.
  template <typename T>
  image<T> send(const context& ctx, const host_view<const T>& source) {
    const std::size_t bytes = source.size().pixels() * sizeof(T);
    device_.reserve(ctx, bytes);
    for (stage& each : stages_)
      if (!each.memory || each.memory->bytes() < bytes)
        each.memory = std::make_unique<pinned_memory>(ctx, bytes, /*upload_only=*/true);

    std::swap(stages_[0], stages_[1]);
    stage& next = stages_[0];
    next.sent.wait();
    copy_pixels(source, next.memory->as_image<T>(source.size()));
    cl_event sent = nullptr;
    check(clEnqueueWriteBuffer(ctx.queue(), device_.handle(), CL_FALSE, 0, bytes,
                               next.memory->data(), 0, nullptr, &sent),
          "upload an image");
    next.sent = event(sent);
    return image<T>::wrap(ctx, device_.handle(), source.size());
  }

  /// A view of `source` on the device, where it is sent only if it is on the host.
  template <typename T>
  image<T> operator()(const context& ctx, const image_ref<T>& source) {
    require_usable_in(ctx, source.on_device());
    return source.on_host().empty() ? source.on_device().view() : send(ctx, source.on_host());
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

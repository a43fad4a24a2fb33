#pragma once

#include <viennacl_ext/core/image.hpp>

namespace viennacl_ext::detail {

/// Completes after the work enqueued so far, which is flushed so that other queues can wait on it.
inline event mark_queue(const context& ctx) {
  cl_event reached = nullptr;
  check(clEnqueueMarkerWithWaitList(ctx.queue(), 0, nullptr, &reached), "mark a queue");
  event marker(reached);
  check(clFlush(ctx.queue()), "start the enqueued work");
  return marker;
}

/// A further in-order queue on a context's device.
inline shared_handle<cl_command_queue> new_queue(const context& ctx) {
  cl_int status = CL_SUCCESS;
  cl_command_queue queue = clCreateCommandQueue(ctx.handle(), ctx.device().id, 0, &status);
  check(status, "create a command queue");
  return {queue, clReleaseCommandQueue};
}

/// Lets small kernels run beside those of a context, in the parts of a GPU that they leave idle. On
/// a CPU, where nothing is idle, it is the context's own queue.
class side_queue {
public:
  explicit side_queue(const context& main) : main_(main), side_(main) {
    if (main.device().kind == device_kind::cpu)
      return;
    const shared_handle<cl_command_queue> queue = new_queue(main);
    side_.state_.reset(new context::state(*main.state_), [queue](context::state* ended) {
      clFinish(queue.get());
      delete ended;
    });
    side_.state_->queue = queue.get();
  }

  /// Shares the main context's programs and its count of memory. It is not for the linear algebra,
  /// which takes its queue from ViennaCL.
  const context& ctx() const { return side_; }

  /// Makes the work from here on wait for what the main queue holds now.
  void follow_main() const {
    if (side_ == main_)
      return;
    const event reached = mark_queue(main_);
    cl_event awaited = reached.handle();
    check(clEnqueueBarrierWithWaitList(side_.queue(), 1, &awaited, nullptr), "order two queues");
  }

  /// The same pixels, for the kernels of ctx().
  template <typename T>
  image<T> view_of(const image<T>& pixels) const {
    if (pixels.empty())
      return {};
    if (pixels.context() != side_)
      require_usable_in(main_, pixels);
    return image<T>::wrap(side_, pixels.handle(), pixels.size(), pixels.pitch(), pixels.offset());
  }

private:
  context main_, side_;
};

} // namespace viennacl_ext::detail

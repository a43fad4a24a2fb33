#pragma once

#include <viennacl_ext/core/detail/context_pool.hpp>
#include <viennacl_ext/core/device.hpp>
#include <viennacl_ext/core/event.hpp>

#include <atomic>
#include <memory>
#include <string>
#include <utility>

namespace viennacl_ext {

namespace detail {
class buffer;
class side_queue;
struct context_access;
} // namespace detail

/// One device, its ViennaCL context and the in-order queue that all work goes to.
///
/// Copies are cheap and refer to the same context, which lives as long as any copy, image or
/// algorithm made from it. One thread at a time may use a context and what was made from it.
class context {
public:
  /// A context of its own on `device`. Throws device_error if that has a defect.
  explicit context(const device_info& device)
      : context(detail::context_pool::instance().acquire(usable(device).id), device) {}

  /// Borrows `borrowed`, with the device and queue that are current in it now. It must be
  /// initialised and have a queue, and it must outlive this object and all made from it.
  explicit context(viennacl::ocl::context& borrowed)
      : context(std::make_shared<detail::context_lease>(borrowed),
                describe_device(device_of(borrowed))) {}

  // Moving copies, so that no context is ever empty, nor an object that has been moved from.
  context(const context&) = default;
  // NOLINTNEXTLINE(performance-move-constructor-init)
  context(context&& other) noexcept : state_(other.state_) {}
  context& operator=(const context&) = default;

  /// A context of its own on best_device().
  static context best() { return context(best_device()); }

  const device_info& device() const& { return state_->device; }
  device_info device() const&& { return state_->device; }

  /// Pass this to the constructors of ViennaCL's vectors and matrices. Unless it is borrowed, it
  /// stays valid for the rest of the program, so they may outlive this object.
  viennacl::ocl::context& viennacl() const {
    state_->lease->handed_to.store(detail::context_pool::this_thread(), std::memory_order_relaxed);
    return state_->lease->wrapped;
  }

  cl_context handle() const { return state_->handle.get(); }
  cl_command_queue queue() const { return state_->queue; }

  /// Waits for everything enqueued so far.
  void finish() const { detail::check(clFinish(queue()), "finish the enqueued work"); }

  /// The device memory that images and algorithms made from this context hold now.
  std::size_t allocated_bytes() const { return state_->memory->now; }

  /// The most that they have held at once.
  std::size_t peak_bytes() const { return state_->memory->peak; }

  /// Equal contexts can use each other's images with no waiting in between.
  friend bool operator==(const context& a, const context& b) { return a.queue() == b.queue(); }
  friend bool operator!=(const context& a, const context& b) { return !(a == b); }

private:
  friend class detail::buffer;
  friend class detail::side_queue;
  friend struct detail::context_access;

  /// Buffers share it, as they may outlive the context's last copy.
  struct memory_use {
    std::atomic<std::size_t> now{0}, peak{0};
  };

  struct state {
    std::shared_ptr<detail::context_lease> lease;
    device_info device;
    // Retained, so that what was made from a borrowed context can be destroyed after it.
    detail::shared_handle<cl_context> handle;
    detail::shared_handle<cl_command_queue> main_queue;
    cl_command_queue queue = nullptr;
    std::shared_ptr<memory_use> memory = std::make_shared<memory_use>();
  };

  context(std::shared_ptr<detail::context_lease> lease, const device_info& device)
      : state_(std::make_shared<state>()) {
    const viennacl::ocl::context& wrapped = lease->wrapped;
    state_->lease = std::move(lease);
    state_->device = device;
    state_->queue = queue_of(wrapped);
    detail::check(clRetainContext(wrapped.handle().get()), "use the OpenCL context");
    state_->handle.reset(wrapped.handle().get(), clReleaseContext);
    detail::check(clRetainCommandQueue(state_->queue), "use the context's queue");
    state_->main_queue.reset(state_->queue, clReleaseCommandQueue);
  }

  static const device_info& usable(const device_info& device) {
    if (!device.defect.empty())
      throw device_error(concat(device.name, " cannot be used, as ", device.defect));
    return device;
  }

  static cl_device_id device_of(const viennacl::ocl::context& borrowed) {
    if (borrowed.handle().get() == nullptr)
      throw argument_error("the ViennaCL context is not initialised: call init() on it first");
    return borrowed.current_device().id();
  }

  static cl_command_queue queue_of(const viennacl::ocl::context& wrapped) {
    cl_command_queue queue = nullptr;
    try {
      queue = wrapped.get_queue().handle().get();
    } catch (const viennacl::ocl::queue_not_found&) {
      throw argument_error("the ViennaCL context has no queue: call add_queue() on it first");
    }
    const auto properties = detail::query<cl_command_queue_properties>(clGetCommandQueueInfo, queue,
                                                                       CL_QUEUE_PROPERTIES);
    if ((properties & CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) != 0)
      throw argument_error("the ViennaCL context's queue is out of order; it must be in order");
    return queue;
  }

  std::shared_ptr<state> state_;
};

namespace detail {

struct context_access {
  /// For the library's own use, which ends before the context does.
  static viennacl::ocl::context& viennacl(const context& ctx) { return ctx.state_->lease->wrapped; }
  static program_locks& locks(const context& ctx) { return ctx.state_->lease->locks; }
};

} // namespace detail
} // namespace viennacl_ext

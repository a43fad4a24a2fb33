#pragma once

#include <viennacl_ext/core/detail/opencl.hpp>

namespace viennacl_ext {

/// The completion of one enqueued command. A default-made event is already complete.
class event {
public:
  event() = default;

  /// Takes over the caller's reference to `handle`.
  explicit event(cl_event handle) : handle_(handle, clReleaseEvent) {}

  void wait() const {
    if (cl_event waited = handle())
      detail::check(clWaitForEvents(1, &waited), "finish the enqueued work");
  }

  /// Waits, then gives the time the command ran on the device. Needs a profiling queue.
  double milliseconds() const {
    if (!handle_)
      return 0;
    wait();
    const auto nanoseconds = [&](cl_profiling_info moment) {
      return detail::query<cl_ulong>(clGetEventProfilingInfo, handle(), moment);
    };
    return 1e-6 * static_cast<double>(nanoseconds(CL_PROFILING_COMMAND_END) -
                                      nanoseconds(CL_PROFILING_COMMAND_START));
  }

  cl_event handle() const { return handle_.get(); }

private:
  detail::shared_handle<cl_event> handle_;
};

} // namespace viennacl_ext

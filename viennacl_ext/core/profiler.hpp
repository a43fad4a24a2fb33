#pragma once

#include <viennacl_ext/core/context.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace viennacl_ext {

struct kernel_time {
  std::string name;
  int launches = 0;
  double milliseconds = 0; ///< on the device, summed over the launches
};

/// While it lives, times every kernel launched through its context.
class profiler {
public:
  /// A borrowed context needs a queue made with CL_QUEUE_PROFILING_ENABLE.
  explicit profiler(context ctx) : context_(std::move(ctx)) {
    const auto properties = detail::query<cl_command_queue_properties>(
        clGetCommandQueueInfo, context_.queue(), CL_QUEUE_PROPERTIES);
    if ((properties & CL_QUEUE_PROFILING_ENABLE) == 0)
      throw argument_error("this queue cannot be profiled: make it with CL_QUEUE_PROFILING_ENABLE, "
                           "or define VIENNACL_PROFILING_ENABLED");
    if (context_.state_->recording != nullptr)
      throw argument_error("this context already has a profiler; use one at a time");
    context_.state_->recording = &launches_;
  }

  profiler(const profiler&) = delete;
  profiler& operator=(const profiler&) = delete;
  ~profiler() { context_.state_->recording = nullptr; }

  /// Waits for the launches so far and sums them by kernel, in order of first launch.
  std::vector<kernel_time> times() const {
    std::vector<kernel_time> totals;
    for (const detail::recorded_launch& launch : launches_) {
      auto total = std::find_if(totals.begin(), totals.end(),
                                [&](const kernel_time& t) { return t.name == launch.kernel; });
      if (total == totals.end())
        total = totals.insert(total, {launch.kernel});
      ++total->launches;
      total->milliseconds += launch.done.milliseconds();
    }
    return totals;
  }

private:
  context context_;
  std::vector<detail::recorded_launch> launches_;
};

} // namespace viennacl_ext

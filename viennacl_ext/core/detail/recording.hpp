#pragma once

#include <viennacl_ext/core/event.hpp>

#include <string>
#include <utility>
#include <vector>

namespace viennacl_ext::detail {

struct recorded_launch {
  std::string kernel;
  event done;
};

/// The launches of this thread on one queue, for as long as this lives. It is found by the queue,
/// because several context objects can stand for that.
class recording {
public:
  explicit recording(cl_command_queue queue) : queue_(queue), next_(first()) {
    if (of(queue) != nullptr)
      throw argument_error("this context already has a profiler; use one at a time");
    first() = this;
  }

  recording(const recording&) = delete;
  recording& operator=(const recording&) = delete;

  ~recording() {
    for (recording** link = &first(); *link != nullptr; link = &(*link)->next_)
      if (*link == this) {
        *link = next_;
        break;
      }
  }

  static recording* of(cl_command_queue queue) {
    recording* found = first();
    while (found != nullptr && found->queue_ != queue)
      found = found->next_;
    return found;
  }

  std::vector<recorded_launch> launches;

private:
  static recording*& first() {
    thread_local recording* list = nullptr;
    return list;
  }

  cl_command_queue queue_;
  recording* next_;
};

} // namespace viennacl_ext::detail

#pragma once

#include <viennacl_ext/core/context.hpp>

#include <boost/thread/thread_only.hpp>

#include <condition_variable>
#include <deque>
#include <future>
#include <mutex>
#include <optional>
#include <type_traits>
#include <vector>

namespace viennacl_ext::parallel {

/// For each of some devices, a context and a worker thread that alone uses it.
///
/// A worker runs its tasks in the order of submission. Any thread may submit. The futures are the
/// standard library's, because Boost's do not keep the type of an exception.
class device_group {
public:
  /// The devices may be of different platforms, and one may be named more than once.
  explicit device_group(const std::vector<device_info>& devices) {
    if (devices.empty())
      throw argument_error("a device group needs at least one device");
    for (const device_info& device : devices)
      workers_.emplace_back(device);
    try {
      for (worker& each : workers_)
        each.thread = boost::thread([this, &each] { serve(each); });
    } catch (...) {
      shut_down();
      throw;
    }
  }

  device_group(const device_group&) = delete;
  device_group& operator=(const device_group&) = delete;
  // Joining fails only for a task that destroys its own group, which nothing could survive.
  ~device_group() { join(); } // NOLINT(bugprone-exception-escape)

  std::size_t size() const { return workers_.size(); }
  const device_info& device(std::size_t index) const { return workers_[checked(index)].device; }

  /// Has a worker call `task(context)`. The future gives its value or its exception; work that the
  /// task enqueued may still be running then. The task is destroyed on the worker.
  template <typename Task>
  auto submit(std::size_t index, Task task) {
    const std::lock_guard<std::mutex> lock(mutex_);
    return enqueue(workers_[checked(index)], std::move(task));
  }

  /// Has each worker call a copy of `task(context, index)`. All workers see such tasks in the same
  /// order, so the copies may wait for each other.
  template <typename Task>
  auto submit_to_all(const Task& task) {
    std::vector<std::future<std::invoke_result_t<Task&, const context&, std::size_t>>> futures;
    const std::lock_guard<std::mutex> lock(mutex_);
    for (std::size_t index = 0; index < size(); ++index)
      futures.push_back(enqueue(workers_[index], [copy = task, index](const context& ctx) mutable {
        return copy(ctx, index);
      }));
    return futures;
  }

  /// The same, but waits for all of them and then throws the first exception, if there is one.
  template <typename Task>
  void run_on_all(const Task& task) {
    refuse_own_workers();
    auto futures = submit_to_all(task);
    for (const auto& each : futures)
      each.wait();
    for (auto& each : futures)
      each.get();
  }

  /// Refuses further tasks, runs those submitted, waits for the devices and joins the threads.
  /// The destructor does the same.
  void shut_down() {
    refuse_own_workers();
    join();
  }

private:
  struct worker {
    explicit worker(const device_info& chosen) : device(chosen), ctx(chosen) {}

    device_info device;
    std::optional<context> ctx;
    std::deque<std::packaged_task<void(const context&)>> tasks;
    std::condition_variable woken;
    boost::thread thread;
  };

  static const device_group*& group_of_this_thread() {
    thread_local const device_group* group = nullptr;
    return group;
  }

  void refuse_own_workers() const {
    if (group_of_this_thread() == this)
      throw argument_error("a task cannot wait for its own device group");
  }

  std::size_t checked(std::size_t index) const {
    viennacl_ext::detail::require_between<std::size_t>("the worker's index", index, 0, size() - 1);
    return index;
  }

  /// The caller's future is not the packaged task's, which would keep the task alive.
  template <typename Task>
  auto enqueue(worker& to, Task task) {
    using value = std::invoke_result_t<Task&, const context&>;
    if (stopping_)
      throw argument_error("the device group has been shut down");
    std::promise<value> outcome;
    std::future<value> future = outcome.get_future();
    to.tasks.emplace_back([held = std::optional(std::move(task)),
                           outcome = std::move(outcome)](const context& ctx) mutable {
      try {
        if constexpr (std::is_void_v<value>) {
          (*held)(ctx);
          held.reset();
          outcome.set_value();
        } else {
          value found = (*held)(ctx);
          held.reset();
          outcome.set_value(std::forward<value>(found));
        }
      } catch (...) {
        held.reset();
        outcome.set_exception(std::current_exception());
      }
    });
    to.woken.notify_one();
    return future;
  }

  void serve(worker& own) {
    group_of_this_thread() = this;
#ifdef VIENNACL_EXT_THREAD_SAFE
    viennacl::ocl::backend<false>::make_current(own.ctx->viennacl());
#endif
    for (;;) {
      std::unique_lock<std::mutex> lock(mutex_);
      own.woken.wait(lock, [&] { return stopping_ || !own.tasks.empty(); });
      if (own.tasks.empty())
        break;
      auto task = std::move(own.tasks.front());
      own.tasks.pop_front();
      lock.unlock();
      task(*own.ctx);
    }
    clFinish(own.ctx->queue());
    own.ctx.reset();
  }

  void join() {
    std::call_once(joined_, [this] {
      {
        const std::lock_guard<std::mutex> lock(mutex_);
        stopping_ = true;
      }
      for (worker& each : workers_)
        each.woken.notify_one();
      const boost::this_thread::disable_interruption uninterrupted;
      for (worker& each : workers_)
        if (each.thread.joinable())
          each.thread.join();
    });
  }

  std::mutex mutex_;
  bool stopping_ = false;
  std::once_flag joined_;
  std::deque<worker> workers_;
};

} // namespace viennacl_ext::parallel

#pragma once
/// \file
/// The threads and task queues that the copies of a device_group share.

#include <viennacl_ext/core/context.hpp>

#ifdef VIENNACL_EXT_THREAD_SAFE
#include <viennacl_ext/core/current_context.hpp>
#endif

#include <boost/thread/thread_only.hpp>

#include <condition_variable>
#include <deque>
#include <future>
#include <memory>
#include <mutex>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

namespace viennacl_ext::parallel::detail {

class worker_threads {
public:
  /// The threads are joined when the last copy of the result goes. If a task held that, they cannot
  /// be, and end by themselves; so each has a share in this object that the copies do not count.
  static std::shared_ptr<worker_threads> start(const std::vector<device_info>& devices) {
    if (devices.empty())
      throw argument_error("a device group needs at least one device");
    const auto shared = std::make_shared<worker_threads>();
    std::shared_ptr<worker_threads> owner(shared.get(), [shared](worker_threads*) {
      if (shared->include_this_thread())
        shared->detach();
      else
        shared->join();
    });
    for (const device_info& device : devices) {
      worker& added = shared->workers_.emplace_back(device);
      const auto alike = static_cast<unsigned>(
          std::count_if(devices.begin(), devices.end(),
                        [&](const auto& other) { return other.id == device.id; }));
      added.device.sharers *= alike;
      added.device.address_space_bytes /= alike;
      std::future<void> ready = added.ready.get_future();
      added.thread = boost::thread([shared, &added] { shared->serve(added); });
      ready.get();
    }
    return owner;
  }

  std::size_t size() const { return workers_.size(); }
  const device_info& device(std::size_t index) const { return workers_[index].device; }
  bool include_this_thread() const { return of_this_thread() == this; }

  /// Meanwhile the thread counts as one of them: they wait for it, so it must not wait for them.
  class awaited_thread {
  public:
    explicit awaited_thread(const worker_threads& threads)
        : before_(std::exchange(of_this_thread(), &threads)) {}
    awaited_thread(const awaited_thread&) = delete;
    awaited_thread& operator=(const awaited_thread&) = delete;
    ~awaited_thread() { of_this_thread() = before_; }

  private:
    const worker_threads* before_;
  };

  /// Tasks that are enqueued under one lock have no other between them.
  std::unique_lock<std::mutex> lock() { return std::unique_lock<std::mutex>(mutex_); }

  /// The caller's future is not the packaged task's, which would keep the task alive.
  template <typename Task>
  auto enqueue(const std::unique_lock<std::mutex>& /*held*/, std::size_t index, Task&& task) {
    using value = std::invoke_result_t<Task&, const context&>;
    if (stopping_)
      throw argument_error("the device group has been shut down");
    std::promise<value> outcome;
    std::future<value> future = outcome.get_future();
    worker& to = workers_[index];
    to.tasks.emplace_back([held = std::optional(std::forward<Task>(task)),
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

  /// Not for the threads themselves.
  void join() {
    std::call_once(joined_, [this] {
      stop();
      const boost::this_thread::disable_interruption uninterrupted;
      for (worker& each : workers_)
        if (each.thread.joinable())
          each.thread.join();
    });
  }

private:
  struct worker {
    explicit worker(device_info chosen) : device(std::move(chosen)) {}

    device_info device;
    std::promise<void> ready;
    std::deque<std::packaged_task<void(const context&)>> tasks;
    std::condition_variable woken;
    boost::thread thread;
  };

  static const worker_threads*& of_this_thread() {
    thread_local const worker_threads* threads = nullptr;
    return threads;
  }

  void serve(worker& own) {
    of_this_thread() = this;
    // Made here, so that it is not an idle one on which the group's maker still has vectors.
    std::optional<context> ctx;
    try {
      ctx.emplace(own.device);
    } catch (...) {
      return own.ready.set_exception(std::current_exception());
    }
#ifdef VIENNACL_EXT_THREAD_SAFE
    const current_context scope(*ctx);
#endif
    own.ready.set_value();
    for (;;) {
      auto held = lock();
      own.woken.wait(held, [&] { return stopping_ || !own.tasks.empty(); });
      if (own.tasks.empty())
        break;
      auto task = std::move(own.tasks.front());
      own.tasks.pop_front();
      held.unlock();
      task(*ctx);
    }
    clFinish(ctx->queue());
  }

  void stop() {
    const auto held = lock();
    stopping_ = true;
    for (worker& each : workers_)
      each.woken.notify_one();
  }

  void detach() {
    stop();
    for (worker& each : workers_)
      each.thread.detach();
  }

  std::mutex mutex_;
  bool stopping_ = false;
  std::once_flag joined_;
  std::deque<worker> workers_;
};

} // namespace viennacl_ext::parallel::detail

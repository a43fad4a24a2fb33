#pragma once

#include <viennacl_ext/parallel/detail/worker_threads.hpp>

#include <memory>

namespace viennacl_ext::parallel {

namespace detail {
class team_runner;
} // namespace detail

/// For each of some devices, a context and a worker thread that alone uses it.
///
/// A worker runs its tasks in the order of submission. Any thread may submit. The futures are the
/// standard library's, because Boost's do not keep the type of an exception.
///
/// Copies are cheap and refer to the same workers, which last as long as any copy, or any object
/// of the library that was made from one.
class device_group {
public:
  /// The devices may be of different platforms, and one may be named more than once.
  explicit device_group(const std::vector<device_info>& devices)
      : workers_(detail::worker_threads::start(devices)) {}

  // Moving copies, so that no group is ever without workers.
  device_group(const device_group&) = default;
  device_group& operator=(const device_group&) = default;

  std::size_t size() const { return workers_->size(); }
  const device_info& device(std::size_t index) const& { return workers_->device(checked(index)); }
  device_info device(std::size_t index) const&& { return device(index); }

  /// Has a worker call `task(context)`. The future gives its value or its exception; work that the
  /// task enqueued may still be running then. The task is destroyed on the worker.
  template <typename Task>
  auto submit(std::size_t index, Task task) const {
    return workers_->enqueue(workers_->lock(), checked(index), std::move(task));
  }

  /// Has each worker call a copy of `task(context, index)`. All workers see such tasks in the same
  /// order, so the copies may wait for each other.
  template <typename Task>
  auto submit_to_all(const Task& task) const {
    std::vector<std::future<std::invoke_result_t<Task&, const context&, std::size_t>>> futures;
    const auto lock = workers_->lock();
    for (std::size_t index = 0; index < size(); ++index)
      futures.push_back(
          workers_->enqueue(lock, index, [copy = task, index](const context& ctx) mutable {
            return copy(ctx, index);
          }));
    return futures;
  }

  /// The same, but waits for all of them and then throws the first exception, if there is one.
  template <typename Task>
  void run_on_all(const Task& task) const {
    refuse_own_workers();
    auto futures = submit_to_all(task);
    for (const auto& each : futures)
      each.wait();
    for (auto& each : futures)
      each.get();
  }

  /// Refuses further tasks, from any copy, runs those submitted, waits for the devices and joins
  /// the threads. The destructor of the last copy does the same.
  void shut_down() const {
    refuse_own_workers();
    workers_->join();
  }

private:
  template <typename>
  friend class per_worker;
  friend class detail::team_runner;

  void refuse_own_workers() const {
    if (workers_->include_this_thread())
      throw argument_error("a task cannot wait for its own device group");
  }

  std::size_t checked(std::size_t index) const {
    viennacl_ext::detail::require_between<std::size_t>("the worker's index", index, 0, size() - 1);
    return index;
  }

  std::shared_ptr<detail::worker_threads> workers_;
};

} // namespace viennacl_ext::parallel

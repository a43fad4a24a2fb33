#pragma once

#include <viennacl_ext/parallel/device_group.hpp>

#include <memory>

namespace viennacl_ext::parallel {

/// An object for each worker of a group, made and destroyed on that worker's thread. It keeps the
/// workers alive.
template <typename T>
class per_worker {
public:
  /// Each is `T(context, arguments...)`. Waits for them, and throws what a constructor throws.
  template <typename... Arguments>
  explicit per_worker(const device_group& group, const Arguments&... arguments)
      : per_worker(group, std::make_shared<objects>(group.size())) {
    group.run_on_all([&](const context& ctx, std::size_t index) {
      (*objects_)[index] = std::make_unique<T>(ctx, arguments...);
    });
  }

  per_worker(const per_worker&) = delete;
  per_worker& operator=(const per_worker&) = delete;

  /// Waits for the tasks submitted so far, unless it is called by one of them.
  ~per_worker() { // NOLINT(bugprone-exception-escape): only a worker cannot join the workers
    const bool may_wait = !group_.workers_->include_this_thread();
    try {
      const auto destroyed = group_.submit_to_all(
          [all = objects_](const context&, std::size_t index) { (*all)[index].reset(); });
      if (may_wait)
        for (const auto& each : destroyed)
          each.wait();
    } catch (const argument_error&) {
      // The group is being shut down. Once that is over, the objects can go on this thread.
      if (may_wait)
        group_.workers_->join();
    }
  }

  const device_group& group() const { return group_; }

  /// For use in a task on worker `index`.
  T& operator[](std::size_t index) const { return *objects_->at(index); }

private:
  using objects = std::vector<std::unique_ptr<T>>;

  per_worker(const device_group& group, std::shared_ptr<objects>&& empty)
      : group_(group), objects_(std::move(empty)) {}

  device_group group_;
  std::shared_ptr<objects> objects_;
};

} // namespace viennacl_ext::parallel

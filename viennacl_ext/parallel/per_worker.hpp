#pragma once

#include <viennacl_ext/parallel/device_group.hpp>

#include <memory>

namespace viennacl_ext::parallel {

/// An object for each worker of a group, made and destroyed on that worker's thread. The group must
/// outlive this.
template <typename T>
class per_worker {
public:
  /// Each is `T(context, arguments...)`. Waits for them, and throws what a constructor throws.
  template <typename... Arguments>
  explicit per_worker(device_group& group, const Arguments&... arguments)
      : per_worker(group, std::vector<std::unique_ptr<T>>(group.size())) {
    group.run_on_all([&](const context& ctx, std::size_t index) {
      objects_[index] = std::make_unique<T>(ctx, arguments...);
    });
  }

  per_worker(const per_worker&) = delete;
  per_worker& operator=(const per_worker&) = delete;

  ~per_worker() {
    try {
      group_.run_on_all([&](const context&, std::size_t index) { objects_[index].reset(); });
    } catch (const argument_error&) {
      // The group has been shut down, so the objects can go on this thread.
    }
  }

  /// For use in a task on worker `index`.
  T& operator[](std::size_t index) const { return *objects_.at(index); }

private:
  per_worker(device_group& group, std::vector<std::unique_ptr<T>>&& empty)
      : group_(group), objects_(std::move(empty)) {}

  device_group& group_;
  std::vector<std::unique_ptr<T>> objects_;
};

} // namespace viennacl_ext::parallel

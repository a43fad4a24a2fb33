#pragma once
/// \file
/// ViennaCL notes in function-static `std::map`s, without a lock, which contexts have its programs.
/// Those functions are all in one namespace, where this makes `std::map` mean a locked table.

#include <map>
#include <mutex>

namespace viennacl_ext::parallel::detail {

/// As much of std::map as ViennaCL uses there. Only the tree needs the lock: an entry never moves,
/// and is keyed by a context, so that one thread at a time uses it.
template <typename Key, typename Value>
class locked_table {
public:
  Value& operator[](const Key& key) {
    const std::lock_guard<std::mutex> lock(mutex_);
    return entries_[key];
  }

  void insert(const std::pair<Key, Value>& entry) {
    const std::lock_guard<std::mutex> lock(mutex_);
    entries_.insert(entry);
  }

  Value* find(const Key& key) {
    const std::lock_guard<std::mutex> lock(mutex_);
    const auto found = entries_.find(key);
    return found == entries_.end() ? end() : &found->second;
  }

  static Value* end() { return nullptr; }

private:
  std::mutex mutex_;
  std::map<Key, Value> entries_;
};

} // namespace viennacl_ext::parallel::detail

namespace viennacl::linalg::opencl::kernels::std {
using namespace ::std;
template <typename Key, typename Value>
using map = viennacl_ext::parallel::detail::locked_table<Key, Value>;
} // namespace viennacl::linalg::opencl::kernels::std

namespace viennacl::device_specific {
template <typename Key, typename Value>
Value& at(viennacl_ext::parallel::detail::locked_table<Key, Value>& table, const Key& key) {
  return *table.find(key);
}
} // namespace viennacl::device_specific

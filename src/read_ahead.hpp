#pragma once

#include <deque>
#include <functional>
#include <future>

namespace vclx {

/// Reads the items of a list in order, the next few on threads of their own.
template <typename Item>
class read_ahead {
public:
  read_ahead(std::size_t count, std::function<Item(std::size_t)> read)
      : count_(count), read_(std::move(read)) {}

  /// Throws what reading it threw. There must be one left.
  Item next() {
    while (started_ < count_ && reading_.size() < 4)
      reading_.push_back(std::async(std::launch::async, read_, started_++));
    std::future<Item> first = std::move(reading_.front());
    reading_.pop_front();
    return first.get();
  }

private:
  std::size_t count_, started_ = 0;
  std::function<Item(std::size_t)> read_;
  std::deque<std::future<Item>> reading_;
};

} // namespace vclx

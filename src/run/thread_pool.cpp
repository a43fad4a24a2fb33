#include "run/thread_pool.hpp"

#include <atomic>

namespace vclx {

thread_pool::thread_pool(std::size_t threads) {
  try {
    while (threads_.size() < threads)
      threads_.emplace_back([this] { serve(); });
  } catch (...) {
    join();
    throw;
  }
}

thread_pool::~thread_pool() {
  join();
}

void thread_pool::for_each_index(std::size_t count, const std::function<void(std::size_t)>& work) {
  std::atomic<std::size_t> next{0};
  std::vector<std::future<void>> lanes(std::min(count, size()));
  for (std::future<void>& lane : lanes)
    lane = submit([&] {
      for (std::size_t index = next++; index < count; index = next++)
        work(index);
    });
  for (const std::future<void>& lane : lanes)
    lane.wait();
  for (std::future<void>& lane : lanes)
    lane.get();
}

void thread_pool::post(std::packaged_task<void()> task) {
  const std::lock_guard<std::mutex> lock(mutex_);
  tasks_.push_back(std::move(task));
  woken_.notify_one();
}

void thread_pool::serve() {
  for (;;) {
    std::unique_lock<std::mutex> lock(mutex_);
    woken_.wait(lock, [&] { return is_closed_ || !tasks_.empty(); });
    if (tasks_.empty())
      return;
    std::packaged_task<void()> task = std::move(tasks_.front());
    tasks_.pop_front();
    lock.unlock();
    task();
  }
}

void thread_pool::join() {
  {
    const std::lock_guard<std::mutex> lock(mutex_);
    is_closed_ = true;
  }
  woken_.notify_all();
  for (std::thread& each : threads_)
    each.join();
}

} // namespace vclx

#pragma once

#include <condition_variable>
#include <deque>
#include <future>
#include <thread>
#include <vector>

namespace vclx {

/// Threads that read and write files. Tasks start in the order of submission, and the destructor
/// waits for them all.
class thread_pool {
public:
  explicit thread_pool(std::size_t threads);
  thread_pool(const thread_pool&) = delete;
  thread_pool& operator=(const thread_pool&) = delete;
  ~thread_pool();

  std::size_t size() const { return threads_.size(); }

  template <typename Task>
  auto submit(Task task) {
    std::packaged_task<std::invoke_result_t<Task&>()> packaged(std::move(task));
    auto outcome = packaged.get_future();
    post(std::packaged_task<void()>(std::move(packaged)));
    return outcome;
  }

  /// Calls `work` with each index below `count`, waits, and throws the first failure.
  void for_each_index(std::size_t count, const std::function<void(std::size_t)>& work);

private:
  void post(std::packaged_task<void()> task);
  void serve();
  void join();

  std::mutex mutex_;
  std::condition_variable woken_;
  std::deque<std::packaged_task<void()>> tasks_;
  bool is_closed_ = false;
  std::vector<std::thread> threads_;
};

} // namespace vclx

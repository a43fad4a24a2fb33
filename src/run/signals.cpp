#include "run/signals.hpp"

#include <atomic>
#include <csignal>
#include <mutex>
#include <optional>
#include <pthread.h>

namespace vclx {

namespace {

using signal_action = struct sigaction;

/// Ignored by default, so a stray one does no harm.
constexpr int waking_signal = SIGURG;
constexpr std::chrono::seconds same_request_within(2);

std::atomic<bool> stop_asked{false}, user_signalled{false};

struct stop_handling {
  std::mutex mutex;
  std::function<void()> save;
  bool finishes_work = false;
  std::optional<std::chrono::steady_clock::time_point> first_signal;
};

/// Never destroyed, as the watching thread outlives main().
stop_handling& handling() {
  static auto* const only = new stop_handling;
  return *only;
}

void end_process_by(int number) {
  sigset_t only{};
  sigemptyset(&only);
  sigaddset(&only, number);
  std::signal(number, SIG_DFL);
  pthread_sigmask(SIG_UNBLOCK, &only, nullptr);
  std::raise(number);
  std::_Exit(EXIT_FAILURE); // the first process of a container is immune to its own signals
}

void handle_stop(int number) {
  stop_handling& own = handling();
  const std::lock_guard<std::mutex> lock(own.mutex);
  const auto now = std::chrono::steady_clock::now();
  stop_asked = true;
  if (own.finishes_work && !own.first_signal)
    own.first_signal = now;
  if (own.first_signal && now - *own.first_signal < same_request_within)
    return;
  if (own.save)
    own.save();
  end_process_by(number);
}

/// In the calling thread, and so in all that it starts.
sigset_t block_watched_signals() {
  sigset_t watched{};
  sigemptyset(&watched);
  for (const int number : {SIGINT, SIGTERM, SIGUSR1})
    sigaddset(&watched, number);
  signal_action on_hangup{};
  sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler != SIG_IGN) // as under nohup
    sigaddset(&watched, SIGHUP);
  pthread_sigmask(SIG_BLOCK, &watched, nullptr);
  return watched;
}

void block_before_libraries(int /*argc*/, char** /*argv*/, char** /*environment*/) {
  block_watched_signals();
}

// main() would be too late: OpenBLAS, which FFmpeg may bring, starts threads as it is loaded, and a
// signal that reached one of them would end the process. Only this section runs before that.
[[gnu::section(".preinit_array"), gnu::used]] auto* const first_of_all = &block_before_libraries;

} // namespace

void watch_signals() {
  signal_action on_waking{};
  on_waking.sa_handler = [](int /*signal*/) {};
  sigaction(waking_signal, &on_waking, nullptr);

  std::thread([watched = block_watched_signals()] {
    for (int number = 0; sigwait(&watched, &number) == 0;)
      if (number == SIGUSR1)
        user_signalled = true;
      else
        handle_stop(number);
  }).detach();
}

graceful_stop::graceful_stop(bool finishes_work, std::function<void()> save) {
  const std::lock_guard<std::mutex> lock(handling().mutex);
  handling().finishes_work = finishes_work;
  handling().save = std::move(save);
}

graceful_stop::~graceful_stop() {
  const std::lock_guard<std::mutex> lock(handling().mutex);
  handling().finishes_work = false;
  handling().save = nullptr;
}

void ask_to_stop() {
  stop_asked = true;
}

bool is_stopping() {
  return stop_asked;
}

void interrupt_system_call(std::thread::native_handle_type thread) {
  pthread_kill(thread, waking_signal);
}

bool take_user_signal() {
  return user_signalled.exchange(false);
}

} // namespace vclx

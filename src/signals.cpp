#include "signals.hpp"

#include <atomic>
#include <csignal>

namespace vclx {

namespace {

std::atomic<bool> interrupted{false}, user_signalled{false};

/// Without SA_RESTART, so that a read from a pipe that has stalled ends too.
void handle_stops(void (*handler)(int)) {
  using action = struct sigaction;
  action wanted{}, on_hangup{};
  wanted.sa_handler = handler;
  sigaction(SIGINT, &wanted, nullptr);
  sigaction(SIGTERM, &wanted, nullptr);
  sigaction(SIGHUP, nullptr, &on_hangup);
  if (on_hangup.sa_handler != SIG_IGN) // as under nohup
    sigaction(SIGHUP, &wanted, nullptr);
}

void note_interruption(int /*signal*/) {
  interrupted = true;
  handle_stops(SIG_DFL);
}

} // namespace

interruption::interruption() {
  handle_stops(note_interruption);
}

interruption::~interruption() {
  handle_stops(SIG_DFL);
}

bool interruption::is_asked() {
  return interrupted;
}

bool take_user_signal() {
  std::signal(SIGUSR1, [](int /*signal*/) { user_signalled = true; });
  return user_signalled.exchange(false);
}

} // namespace vclx

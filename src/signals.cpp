#include "signals.hpp"

#include <atomic>
#include <csignal>

namespace vclx {

namespace {

std::atomic<bool> interrupted{false}, user_signalled{false};

void handle_stops(void (*handler)(int)) {
  std::signal(SIGINT, handler);
  std::signal(SIGTERM, handler);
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

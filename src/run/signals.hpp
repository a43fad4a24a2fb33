#pragma once
/// \file
/// Ctrl-C, SIGTERM, SIGHUP and SIGUSR1. They are blocked in all threads and taken by one of their
/// own, so the handlers that a driver's compiler installs never see them.

#include <functional>
#include <thread>

namespace vclx {

/// Starts that thread. Until there is a graceful_stop, the first three end the process as usual.
void watch_signals();

/// While it lives, those three only ask that the work be wound up. Signals that follow closely are
/// the same request, as when one goes to the process and one to its group. One that comes seconds
/// later, or without `finishes_work` the first, has `save` called and then ends the process. One at
/// a time.
class graceful_stop {
public:
  graceful_stop(bool finishes_work, std::function<void()> save);
  graceful_stop(const graceful_stop&) = delete;
  graceful_stop& operator=(const graceful_stop&) = delete;
  ~graceful_stop();
};

/// For a failure that ends the run.
void ask_to_stop();

/// Whether that or a signal has asked.
bool is_stopping();

/// Makes a system call in which `thread` is blocked fail with EINTR.
void interrupt_system_call(std::thread::native_handle_type thread);

/// Whether SIGUSR1 has come since the last call.
bool take_user_signal();

} // namespace vclx

#pragma once

namespace vclx {

/// While it lives, the first Ctrl-C, SIGTERM or SIGHUP only asks that the work be wound up. One at
/// a time.
class interruption {
public:
  interruption();
  interruption(const interruption&) = delete;
  interruption& operator=(const interruption&) = delete;
  ~interruption();

  static bool is_asked();
};

/// Whether SIGUSR1 has come since the last call. It is caught from the first call on.
bool take_user_signal();

} // namespace vclx

#pragma once

#include "console.hpp"

#include <viennacl_ext/core/error.hpp>

#include <atomic>

namespace vclx {

/// Lets a sequence go on past its bad frames, naming and counting them. Any thread may use it.
class failure_count {
public:
  /// Whether `work` ended without throwing.
  template <typename Work>
  bool attempt(const std::string& frame, Work work) {
    try {
      work();
      return true;
    } catch (const std::exception& failure) {
      ++count_;
      complain_about(frame, reason_of(failure));
      return false;
    }
  }

  /// Throws if any of the `frames` has failed, ending the message with `consequence`.
  void require_none(std::size_t frames, const char* consequence = "") const {
    if (count_ > 0)
      throw viennacl_ext::error(viennacl_ext::detail::concat(count_.load(), " of ", frames,
                                                             " frames failed", consequence));
  }

private:
  std::atomic<std::size_t> count_{0};
};

} // namespace vclx

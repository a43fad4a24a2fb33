#pragma once
/// \file
/// What vclx tells its user. Any thread may call these.

#include <chrono>
#include <exception>
#include <string>

namespace vclx {

/// Writes one line to the standard output, whatever a file's name holds. Throws if it cannot.
void say(const std::string& text);

/// Writes "vclx: text" as one line to the standard error.
void complain(const std::string& text);

/// The same, starting with the file's name once.
void complain_about(const std::string& file, const std::string& reason);

std::string reason_of(const std::exception& failure);

/// A bar on the standard error, if that is a terminal. Messages replace it until the next step.
class progress_bar {
public:
  explicit progress_bar(std::size_t total) : total_(total) {}
  progress_bar(const progress_bar&) = delete;
  progress_bar& operator=(const progress_bar&) = delete;
  ~progress_bar();

  void step();

private:
  std::size_t total_;
  std::size_t done_ = 0;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

} // namespace vclx

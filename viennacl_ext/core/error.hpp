#pragma once
/// \file
/// The exceptions of the library. Each message says what was wrong and what would be right.

#include <cstdint>
#include <locale>
#include <sstream>
#include <stdexcept>
#include <string>
#include <string_view>
#include <utility>

namespace viennacl_ext {

/// The base of everything the library throws.
class error : public std::runtime_error {
public:
  using std::runtime_error::runtime_error;
};

/// A parameter or operand that cannot be used.
class argument_error : public error {
public:
  using error::error;
};

/// There is no suitable device, or the work does not fit the chosen one.
class device_error : public error {
public:
  using error::error;
};

/// A call into the OpenCL driver failed.
class opencl_error : public device_error {
public:
  opencl_error(const std::string& message, int status) : device_error(message), status_(status) {}

  /// The driver's error code, such as CL_OUT_OF_RESOURCES.
  int status() const noexcept { return status_; }

private:
  int status_;
};

/// The work cannot be cut small enough for its memory budget.
class budget_error : public device_error {
public:
  budget_error(const std::string& message, std::uint64_t needed_bytes)
      : device_error(message), needed_bytes_(needed_bytes) {}

  /// The least budget that would do.
  std::uint64_t needed_bytes() const noexcept { return needed_bytes_; }

private:
  std::uint64_t needed_bytes_;
};

/// A program did not compile. what() is one line of summary followed by the compiler's log.
class build_error : public device_error {
public:
  build_error(const std::string& summary, const std::string& log)
      : device_error(summary + '\n' + log), log_start_(summary.size() + 1) {}

  std::string_view log() const noexcept { return what() + log_start_; }

private:
  std::size_t log_start_;
};

/// Joins its arguments as a stream prints them, whatever the program's locale.
template <typename... Parts>
std::string concat(const Parts&... parts) {
  std::ostringstream text;
  text.imbue(std::locale::classic());
  (text << ... << parts);
  return text.str();
}

namespace detail {

/// Throws argument_error unless `lowest <= value <= highest`, so NaN is refused too.
template <typename T>
void require_between(std::string_view name, T value, T lowest, T highest) {
  if (!(lowest <= value && value <= highest))
    throw argument_error(concat(name, " must be from ", lowest, " to ", highest, ", not ", value));
}

/// For a constructor's first initialiser, so that bad parameters are refused before any work.
template <typename Params>
const Params& validated(const Params& prm) {
  validate(prm);
  return prm;
}

} // namespace detail
} // namespace viennacl_ext

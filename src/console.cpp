#include "console.hpp"

#include <viennacl_ext/core/error.hpp>

#include <algorithm>
#include <iomanip>
#include <iostream>
#include <mutex>
#include <unistd.h>
#include <utility>

namespace vclx {

namespace {

std::mutex console;
bool bar_is_shown = false;

void erase_bar() {
  if (std::exchange(bar_is_shown, false))
    std::cerr << "\r\033[K";
}

bool write_line(std::ostream& out, std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
  const std::lock_guard<std::mutex> lock(console);
  erase_bar();
  return static_cast<bool>(out << text + '\n' << std::flush);
}

} // namespace

void say(const std::string& text) {
  if (!write_line(std::cout, text))
    throw viennacl_ext::error("the standard output cannot be written");
}

void complain(const std::string& text) {
  write_line(std::cerr, "vclx: " + text);
}

void complain_about(const std::string& file, const std::string& reason) {
  complain(reason.rfind(file + ": ", 0) == 0 ? reason : file + ": " + reason);
}

std::string reason_of(const std::exception& failure) {
  return dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ? "the host is out of memory"
                                                                  : failure.what();
}

progress_bar::~progress_bar() {
  const std::lock_guard<std::mutex> lock(console);
  erase_bar();
}

void progress_bar::step() {
  constexpr std::size_t width = 30;
  const std::lock_guard<std::mutex> lock(console);
  ++done_;
  if (isatty(STDERR_FILENO) == 0)
    return;
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  const std::size_t full = width * done_ / total_;
  std::cerr << viennacl_ext::detail::concat(
      "\r[", std::string(full, '#'), std::string(width - full, ' '), "] ", done_, '/', total_, ", ",
      std::fixed, std::setprecision(1), static_cast<double>(done_) / spent.count(),
      " frames/s\033[K");
  bar_is_shown = true;
}

} // namespace vclx

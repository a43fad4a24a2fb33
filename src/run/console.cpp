#include "run/console.hpp"

#include "common.hpp"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <csignal>
#include <fcntl.h>
#include <iomanip>
#include <mutex>
#include <unistd.h>
#include <utility>

namespace vclx {

namespace {

std::mutex console;
bool bar_is_shown = false;
std::atomic<bool> lines_were_lost{false};
std::atomic<int> stream_for_lines{STDOUT_FILENO};

void erase_bar() {
  if (std::exchange(bar_is_shown, false))
    dprintf(STDERR_FILENO, "\r\033[K");
}

/// Gives the error's number, or 0.
int write_line(int stream, std::string text) {
  std::replace_if(
      text.begin(), text.end(), [](unsigned char byte) { return byte < ' '; }, ' ');
  const std::lock_guard<std::mutex> lock(console);
  erase_bar();
  return dprintf(stream, "%s\n", text.c_str()) < 0 ? errno : 0;
}

/// As 1:05:09 or 5:09.
std::string as_clock(double seconds) {
  const long whole = std::lround(seconds), minutes = whole / 60, hours = minutes / 60;
  return concat(hours > 0 ? concat(hours, ':') : "", std::setfill('0'),
                std::setw(hours > 0 ? 2 : 1), minutes % 60, ':', std::setw(2), whole % 60);
}

} // namespace

void secure_standard_streams() {
  // Opened for reading only, so that writing to it fails as before.
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO})
    if (fcntl(stream, F_GETFD) < 0)
      open("/dev/null", O_RDONLY);
  std::signal(SIGPIPE, SIG_IGN);
  std::signal(SIGXFSZ, SIG_IGN);
}

void say(const std::string& text) {
  // A terminal that has hung up gives EIO.
  if (const int failure = write_line(stream_for_lines, text);
      failure != 0 && failure != EBADF && failure != EPIPE && failure != EIO)
    lines_were_lost = true;
}

void keep_standard_output() {
  stream_for_lines = STDERR_FILENO;
}

void write_results(std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(STDOUT_FILENO, bytes.data(), bytes.size());
    if (written < 0 && errno != EINTR)
      throw vx::error("the standard output cannot be written: " +
                      std::generic_category().message(errno));
    bytes.remove_prefix(std::max<ssize_t>(written, 0));
  }
}

bool has_lost_lines() {
  return lines_were_lost;
}

void complain(const std::string& text) {
  write_line(STDERR_FILENO, "vclx: " + text);
}

void complain_about(const std::string& file, const std::string& reason) {
  complain(reason.rfind(file + ": ", 0) == 0 ? reason : file + ": " + reason);
}

std::string reason_of(const std::exception& failure) {
  return dynamic_cast<const std::bad_alloc*>(&failure) != nullptr ? "the host is out of memory"
                                                                  : failure.what();
}

void show_status(const std::string& text) {
  const std::lock_guard<std::mutex> lock(console);
  erase_bar();
  if (!text.empty() && isatty(STDERR_FILENO) != 0)
    bar_is_shown = dprintf(STDERR_FILENO, "%s", text.c_str()) > 0;
}

progress_bar::~progress_bar() {
  const std::lock_guard<std::mutex> lock(console);
  erase_bar();
}

void progress_bar::step() {
  constexpr std::size_t width = 30;
  constexpr std::chrono::milliseconds redraw_interval(100);
  static const bool is_terminal = isatty(STDERR_FILENO) != 0;
  const std::lock_guard<std::mutex> lock(console);
  const clock::time_point now = clock::now();
  if (++done_ == 1)
    first_done_ = now;
  if (!is_terminal || (bar_is_shown && done_ != total_ && now - last_drawn_ < redraw_interval))
    return;

  const bool has_total = done_ <= total_;
  const std::size_t full = has_total ? width * done_ / total_ : 0;
  std::string line = has_total ? concat('[', std::string(full, '#'), std::string(width - full, ' '),
                                        "] ", done_, '/', total_)
                               : concat(done_, " frames");
  if (const std::chrono::duration<double> spent = now - first_done_; spent.count() > 0) {
    const double rate = static_cast<double>(done_ - 1) / spent.count();
    line += concat(", ", std::fixed, std::setprecision(1), rate, " frames/s");
    if (has_total)
      line += ", " + as_clock(static_cast<double>(total_ - done_) / rate) + " left";
  }
  dprintf(STDERR_FILENO, "\r%s\033[K", line.c_str());
  bar_is_shown = true;
  last_drawn_ = now;
}

} // namespace vclx

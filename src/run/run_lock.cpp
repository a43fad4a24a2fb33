#include "run/run_lock.hpp"

#include <viennacl_ext/io/file.hpp>

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

namespace vclx {

namespace {

/// What the bytes of the file stand for. Each process at work has a shared lock on `working_byte`,
/// and one on the byte of its run.
constexpr off_t working_byte = 0, exclusive_byte = 1, first_share_byte = 2;
constexpr off_t first_run_byte = off_t{1} << 21, run_bytes = off_t{1} << 30;

struct flock byte_range(short kind, off_t first, off_t count) {
  struct flock range {};
  range.l_type = kind;
  range.l_whence = SEEK_SET;
  range.l_start = first;
  range.l_len = count;
  return range;
}

} // namespace

run_lock::lock_file::lock_file(fs::path file) : file_(std::move(file)) {
  // The last process of an earlier run may remove the file between opening and locking. A place
  // that cannot be written is reported when there is something to write.
  do {
    if (descriptor_ >= 0)
      close(descriptor_);
    descriptor_ = open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC | O_NOFOLLOW, DEFFILEMODE);
    lock(F_SETLKW, F_RDLCK, working_byte);
  } while (descriptor_ >= 0 && !is_still_named());
}

run_lock::lock_file::~lock_file() {
  remove_if_idle();
  if (descriptor_ >= 0)
    close(descriptor_);
}

bool run_lock::lock_file::lock(int how, short kind, off_t byte) const {
  struct flock range = byte_range(kind, byte, 1);
  while (fcntl(descriptor_, how, &range) != 0)
    if (errno != EINTR)
      return errno != EACCES && errno != EAGAIN;
  return true;
}

bool run_lock::lock_file::is_locked_by_another(off_t first, off_t end) const {
  struct flock range = byte_range(F_WRLCK, first, end - first);
  return end > first && fcntl(descriptor_, F_GETLK, &range) == 0 && range.l_type != F_UNLCK;
}

bool run_lock::lock_file::is_still_named() const {
  using status = struct stat;
  status opened{}, named{};
  return fstat(descriptor_, &opened) == 0 && stat(file_.c_str(), &named) == 0 &&
         opened.st_ino == named.st_ino;
}

void run_lock::lock_file::remove_if_idle() const {
  if (lock(F_SETLK, F_WRLCK, working_byte) && is_still_named())
    unlink(file_.c_str());
}

run_lock::run_lock(const std::map<fs::path, fs::path>& files, std::uint64_t run) {
  const off_t own = first_run_byte + static_cast<off_t>(run % run_bytes);
  for (const auto& [file, guarded] : files) {
    const lock_file& held = files_.emplace_back(file);
    held.lock(F_SETLK, F_RDLCK, own);
    if (held.is_locked_by_another(first_run_byte, own) ||
        held.is_locked_by_another(own + 1, first_run_byte + run_bytes))
      throw vx::io::file_error(guarded, "another run of vclx is writing there");
  }
}

bool run_lock::claim(std::size_t share) const {
  return files_.front().lock(F_SETLK, F_WRLCK, first_share_byte + static_cast<off_t>(share));
}

void run_lock::exclusively(const std::function<void()>& work) {
  const std::lock_guard<std::mutex> among_threads(mutex_);
  files_.front().lock(F_SETLKW, F_WRLCK, exclusive_byte);
  const auto unlock = [](const lock_file* held) { held->lock(F_SETLK, F_UNLCK, exclusive_byte); };
  const std::unique_ptr<const lock_file, decltype(unlock)> among_processes(&files_.front(), unlock);
  work();
}

void run_lock::leave(const std::function<void()>& tidy) {
  for (const lock_file& each : files_)
    each.lock(F_SETLK, F_UNLCK, working_byte);
  for (const lock_file& each : files_)
    each.lock(F_SETLKW, F_WRLCK, working_byte);
  if (files_.front().is_still_named())
    tidy();
  abandon();
}

void run_lock::abandon() const {
  for (const lock_file& each : files_)
    each.remove_if_idle();
}

} // namespace vclx

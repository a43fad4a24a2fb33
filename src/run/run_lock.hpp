#pragma once
/// \file
/// How processes that write the same outputs find each other: by locks on the bytes of hidden
/// files beside those outputs. The system frees the locks of a process that dies.

#include "common.hpp"

#include <functional>
#include <list>
#include <map>
#include <mutex>
#include <sys/types.h>

namespace vclx {

/// A process's part in a run. The frames fall into shares, and each share is done by the process
/// that claims it first. So ranks that were given the same run divide it, while a rank that was
/// given one of its own finds all shares free. Where no lock can be had, every claim succeeds.
class run_lock {
public:
  /// `files` are the lock files, each with the name of the output that it guards. Throws file_error
  /// if a process with another `run` holds one.
  run_lock(const std::map<fs::path, fs::path>& files, std::uint64_t run);

  bool claim(std::size_t share) const;

  /// Calls `work` while no other thread or process of the run is in such a call.
  void exclusively(const std::function<void()>& work);

  /// Waits until all processes of the run have come here, since a launcher ends the others as soon
  /// as one exits with an error. One of them calls `tidy` and removes the files.
  void leave(const std::function<void()>& tidy);

  /// Removes the files if no other process is at work.
  void abandon() const;

private:
  class lock_file {
  public:
    explicit lock_file(fs::path file);
    lock_file(const lock_file&) = delete;
    lock_file& operator=(const lock_file&) = delete;
    ~lock_file();

    /// `how` is F_SETLK or F_SETLKW. False only if another process is in the way.
    bool lock(int how, short kind, off_t byte) const;
    bool is_locked_by_another(off_t first, off_t end) const;
    bool is_still_named() const;
    void remove_if_idle() const;

  private:
    fs::path file_;
    int descriptor_ = -1;
  };

  std::list<lock_file> files_; ///< the first holds the shares
  std::mutex mutex_;
};

} // namespace vclx

#pragma once

#include "run/console.hpp"
#include "run/job.hpp"

namespace vclx {

/// What became of a frame that was started.
struct frame_outcome {
  std::string name;
  double time = 0;
  std::size_t missing_before = 0;
  /// Nothing if it was dropped, as the run was stopping.
  std::optional<frame_result> result{};
  stream_frames pictures{};
};

/// Puts outcomes back in order, appends their rows, tells the user of them, and counts them. Any
/// thread may use it.
class reporter {
public:
  reporter(const recording_facts& facts, sink& results) : facts_(facts), results_(results) {}

  /// Starts a pass over about so many frames, which are numbered from 0.
  void start_pass(std::size_t expected);
  void report(std::size_t number, frame_outcome outcome);

  /// Ends the run with this, unless there is an earlier failure.
  void note_fatal(std::exception_ptr failure);
  /// That the pass ended before its last frame.
  void note_cut_short() { is_cut_short_ = true; }
  void note_skipped() { ++skipped_; }

  /// Whether the tables hold results that should replace older ones.
  bool keeps_tables(const job& work) const;

  /// Once all frames are reported: prints the summary, and throws if the run has failed in any way.
  void conclude(const job& work);

private:
  void tell(const frame_outcome& outcome, const frame_result& result);

  const recording_facts& facts_;
  sink& results_;
  std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();

  /// Held while printing, which can stall for good.
  std::mutex telling_;
  std::map<std::size_t, frame_outcome> early_;
  std::size_t next_ = 0;
  std::optional<progress_bar> progress_;

  std::atomic<std::size_t> frames_{0}, failed_{0}, skipped_{0}, missing_{0};
  std::atomic<bool> is_cut_short_{false}, has_fatal_{false};
  std::exception_ptr fatal_; ///< set once, by whoever sets `has_fatal_`
};

} // namespace vclx

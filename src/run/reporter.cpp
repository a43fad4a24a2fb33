#include "run/reporter.hpp"

#include "run/signals.hpp"

#include <iomanip>

namespace vclx {

void reporter::start_pass(std::size_t expected) {
  const std::lock_guard<std::mutex> lock(telling_);
  next_ = 0;
  if (facts_.is_sequence && rank_among_all().index == 0)
    progress_.emplace(expected);
}

void reporter::report(std::size_t number, frame_outcome outcome) {
  const std::lock_guard<std::mutex> lock(telling_);
  early_.emplace(number, std::move(outcome));
  try {
    while (auto due = early_.extract(next_)) {
      ++next_;
      const std::optional<frame_result>& result = due.mapped().result;
      if (!result)
        note_cut_short();
      else if (!has_fatal_)
        tell(due.mapped(), *result);
    }
  } catch (...) {
    note_fatal(std::current_exception());
  }
}

void reporter::tell(const frame_outcome& outcome, const frame_result& result) {
  const std::string& name = outcome.name;
  const std::string label = facts_.is_sequence ? name + ": " : "";
  const std::string warning = "warning: " + label;
  if (result.write)
    results_.append_rows(result.write);
  results_.append_to_streams(outcome.pictures, outcome.time);
  missing_ += outcome.missing_before;
  if (outcome.missing_before > 0)
    complain(concat(warning, "the recording skips ", outcome.missing_before,
                    outcome.missing_before == 1 ? " frame" : " frames", " before it"));
  for (const std::string& text : result.notes)
    say(label + text);
  for (const std::string& text : result.warnings)
    complain(warning + text);
  ++frames_;
  if (!result.failure.empty()) {
    ++failed_;
    if (!facts_.is_sequence)
      throw vx::error(result.failure);
    complain_about(name, result.failure);
  }
  if (progress_)
    progress_->step();
}

void reporter::note_fatal(std::exception_ptr failure) {
  if (!has_fatal_.exchange(true))
    fatal_ = std::move(failure);
  ask_to_stop();
}

bool reporter::keeps_tables(const job& work) const {
  return !has_fatal_ && frames_ > 0 && work.fault_of_tables({frames_, failed_}).empty();
}

void reporter::conclude(const job& work) {
  const tally counts{frames_, failed_};
  const std::size_t skipped = skipped_;
  progress_.reset();
  if (fatal_)
    std::rethrow_exception(fatal_);
  const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start_;
  if (facts_.is_sequence)
    say(concat(is_cut_short_ ? "stopped after " : "finished ", counts.frames, " frames in ",
               std::fixed, std::setprecision(1), spent.count(), " s",
               counts.failed > 0 ? concat(", of which ", counts.failed, " failed") : "",
               skipped > 0 ? concat("; ", skipped, " more were done already") : "",
               missing_ > 0 ? concat("; the recording skips ", missing_.load()) : ""));

  const std::string fault = work.fault_of_tables(counts);
  if (is_cut_short_ && !facts_.is_live)
    throw vx::error(concat("interrupted after ", counts.frames + skipped,
                           facts_.count ? concat(" of ", *facts_.count) : "", " frames; ",
                           work.plan.frames_are_independent     ? "--resume goes on"
                           : counts.frames > 0 && fault.empty() ? "their results are kept"
                                                                : "too few to keep"));
  if (!fault.empty())
    throw vx::error(fault);
  if (counts.failed > 0)
    throw vx::error(counts.failures() + work.consequence);
  if (!facts_.left_out.empty())
    throw vx::error(
        concat(facts_.left_out.size(),
               " of the images were left out; move those away, or choose the frames by a pattern"));
}

} // namespace vclx

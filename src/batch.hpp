#pragma once
/// \file
/// Runs the frames of a sequence: files are read and written on threads of their own, while the
/// group's workers compute.

#include "failure_count.hpp"
#include "frames.hpp"
#include "ranks.hpp"
#include "signals.hpp"

#include <viennacl_ext/parallel/frame_stream.hpp>

namespace vclx {

/// The frames that this rank has to do, and how they went. While it lives, a first Ctrl-C only asks
/// that no more frames be started.
class batch {
public:
  batch(std::vector<frame_files> all, ranks::place rank, bool resume);

  /// `reader_for(frame)` is called in order, and what it gives is called on a thread of its own for
  /// the input of a `Job`, which each worker makes as `Job(context, task)` and calls. Its outcome
  /// goes to `write(frame, outcome)`. A frame that throws is named and left out; at the end, the
  /// run throws if any was.
  template <typename Job, typename Task, typename ReaderFor, typename Write>
  void run(viennacl_ext::parallel::device_group& group, const Task& task, ReaderFor reader_for,
           Write write) {
    using input = decltype(reader_for(frames_[0])());
    using stream = viennacl_ext::parallel::frame_stream<stage<Job, input>>;
    const int at_once = frames_at_once();
    stream computing(group, {std::min(at_once, 3), at_once}, task);
    std::deque<std::future<void>> writing;
    std::size_t started = 0;
    for (std::size_t done = 0;; ++done) {
      for (; started < frames_.size() && !computing.full() && !interruption::is_asked();
           ++started) {
        const frame_files& frame = frames_[started];
        computing.submit(frame.fault.empty() ? std::async(std::launch::async, reader_for(frame))
                                             : std::async(std::launch::deferred, [&]() -> input {
                                                 throw viennacl_ext::error(frame.fault);
                                               }));
      }
      if (done == started)
        break;
      if (writing.size() == static_cast<std::size_t>(at_once))
        writing.pop_front(); // waits
      writing.push_back(std::async(
          std::launch::async, [&, &frame = frames_[done], outcome = computing.receive()]() mutable {
            attempt(frame, [&] { write(frame, outcome->get()); });
          }));
    }
    writing.clear();
    conclude(started);
  }

private:
  template <typename Job, typename Input>
  struct stage : Job {
    using frame = std::future<Input>;
    using Job::Job;

    auto operator()(frame& input, viennacl_ext::parallel::frame_transfer& /*transfer*/) {
      return Job::operator()(input.get());
    }
  };

  int frames_at_once() const;
  void attempt(const frame_files& frame, const std::function<void()>& work);
  void conclude(std::size_t started) const;

  std::vector<frame_files> frames_;
  std::optional<progress_bar> progress_;
  failure_count failures_;
  interruption stop_;
};

} // namespace vclx

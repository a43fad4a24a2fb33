#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

namespace viennacl_ext::parallel::detail {

/// Chooses the worker for each frame of a stream: the one that would be done with it first. Results
/// leave in order, so a frame on a slow device would hold up all that follow it.
class dealer {
public:
  dealer(std::size_t workers, int most_each) : workers_(workers), most_each_(most_each) {}

  /// Nothing if the frame had better wait.
  std::optional<std::size_t> deal() {
    const auto soonest =
        std::min_element(workers_.begin(), workers_.end(), [](const worker& a, const worker& b) {
          return std::pair(a.seconds_to_finish_another(), a.frames) <
                 std::pair(b.seconds_to_finish_another(), b.frames);
        });
    if (soonest->frames == most_each_)
      return std::nullopt;
    ++soonest->frames;
    return soonest - workers_.begin();
  }

  /// A frame that failed has no time.
  void collect(std::size_t index, std::optional<double> seconds) {
    worker& done = workers_[index];
    --done.frames;
    if (seconds) {
      ++done.timed;
      done.least_seconds = std::min(done.least_seconds, *seconds);
    }
  }

private:
  struct worker {
    int frames = 0;
    std::size_t timed = 0;
    double least_seconds = INFINITY;

    /// The first frames' times say little, as they allocate and compile.
    double seconds_to_finish_another() const {
      return timed < 3 ? 0 : (frames + 1) * least_seconds;
    }
  };

  std::vector<worker> workers_;
  int most_each_;
};

} // namespace viennacl_ext::parallel::detail

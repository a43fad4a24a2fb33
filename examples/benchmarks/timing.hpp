#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace benchmark {

/// The median wall time of `work`, which must wait for its device, over about half a second and at
/// least seven runs, after two to warm up.
template <typename Work>
double median_milliseconds(Work work) {
  using clock = std::chrono::steady_clock;
  work();
  work();
  std::vector<double> times;
  for (double total = 0; times.size() < 7 || total < 500; total += times.back()) {
    const clock::time_point start = clock::now();
    work();
    times.push_back(std::chrono::duration<double, std::milli>(clock::now() - start).count());
  }
  std::sort(times.begin(), times.end());
  return times[times.size() / 2];
}

} // namespace benchmark

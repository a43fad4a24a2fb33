#pragma once

#include <algorithm>
#include <chrono>
#include <vector>

namespace benchmark {

template <typename Work>
double milliseconds(Work work) {
  const auto start = std::chrono::steady_clock::now();
  work();
  return std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - start)
      .count();
}

inline double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

/// The median wall time of `work`, which must wait for its device, over about half a second and at
/// least seven runs, after two to warm up.
template <typename Work>
double median_milliseconds(Work work) {
  work();
  work();
  std::vector<double> times;
  for (double total = 0; times.size() < 7 || total < 500; total += times.back())
    times.push_back(milliseconds(work));
  return median(times);
}

} // namespace benchmark

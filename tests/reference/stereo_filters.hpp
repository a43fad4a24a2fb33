#pragma once
/// \file
/// The oracle's medians, refinement and filling, on disparities in sixteenths from the start of the
/// range.

#include <reference/stereo_planes.hpp>

#include <array>
#include <utility>

namespace reference {

inline constexpr int unknown = 0xFFFF;

inline plane median(const plane& values) {
  return plane_of(values.size(), [&](int x, int y) {
    std::array<int, 9> window{};
    for (int i = 0; i < 9; ++i)
      window[i] = nearest(values, x + i % 3 - 1, y + i / 3 - 1);
    std::sort(window.begin(), window.end());
    return window[4];
  });
}

inline plane weighted_median(const plane& values, const view& guide, int stride) {
  return plane_of(values.size(), [&](int x, int y) {
    std::vector<int> votes;
    for (int j = -2; j <= 2; ++j)
      for (int i = -2; i <= 2; ++i) {
        const int u = std::clamp(x + i * stride, 0, values.width() - 1);
        const int v = std::clamp(y + j * stride, 0, values.height() - 1);
        votes.insert(votes.end(), std::max(1, 24 - guide.contrast(x, y, u, v)), values(u, v));
      }
    const auto middle = votes.begin() + (static_cast<int>(votes.size()) - 1) / 2;
    std::nth_element(votes.begin(), middle, votes.end());
    return *middle;
  });
}

/// The number of values, squared, times their covariance.
inline long co_moment(const std::vector<long>& a, const std::vector<long>& b) {
  long sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i)
    for (std::size_t j = 0; j < i; ++j)
      sum += (a[i] - a[j]) * (b[i] - b[j]);
  return sum;
}

inline plane refine(const plane& checked, const view& left, const view& right, int min_disparity,
                    int disparities) {
  return plane_of(checked.size(), [&](int x, int y) {
    const int found = checked(x, y);
    const int u = x - min_disparity - found / 16;
    if (found == unknown || x < 3 || x + 3 >= checked.width() || u < 3 || u + 2 >= checked.width())
      return found;
    std::vector<long> slopes, residuals, instruments;
    for (int v = y - 2; v <= y + 2; ++v)
      for (int dx = -2; dx <= 2; ++dx) {
        const long near = right.blurred(u + dx, v) / 16, far = right.blurred(u + dx - 1, v) / 16;
        slopes.push_back(16 * (far - near));
        instruments.push_back(
            8 * (left.blurred(x + dx - 1, v) / 16 - left.blurred(x + dx + 1, v) / 16));
        residuals.push_back(16 * (left.blurred(x + dx, v) / 16 - near) - found % 16 * (far - near));
      }
    const long damped =
        2 * std::max(co_moment(instruments, slopes), 0L) + co_moment(residuals, residuals);
    if (damped == 0)
      return found;
    const long step = std::clamp(32 * co_moment(instruments, residuals), -8 * damped, 8 * damped);
    const long rounded = (2 * step + 17 * damped) / (2 * damped) - 8;
    return std::clamp(found + static_cast<int>(rounded), 0, 16 * (disparities - 1));
  });
}

/// The value at x of the line fitted to the matches from `anchor` on, away from x.
inline int extrapolate(const plane& checked, int x, int y, int anchor) {
  const int away = anchor > x ? 1 : -1;
  std::vector<std::pair<long, long>> points;
  for (int i = 0; i < 24 && inside(checked.size(), anchor + i * away, y); ++i) {
    const int value = checked(anchor + i * away, y);
    if (value == unknown)
      continue;
    if (!points.empty() && std::abs(value - points.back().second) > 24)
      break;
    points.emplace_back(i, value);
  }
  if (points.size() < 12)
    return checked(anchor, y);
  long covariance = 0, variance = 0;
  for (const auto& a : points)
    for (const auto& b : points) {
      covariance += (a.first - b.first) * (a.second - b.second);
      variance += (a.first - b.first) * (a.first - b.first);
    }
  const int slope = std::clamp(static_cast<int>(16 * covariance / variance), -32, 32);
  return checked(anchor, y) - slope * std::abs(x - anchor) / 16;
}

inline plane fill(const plane& checked, const plane& unchecked, int disparities) {
  return plane_of(checked.size(), [&](int x, int y) {
    int before = x, after = x;
    while (before >= 0 && checked(before, y) == unknown)
      --before;
    while (after < checked.width() && checked(after, y) == unknown)
      ++after;
    if (before == x)
      return checked(x, y);
    if (before < 0 && after == checked.width())
      return unchecked(x, y);
    if (before < 0 || after == checked.width())
      return std::clamp(extrapolate(checked, x, y, before < 0 ? after : before), 0,
                        16 * (disparities - 1));
    const int a = checked(before, y), b = checked(after, y);
    if (std::abs(a - b) * 10 < (after - before - 1) * 16 * 4)
      return a + (b - a) * (x - before) / (after - before);
    return a < b || x - before < after - x ? a : b;
  });
}

} // namespace reference

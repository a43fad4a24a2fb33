#pragma once
/// \file
/// The oracle's matching costs and their sums, for semi-global and block matching.

#include <reference/stereo_planes.hpp>

#include <viennacl_ext/stereo/params.hpp>

#include <bitset>
#include <cmath>

namespace reference {

inline plane census(const view& image) {
  const plane blurred = plane_of(image.size(), [&](int x, int y) { return image.blurred(x, y); });
  return plane_of(image.size(), [&](int x, int y) {
    const auto at = [&](int dx, int dy) { return nearest(blurred, x + dx, y + dy); };
    int bits = 0;
    for (int dy = -2; dy <= 0; ++dy)
      for (int dx = -2; dx <= (dy < 0 ? 2 : -1); ++dx)
        bits = 2 * bits + (at(dx, dy) > at(-dx, -dy) ? 1 : 0);
    for (int dy : {-1, 0, 1})
      for (int dx : {-3, -1, 1, 3})
        bits = 2 * bits + (at(dx, dy) > at(0, 0) ? 1 : 0);
    return bits;
  });
}

/// Pixel x of `from` matches pixel x - sign * disparity of `to`.
inline volume sgm_costs(const view& from, const view& to, int sign,
                        const viennacl_ext::stereo::sgm_params& prm) {
  const auto slopes = [](const view& image) {
    return plane_of(image.size(), [&](int x, int y) {
      return std::clamp(static_cast<int>(std::floor(image.sobel(x, y) / 2.0)), -127, 127);
    });
  };
  const plane from_census = census(from), to_census = census(to);
  const plane from_slopes = slopes(from), to_slopes = slopes(to);
  volume costs(from.size(), std::vector<int>(prm.disparities, prm.neutral_cost));
  for (int y = 0; y < costs.height(); ++y)
    for (int x = 0; x < costs.width(); ++x)
      for (int d = 0; d < prm.disparities; ++d) {
        const int u = x - sign * (prm.min_disparity + d);
        if (!from.usable(x, y) || !to.usable(u, y))
          continue;
        const auto distance = std::bitset<24>(from_census(x, y) ^ to_census(u, y)).count();
        costs(x, y)[d] = std::min(
            15, static_cast<int>(distance) +
                    std::min(std::abs(from_slopes(x, y) - to_slopes(u, y)), prm.gradient_limit));
      }
  return costs;
}

/// P1 for a path that moves by `dy` rows and changes its disparity by `change`.
inline int small_penalty(const viennacl_ext::stereo::sgm_params& prm, int dy, int change) {
  return dy == 0 ? prm.p1 : prm.ground_prior && dy == change ? prm.p1 / 4 : prm.p1 / 2;
}

inline volume path_costs(const volume& costs, const view& image, int dx, int dy,
                         const viennacl_ext::stereo::sgm_params& prm) {
  volume path = costs;
  const auto [width, height] = costs.size();
  for (int j = 0; j < height; ++j)
    for (int i = 0; i < width; ++i) {
      const int x = dx < 0 ? width - 1 - i : i;
      const int y = dy < 0 ? height - 1 - j : j;
      if (!inside(costs.size(), x - dx, y - dy))
        continue;
      const std::vector<int>& before = path(x - dx, y - dy);
      const int lowest = *std::min_element(before.begin(), before.end());
      const int contrast = image.contrast(x, y, x - dx, y - dy);
      const int p2 =
          prm.adaptive_p2 ? std::max({prm.p2 * 6 / (6 + contrast), prm.p2 / 5, prm.p1}) : prm.p2;
      for (int d = 0; d < prm.disparities; ++d) {
        int best = std::min(before[d], lowest + p2);
        if (d > 0)
          best = std::min(best, before[d - 1] + small_penalty(prm, dy, 1));
        if (d + 1 < prm.disparities)
          best = std::min(best, before[d + 1] + small_penalty(prm, dy, -1));
        path(x, y)[d] += best - lowest;
      }
    }
  return path;
}

inline std::vector<std::pair<int, int>> directions(int paths) {
  std::vector<std::pair<int, int>> all{{1, 0}, {0, 1}, {1, 1}, {-1, 1}};
  all.resize(paths / 2);
  return all;
}

inline volume aggregate(const volume& costs, const view& image, int paths,
                        const viennacl_ext::stereo::sgm_params& prm) {
  volume sums(costs.size(), std::vector<int>(prm.disparities, 0));
  for (const auto& [dx, dy] : directions(paths)) {
    const volume there = path_costs(costs, image, dx, dy, prm);
    const volume back = path_costs(costs, image, -dx, -dy, prm);
    for (std::size_t i = 0; i < sums.size().pixels(); ++i)
      for (int d = 0; d < prm.disparities; ++d)
        sums.data()[i][d] += std::min(255, there.data()[i][d] + back.data()[i][d]);
  }
  return sums;
}

inline volume sums_of(const view& from, const view& to, int sign,
                      const viennacl_ext::stereo::sgm_params& prm) {
  volume costs = sgm_costs(from, to, sign, prm);
  if (prm.feedback) {
    const volume opinion = aggregate(costs, from, 4, prm);
    for (std::size_t i = 0; i < costs.size().pixels(); ++i) {
      const std::vector<int>& sums = opinion.data()[i];
      const int best = *std::min_element(sums.begin(), sums.end());
      for (int d = 0; d < prm.disparities; ++d)
        costs.data()[i][d] =
            std::min(15, costs.data()[i][d] + std::min(8, (sums[d] - best + 8) / 16));
    }
  }
  return aggregate(costs, from, prm.paths, prm);
}

/// The prefiltered image, with rows repeated above and below and no gradient to the sides.
inline int block_gradient(const view& image, int x, int y, int cap) {
  y = std::clamp(y, 0, image.size().height - 1);
  return image.usable(x, y) ? std::clamp(image.sobel(x, y), -cap, cap) : 0;
}

template <typename Function>
int block_sum(int x, int y, int block_size, Function value_at) {
  int sum = 0;
  for (int v = y - block_size / 2; v <= y + block_size / 2; ++v)
    for (int u = x - block_size / 2; u <= x + block_size / 2; ++u)
      sum += value_at(u, v);
  return sum;
}

inline volume sums_of(const view& left, const view& right,
                      const viennacl_ext::stereo::bm_params& prm) {
  const int radius = prm.block_size / 2;
  const auto [width, height] = left.size();
  volume sums(left.size(), std::vector<int>(prm.disparities));
  for (int d = 0; d < prm.disparities; ++d) {
    const plane differences = plane_of({width + 2 * radius, height}, [&](int x, int y) {
      return std::abs(
          block_gradient(left, x - radius, y, prm.prefilter_cap) -
          block_gradient(right, x - radius - prm.min_disparity - d, y, prm.prefilter_cap));
    });
    for (int y = 0; y < height; ++y)
      for (int x = 0; x < width; ++x)
        sums(x, y)[d] = block_sum(x + radius, y, prm.block_size,
                                  [&](int u, int v) { return nearest(differences, u, v); });
  }
  return sums;
}

} // namespace reference

#pragma once
/// \file
/// The integer steps of the flow, written for clarity.

#include <reference/range.hpp>

#include <algorithm>
#include <array>
#include <bitset>
#include <climits>
#include <map>
#include <tuple>
#include <vector>

namespace reference {

/// One level of a pyramid. Beyond its border, the border repeats.
struct level {
  viennacl_ext::host_image<std::uint16_t> pixels;

  int operator()(int x, int y) const {
    return pixels(std::clamp(x, 0, pixels.width() - 1), std::clamp(y, 0, pixels.height() - 1));
  }
};

inline level level_of(const viennacl_ext::host_image<std::uint8_t>& frame) {
  level made{decltype(level::pixels)(frame.size())};
  std::transform(frame.begin(), frame.end(), made.pixels.begin(),
                 [](int value) { return 257 * value; });
  return made;
}

inline level level_of(const viennacl_ext::host_image<std::uint16_t>& frame) {
  level made{frame};
  const grey_range used = range_in_use({frame.begin(), frame.end()});
  const int darkest = used.darkest, brightest = used.brightest;
  const int range = std::max(brightest - darkest, 255);
  for (std::uint16_t& value : made.pixels)
    value = std::clamp(value - darkest, 0, range) * (65535 * 256 / range) / 256;
  return made;
}

inline level halved(const level& finer) {
  const std::array<int, 4> binomial{1, 3, 3, 1};
  level made{
      decltype(level::pixels)({(finer.pixels.width() + 1) / 2, (finer.pixels.height() + 1) / 2})};
  for (int y = 0; y < made.pixels.height(); ++y)
    for (int x = 0; x < made.pixels.width(); ++x) {
      int sum = 0;
      for (int i = 0; i < 16; ++i)
        sum += binomial[i % 4] * binomial[i / 4] * finer(2 * x - 1 + i % 4, 2 * y - 1 + i / 4);
      made.pixels(x, y) = (sum + 32) / 64;
    }
  return made;
}

/// In an order of its own, which distances do not depend on.
inline std::bitset<32> census(const level& image, int x, int y) {
  std::bitset<32> code;
  int bit = 0;
  for (int dy = -3; dy <= 3; ++dy)
    for (int dx = -3; dx <= 3; ++dx) {
      const bool on_compass = (dx == 0) != (dy == 0) || (dx != 0 && std::abs(dx) == std::abs(dy));
      if (on_compass || std::abs(dx * dy) == 3)
        code[bit++] = image(x + dx, y + dy) < image(x, y);
    }
  return code;
}

struct move {
  int x, y;
};

/// The 4x4 window of a node, looking from `own` into `other`.
struct window {
  const level& own;
  const level& other;
  int left, top;

  bool allows(move by) const {
    const auto fits = [](int start, int step, int size) {
      return start + step >= -2 && start + step <= std::max(size - 2, start);
    };
    return fits(left, by.x, own.pixels.width()) && fits(top, by.y, own.pixels.height());
  }

  int cost(move by, bool chessboard = false) const {
    std::size_t sum = 0;
    for (int dy = 0; dy < 4; ++dy)
      for (int dx = 0; dx < 4; ++dx)
        if (!chessboard || (dx + dy) % 2 == 0)
          sum +=
              (census(own, left + dx, top + dy) ^ census(other, left + dx + by.x, top + dy + by.y))
                  .count();
    return static_cast<int>(sum);
  }
};

inline std::vector<move> search(const window& node, viennacl_ext::extent reach, std::size_t count) {
  using ranked_move = std::tuple<int, int, int>;
  std::map<std::pair<int, int>, ranked_move> best_of_class;
  for (int y = -reach.height; y <= reach.height; ++y)
    for (int x = -reach.width; x <= reach.width; ++x)
      if (node.allows({x, y})) {
        const ranked_move tried{node.cost({x, y}, true), y, x};
        ranked_move& best = best_of_class.try_emplace({x & 15, y & 3}, tried).first->second;
        best = std::min(best, tried);
      }
  std::vector<ranked_move> ranked;
  ranked.reserve(best_of_class.size());
  for (const auto& [kind, best] : best_of_class)
    ranked.push_back(best);
  std::sort(ranked.begin(), ranked.end());

  std::vector<move> finds;
  for (const ranked_move& each : ranked) {
    const move next{std::get<2>(each), std::get<1>(each)};
    if (std::none_of(finds.begin(), finds.end(), [&](move taken) {
          return std::abs(taken.x - next.x) <= 1 && std::abs(taken.y - next.y) <= 1;
        }))
      finds.push_back(next);
  }
  finds.resize(count, {0, 0});
  return finds;
}

struct candidates {
  std::array<std::int16_t, 16> x, y, cost;
};

/// What leads from a node's predecessor on a path to it.
struct path_step {
  int expected_x, expected_y, cap;
};

using path_sums = std::array<std::uint16_t, 16>;

inline path_sums advance(const candidates& before, const path_sums& sums, const candidates& here,
                         path_step step, int step_weight) {
  const int least = *std::min_element(sums.begin(), sums.end());
  path_sums next{};
  for (int i = 0; i < 16; ++i) {
    int cheapest = least + step.cap;
    for (int j = 0; j < 16; ++j)
      cheapest = std::min(
          cheapest, sums[j] + std::abs(step_weight * (here.x[i] - before.x[j]) - step.expected_x) +
                        std::abs(step_weight * (here.y[i] - before.y[j]) - step.expected_y));
    next[i] = here.cost[i] + cheapest - least;
  }
  return next;
}

} // namespace reference

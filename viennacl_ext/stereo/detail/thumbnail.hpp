#pragma once
/// \file
/// The host's small share of a survey: shrinking a pair, and following patches of it.

#include <viennacl_ext/stereo/detail/host_input.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace viennacl_ext::stereo::detail {

struct thumbnail {
  host_image<std::uint16_t> pixels;
  host_image<std::uint8_t> mask;

  /// Whether a pixel differs from the one before it, and so can be matched on its own evidence.
  bool has_texture(int x, int y) const {
    return x > 0 && mask(x, y) != 0 && pixels(x, y) != pixels(x - 1, y);
  }

  int textured() const {
    int count = 0;
    for (int y = 0; y < pixels.height(); ++y)
      for (int x = 1; x < pixels.width(); ++x)
        count += has_texture(x, y) ? 1 : 0;
    return count;
  }

  /// Rows `first` to `first + rows`.
  input rows(int first, int rows) const {
    const extent size{pixels.width(), rows};
    return {pixels.view().region(0, first, size), mask.view().region(0, first, size)};
  }
};

/// Means of blocks of `factor` pixels a side, keeping the fractions of 8-bit input.
template <typename T>
thumbnail shrink(const host_input<T>& image, int factor) {
  const extent size{std::max(1, image.pixels.width() / factor),
                    std::max(1, image.pixels.height() / factor)};
  thumbnail small{host_image<std::uint16_t>(size), host_image<std::uint8_t>(size)};
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) {
      std::uint64_t sum = 0, count = 0;
      for (int v = y * factor; v < (y + 1) * factor; ++v)
        for (int u = x * factor; u < (x + 1) * factor; ++u)
          if (image.usable(u, v)) {
            sum += image.pixels(u, v);
            ++count;
          }
      if (count > 0) {
        small.pixels(x, y) = static_cast<std::uint16_t>(sum * (sizeof(T) == 1 ? 256 : 1) / count);
        small.mask(x, y) = 1;
      }
    }
  return small;
}

/// The normalised correlation of two patches; -1 if either is flat, masked or cut off.
template <typename T>
double correlation(const host_input<T>& a, int ax, int ay, const host_input<T>& b, int bx, int by) {
  const int radius = 5;
  double sum_a = 0, sum_b = 0, sum_aa = 0, sum_bb = 0, sum_ab = 0;
  for (int dy = -radius; dy <= radius; ++dy)
    for (int dx = -radius; dx <= radius; ++dx) {
      if (!a.usable(ax + dx, ay + dy) || !b.usable(bx + dx, by + dy))
        return -1;
      const double p = a.pixels(ax + dx, ay + dy), q = b.pixels(bx + dx, by + dy);
      sum_a += p;
      sum_b += q;
      sum_aa += p * p;
      sum_bb += q * q;
      sum_ab += p * q;
    }
  const double count = (2 * radius + 1) * (2 * radius + 1);
  const double spread = (count * sum_aa - sum_a * sum_a) * (count * sum_bb - sum_b * sum_b);
  return spread > 0 ? (count * sum_ab - sum_a * sum_b) / std::sqrt(spread) : -1;
}

struct found_patch {
  int column;
  double row;
};

/// The place within `reach` of (u, v) at which the right image shows the left's
/// patch at (x, y). Nothing if no row stands out, as on a lone edge or a plain surface.
template <typename T>
std::optional<found_patch> follow_patch(const host_input<T>& left, int x, int y,
                                        const host_input<T>& right, int u, int v, int reach) {
  std::vector<double> by_row(2 * reach + 1, -1);
  std::vector<int> columns(by_row.size());
  for (int dy = -reach; dy <= reach; ++dy)
    for (int dx = -reach; dx <= reach; ++dx)
      if (const double fit = correlation(left, x, y, right, u + dx, v + dy);
          fit > by_row[dy + reach]) {
        by_row[dy + reach] = fit;
        columns[dy + reach] = u + dx;
      }
  const int peak =
      static_cast<int>(std::max_element(by_row.begin(), by_row.end()) - by_row.begin());
  if (peak == 0 || peak == 2 * reach || by_row[peak] < 0.8)
    return std::nullopt;
  for (int row = 0; row <= 2 * reach; ++row)
    if (std::abs(row - peak) > 1 && 1 - by_row[row] < 1.5 * (1 - by_row[peak]) + 0.02)
      return std::nullopt;
  const double above = by_row[peak - 1], below = by_row[peak + 1];
  return found_patch{columns[peak],
                     v + peak - reach + (below - above) / (2 * (2 * by_row[peak] - above - below))};
}

} // namespace viennacl_ext::stereo::detail

#pragma once
/// \file
/// Connected components by flood fill.

#include <viennacl_ext/core/host_image.hpp>

#include <cstdlib>
#include <utility>
#include <vector>

namespace reference {

using region = std::vector<std::pair<int, int>>;

/// In the order of their first pixels.
template <typename T>
std::vector<region> regions_of(const viennacl_ext::host_image<T>& pixels, T background,
                               int tolerance, bool corners_join) {
  std::vector<region> regions;
  viennacl_ext::host_image<char> seen(pixels.size(), 0);
  for (int y = 0; y < pixels.height(); ++y)
    for (int x = 0; x < pixels.width(); ++x) {
      if (seen(x, y) != 0 || pixels(x, y) == background)
        continue;
      region& own = regions.emplace_back(region{{x, y}});
      seen(x, y) = 1;
      for (std::size_t next = 0; next < own.size(); ++next)
        for (int i = 0; i < 9; ++i) {
          const auto [u, v] = own[next];
          const int a = u + i % 3 - 1, b = v + i / 3 - 1;
          if ((corners_join || a == u || b == v) && a >= 0 && a < pixels.width() && b >= 0 &&
              b < pixels.height() && seen(a, b) == 0 && pixels(a, b) != background &&
              std::abs(pixels(a, b) - pixels(u, v)) <= tolerance) {
            seen(a, b) = 1;
            own.emplace_back(a, b);
          }
        }
    }
  return regions;
}

/// Sets 4-connected regions of at most `largest_erased` pixels to `background`.
template <typename T>
void erase_small(viennacl_ext::host_image<T>& pixels, T background, int tolerance,
                 int largest_erased) {
  for (const region& each : regions_of(pixels, background, tolerance, false))
    if (each.size() <= static_cast<std::size_t>(largest_erased))
      for (const auto& [u, v] : each)
        pixels(u, v) = background;
}

} // namespace reference

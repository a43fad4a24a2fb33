#pragma once
/// \file
/// Connected components by flood fill.

#include <viennacl_ext/core/host_image.hpp>

#include <cstdlib>
#include <utility>
#include <vector>

namespace reference {

/// Sets 4-connected regions of at most `largest_erased` pixels to `background`.
template <typename T>
void erase_small(viennacl_ext::host_image<T>& pixels, T background, int tolerance,
                 int largest_erased) {
  viennacl_ext::host_image<char> seen(pixels.size(), 0);
  for (int y = 0; y < pixels.height(); ++y)
    for (int x = 0; x < pixels.width(); ++x) {
      if (seen(x, y) != 0 || pixels(x, y) == background)
        continue;
      std::vector<std::pair<int, int>> region{{x, y}};
      seen(x, y) = 1;
      for (std::size_t next = 0; next < region.size(); ++next) {
        const auto [u, v] = region[next];
        for (const auto& [a, b] : {std::pair(u - 1, v), {u + 1, v}, {u, v - 1}, {u, v + 1}})
          if (a >= 0 && a < pixels.width() && b >= 0 && b < pixels.height() && seen(a, b) == 0 &&
              pixels(a, b) != background && std::abs(pixels(a, b) - pixels(u, v)) <= tolerance) {
            seen(a, b) = 1;
            region.emplace_back(a, b);
          }
      }
      if (region.size() <= static_cast<std::size_t>(largest_erased))
        for (const auto& [u, v] : region)
          pixels(u, v) = background;
    }
}

} // namespace reference

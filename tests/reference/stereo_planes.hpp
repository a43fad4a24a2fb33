#pragma once
/// \file
/// The oracle's images and volumes. The oracle follows doc/stereo.md in plain integers, with no
/// packing, padding or mirroring, and shares only parameter structs with the library.

#include <reference/range.hpp>

#include <viennacl_ext/stereo/row_offsets.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <limits>
#include <vector>

namespace reference {

using viennacl_ext::extent;
using plane = viennacl_ext::host_image<int>;
using mask = viennacl_ext::host_image<std::uint8_t>;

inline bool inside(extent size, int x, int y) {
  return x >= 0 && x < size.width && y >= 0 && y < size.height;
}

/// The pixel, or the nearest one inside the image.
inline int nearest(const plane& pixels, int x, int y) {
  return pixels(std::clamp(x, 0, pixels.width() - 1), std::clamp(y, 0, pixels.height() - 1));
}

template <typename Function>
plane plane_of(extent size, Function value_at) {
  plane pixels(size);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      pixels(x, y) = value_at(x, y);
  return pixels;
}

/// For each pixel, a number for each disparity.
using volume = viennacl_ext::host_image<std::vector<int>>;

/// One image of a pair, in 14-bit levels.
struct view {
  plane levels;
  mask valid; ///< empty if all pixels are

  extent size() const { return levels.size(); }
  bool usable(int x, int y) const {
    return inside(size(), x, y) && (valid.empty() || valid(x, y) != 0);
  }
  int intensity(int x, int y) const { return nearest(levels, x, y) / 64; }

  int blurred(int x, int y) const {
    return nearest(levels, x - 1, y) + 2 * nearest(levels, x, y) + nearest(levels, x + 1, y);
  }

  /// The difference of two pixels' intensities, greatest across the edge of a mask.
  int contrast(int x, int y, int u, int v) const {
    return usable(x, y) == usable(u, v) ? std::abs(intensity(x, y) - intensity(u, v)) : 255;
  }

  int sobel(int x, int y) const {
    const auto column = [&](int u) {
      return intensity(u, y - 1) + 2 * intensity(u, y) + intensity(u, y + 1);
    };
    return column(x + 1) - column(x - 1);
  }
};

/// In 32nds of a pixel.
inline int offset_at(const viennacl_ext::stereo::row_offsets& offsets, extent size, int x, int y) {
  const double rows = offsets.at((x + 0.5) * 2 / size.width - 1, (y + 0.5) * 2 / size.height - 1);
  return static_cast<int>(std::floor(32 * rows + 0.5));
}

/// Keys's kernel for cubic convolution.
inline double cubic_weight(double distance) {
  const double s = std::abs(distance);
  return s <= 1 ? (1.5 * s - 2.5) * s * s + 1 : s < 2 ? ((2.5 - 0.5 * s) * s - 4) * s + 2 : 0;
}

/// Resamples pixels of up to `white`, and their mask.
inline void level_rows(view& image, const viennacl_ext::stereo::row_offsets& offsets, int white) {
  const view given = image;
  const auto [width, height] = image.size();
  image.valid = mask(image.size());
  for (int y = 0; y < height; ++y)
    for (int x = 0; x < width; ++x) {
      const double row = y + offset_at(offsets, image.size(), x, y) / 32.0;
      const auto above = static_cast<int>(std::floor(row)),
                 below = static_cast<int>(std::ceil(row));
      double value = 0;
      for (int v = above - 1; v <= above + 2; ++v)
        value += cubic_weight(v - row) * nearest(given.levels, x, v);
      image.levels(x, y) = std::clamp(static_cast<int>(std::floor(value + 0.5)), 0, white);
      image.valid(x, y) = below >= 0 && above < height && given.usable(x, std::max(above, 0)) &&
                          given.usable(x, std::min(below, height - 1));
    }
}

template <typename T>
view view_of(const viennacl_ext::host_image<T>& pixels, const mask& valid, int offset, int depth,
             const viennacl_ext::stereo::row_offsets& offsets = {}) {
  view made{plane(pixels.size()), valid};
  made.levels = plane_of(pixels.size(), [&](int x, int y) -> int {
    for (int dy : {0, -1, 1, -2, 2})
      for (int dx : {0, -1, 1, -2, 2, -3, 3, -4, 4, -5, 5})
        if (made.usable(x + dx, y + dy))
          return pixels(x + dx, y + dy);
    return 0;
  });
  if (offsets.bound() > 0)
    level_rows(made, offsets, std::numeric_limits<T>::max());
  for (int& level : made.levels)
    level = (std::clamp(level - offset, 0, (1 << depth) - 1) << 14) >> depth;
  return made;
}

} // namespace reference

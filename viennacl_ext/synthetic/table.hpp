#pragma once
/// \file
/// A touch table as its camera sees it from below.

#include <viennacl_ext/core/pixels.hpp>

#include <algorithm>
#include <cmath>
#include <random>

namespace viennacl_ext::synthetic {

/// Unevenly lit and noisy, with a soft spot of about `radius` pixels at each finger, within the
/// glow of its hand. Each `seed` gives other noise.
inline host_image<std::uint8_t> touch_table(extent size, const std::vector<position>& fingers,
                                            double radius, unsigned seed) {
  host_image<float> light(size);
  const auto reach = static_cast<int>(8 * radius);
  for (const position finger : fingers) {
    const auto column = static_cast<int>(finger.x), row = static_cast<int>(finger.y);
    for (int y = std::max(row - reach, 0); y < std::min(row + reach, size.height); ++y)
      for (int x = std::max(column - reach, 0); x < std::min(column + reach, size.width); ++x) {
        const double away = std::hypot(x - double{finger.x}, y - double{finger.y}) / radius;
        const double added = 60 / (1 + std::pow(away, 6)) + 15 * std::exp(-away * away / 16);
        light(x, y) = std::max(light(x, y), static_cast<float>(added));
      }
  }
  std::mt19937 random(seed);
  host_image<std::uint8_t> frame(size);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      frame(x, y) = static_cast<std::uint8_t>(50 + 40.0 * x / size.width + 30.0 * y / size.height +
                                              light(x, y) + static_cast<double>(random() % 7));
  return frame;
}

} // namespace viennacl_ext::synthetic

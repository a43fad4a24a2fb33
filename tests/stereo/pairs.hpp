#pragma once
/// \file
/// Synthetic pairs, and the comparison of whole results.

#include <reference/stereo.hpp>
#include <support/images.hpp>

#include <random>

namespace test {

using viennacl_ext::extent;

/// Noise whose right image is the left moved by `shift` pixels, with fresh noise in the gap.
inline reference::stereo_pair<std::uint8_t> shifted_pair(extent size, int shift) {
  const auto wide = noise<std::uint8_t>({size.width + std::abs(shift), size.height}, 11);
  using pixels = viennacl_ext::host_image<std::uint8_t>;
  return {pixels(wide.view().region(std::max(-shift, 0), 0, size)),
          pixels(wide.view().region(std::max(shift, 0), 0, size)),
          {},
          {}};
}

/// A pair that gives every stage work: slanted layers within `low`..`high`, occlusions, areas of
/// weak and of no texture, and noise.
template <typename T>
reference::stereo_pair<T> layered_pair(extent size, int low, int high, unsigned seed,
                                       int bits = 8) {
  const int white = (1 << bits) - 1;
  std::mt19937 random(seed);
  reference::stereo_pair<T> pair{
      noise<T>(size, seed, white), noise<T>(size, seed + 1, white), {}, {}};
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int layer = 0; layer < 6; ++layer) {
    const int left = layer == 0 ? 0 : below(size.width), top = layer == 0 ? 0 : below(size.height);
    const int right = layer == 0 ? size.width : std::min(size.width, left + 4 + below(40));
    const int bottom = layer == 0 ? size.height : std::min(size.height, top + 3 + below(16));
    const int base = low + below(high - low + 1);
    const int slant = below(5) - 2;
    const int contrast = layer == 3 ? 0 : layer % 2 == 0 ? white / 2 : white / 16;
    const int brightness = below(white / 2);
    for (int y = top; y < bottom; ++y)
      for (int x = left; x < right; ++x) {
        const int u = x - std::clamp(base + slant * (x - left + y - top) / 12, low, high);
        pair.left(x, y) = static_cast<T>(brightness + below(contrast + 1));
        if (u >= 0 && u < size.width)
          pair.right(u, y) = static_cast<T>(pair.left(x, y) + below(contrast / 16 + 1) / 2);
      }
  }
  return pair;
}

/// Bars that repeat, over a panel that is plain but for each image's own noise, both before noise.
inline reference::stereo_pair<std::uint8_t> doubtful_pair(extent size, unsigned seed) {
  constexpr int far = 3, near = 11;
  std::mt19937 random(seed);
  const int period = 6 + static_cast<int>(seed % 3);
  auto pair = shifted_pair(size, far);
  for (int y = 2; y < size.height; ++y)
    for (int x = near + 2; x < size.width - 3; ++x) {
      const int bar = x % period < 2 ? 60 : 170;
      const int flaw = x == size.width / 2 && y % 16 < 4 ? 60 : 0;
      const int level = y < size.height / 3 ? bar + flaw : 90 + y / 4;
      pair.left(x, y) = static_cast<std::uint8_t>(level + random() % 3);
      pair.right(x - near, y) = static_cast<std::uint8_t>(level + random() % 3);
    }
  return pair;
}

/// Valid but for a block and some single pixels.
inline reference::mask patchy_mask(extent size, unsigned seed) {
  reference::mask valid = noise<std::uint8_t>(size, seed, 40);
  const int left = static_cast<int>(seed * 7 % size.width);
  for (int y = size.height / 3; y < std::min(size.height, size.height / 3 + 8); ++y)
    for (int x = left; x < std::min(size.width, left + 15); ++x)
      valid(x, y) = 0;
  return valid;
}

inline void check_same(const viennacl_ext::stereo::host_result& actual,
                       const viennacl_ext::stereo::host_result& expected) {
  BOOST_TEST(same_pixels(actual.disparity, expected.disparity));
  BOOST_TEST(same_pixels(actual.right_disparity, expected.right_disparity));
  BOOST_TEST(same_pixels(actual.confidence, expected.confidence));
  BOOST_TEST(same_pixels(actual.filled, expected.filled));
}

} // namespace test

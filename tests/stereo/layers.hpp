#pragma once
/// \file
/// Pairs of flat layers whose light is a function of place, so that any fraction of a pixel is
/// exact.

#include <viennacl_ext/core/host_image.hpp>
#include <viennacl_ext/stereo/row_offsets.hpp>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>
#include <vector>

namespace test {

using light = std::function<double(double x, double y)>;

/// Random values on grids of 2.5 and of 9 pixels, interpolated; `deviation` is about theirs.
inline light texture(unsigned seed, double mean, double deviation) {
  constexpr unsigned side = 509;
  std::mt19937 random(seed);
  std::vector<float> values(std::size_t{side} * side);
  std::generate(values.begin(), values.end(),
                [&] { return static_cast<float>(random() % 2001) / 1000 - 1; });
  const auto smooth = [values](double x, double y) {
    const auto eased = [](double t) { return t * t * (3 - 2 * t); };
    const auto u = static_cast<unsigned>(x), v = static_cast<unsigned>(y);
    const double across = eased(x - u), down = eased(y - v);
    const auto row = [&](unsigned j) {
      const float* at = &values[std::size_t{j % side} * side];
      return (1 - across) * at[u % side] + across * at[(u + 1) % side];
    };
    return (1 - down) * row(v) + down * row(v + 1);
  };
  return [=](double x, double y) {
    return mean +
           deviation * (smooth(x / 2.5 + 200, y / 2.5 + 200) + 2 * smooth(x / 9 + 90, y / 9 + 50));
  };
}

/// A plane as the left camera sees it, later ones before earlier ones.
struct layer {
  light shows;
  double disparity = 0; ///< at the origin
  std::function<bool(double x, double y)> covers = [](double, double) { return true; };
  double per_column = 0, per_row = 0;

  /// The light of a pixel that would otherwise get `behind`; an edge may cross it.
  double over(double behind, double x, double y) const {
    double share = 0;
    for (const double step : {-0.375, -0.125, 0.125, 0.375})
      share += covers(x + step, y) ? 0.25 : 0;
    return share > 0 ? behind + share * (shows(x, y) - behind) : behind;
  }
};

struct layered_scene {
  viennacl_ext::host_image<std::uint8_t> left, right;
  viennacl_ext::host_image<float> truth;
};

/// The right camera's rows lie `offsets` lower. Each image has its own Gaussian `noise`.
inline layered_scene render(viennacl_ext::extent size, const std::vector<layer>& layers,
                            unsigned seed, double noise = 1,
                            const viennacl_ext::stereo::row_offsets& offsets = {}) {
  std::mt19937 random(seed);
  std::normal_distribution<double> normal;
  const auto exposed = [&](double level) {
    return static_cast<std::uint8_t>(
        std::clamp(std::round(level + noise * normal(random)), 0.0, 255.0));
  };
  using pixels = viennacl_ext::host_image<std::uint8_t>;
  layered_scene made{pixels(size), pixels(size), viennacl_ext::host_image<float>(size)};
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x) {
      double v = y, left = 0, right = 0;
      for (int round = 0; round < 4; ++round)
        v = y - offsets.at((2.0 * x + 1) / size.width - 1, (2 * v + 1) / size.height - 1);
      for (const layer& each : layers) {
        const double u = (x + each.disparity + each.per_row * v) / (1 - each.per_column);
        left = each.over(left, x, y);
        right = each.over(right, u, v);
        if (each.covers(x, y))
          made.truth(x, y) =
              static_cast<float>(each.disparity + each.per_column * x + each.per_row * y);
      }
      made.left(x, y) = exposed(left);
      made.right(x, y) = exposed(right);
    }
  return made;
}

} // namespace test

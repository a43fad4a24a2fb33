#pragma once
/// \file
/// Results as colour pictures for people.

#include <viennacl_ext/core/host_image.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace viennacl_ext::io {

struct rgb {
  std::uint8_t red = 0;
  std::uint8_t green = 0;
  std::uint8_t blue = 0;
};

/// From blue at `low` through green and yellow to red at `high`; black where unknown.
inline host_image<rgb> colourise(host_view<const float> values, float low, float high) {
  static constexpr std::array<std::array<float, 3>, 7> stops{{{50, 30, 130},
                                                              {50, 110, 240},
                                                              {30, 205, 215},
                                                              {110, 235, 90},
                                                              {240, 220, 50},
                                                              {245, 125, 30},
                                                              {175, 20, 20}}};
  host_image<rgb> picture(values.size());
  for (int y = 0; y < values.height(); ++y)
    for (int x = 0; x < values.width(); ++x) {
      const float share = high > low ? (values(x, y) - low) / (high - low) : 0.5F;
      if (!std::isfinite(values(x, y)) || std::isnan(share))
        continue;
      const float position = std::clamp(share, 0.0F, 1.0F) * (stops.size() - 1);
      const std::size_t stop = std::min(static_cast<std::size_t>(position), stops.size() - 2);
      const auto channel = [&](std::size_t c) {
        const float rise = stops[stop + 1][c] - stops[stop][c];
        return static_cast<std::uint8_t>(
            std::lround(stops[stop][c] + (position - static_cast<float>(stop)) * rise));
      };
      picture(x, y) = {channel(0), channel(1), channel(2)};
    }
  return picture;
}

/// The same over the image's own range, less the half per cent at either end, so that a few wrong
/// pixels do not take most of the colours.
inline host_image<rgb> colourise(host_view<const float> values) {
  std::vector<float> known;
  for (int y = 0; y < values.height(); ++y)
    std::copy_if(values.row(y), values.row(y) + values.width(), std::back_inserter(known),
                 [](float value) { return std::isfinite(value); });
  if (known.empty())
    return host_image<rgb>(values.size());
  const auto ranked = [&](std::size_t rank) {
    std::nth_element(known.begin(), known.begin() + static_cast<std::ptrdiff_t>(rank), known.end());
    return known[rank];
  };
  const std::size_t tail = known.size() / 200;
  const float low = ranked(tail);
  return colourise(values, low, ranked(known.size() - 1 - tail));
}

} // namespace viennacl_ext::io

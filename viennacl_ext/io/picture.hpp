#pragma once
/// \file
/// Results as colour pictures for people.

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/core/pixels.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <vector>

namespace viennacl_ext::io {

namespace detail {

/// The least and the greatest of some values, but for half a per cent at either end.
template <typename T>
std::array<T, 2> usual_range(std::vector<T> values) {
  if (values.empty())
    return {};
  const auto ranked = [&](auto place) {
    std::nth_element(values.begin(), place, values.end());
    return *place;
  };
  const auto tail = static_cast<std::ptrdiff_t>(values.size() / 200);
  return {ranked(values.begin() + tail), ranked(values.end() - 1 - tail)};
}

using ramp_stop = std::array<float, 3>;
inline constexpr std::array<ramp_stop, 7> ramp{{{50, 30, 130},
                                                {50, 110, 240},
                                                {30, 205, 215},
                                                {110, 235, 90},
                                                {240, 220, 50},
                                                {245, 125, 30},
                                                {175, 20, 20}}};

/// The first stop at a share of 0 or less, and the last at 1 or more.
template <std::size_t Stops>
rgb colour_between(const std::array<ramp_stop, Stops>& stops, float share) {
  const float position = std::clamp(share, 0.0F, 1.0F) * (Stops - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(position), Stops - 2);
  const auto channel = [&](std::size_t c) {
    const float rise = stops[stop + 1][c] - stops[stop][c];
    return static_cast<std::uint8_t>(
        std::lround(stops[stop][c] + (position - static_cast<float>(stop)) * rise));
  };
  return {channel(0), channel(1), channel(2)};
}

} // namespace detail

/// From blue at `low` through green and yellow to red at `high`; black where unknown.
inline host_image<rgb> colourise(const host_view<const float>& values, float low, float high) {
  host_image<rgb> picture(values.size());
  for (int y = 0; y < values.height(); ++y)
    for (int x = 0; x < values.width(); ++x) {
      const float share = high > low ? (values(x, y) - low) / (high - low) : 0.5F;
      if (std::isfinite(values(x, y)) && !std::isnan(share))
        picture(x, y) = detail::colour_between(detail::ramp, share);
    }
  return picture;
}

/// The same over the image's own range, less the half per cent at either end, so that a few wrong
/// pixels do not take most of the colours.
inline host_image<rgb> colourise(const host_view<const float>& values) {
  std::vector<float> known;
  for (int y = 0; y < values.height(); ++y)
    std::copy_if(values.row(y), values.row(y) + values.width(), std::back_inserter(known),
                 [](float value) { return std::isfinite(value); });
  const auto [low, high] = detail::usual_range(std::move(known));
  return colourise(values, low, high);
}

namespace detail {

/// Middlebury's hues, for a share of the full turn. The stretches between the six pure colours
/// differ in length so that the steps look even.
inline std::array<double, 3> wheel_colour(double turn) {
  struct stop {
    double at;
    std::array<double, 3> colour;
  };
  static constexpr std::array<stop, 7> stops{{{0, {1, 0, 0}},
                                              {15, {1, 1, 0}},
                                              {21, {0, 1, 0}},
                                              {25, {0, 1, 1}},
                                              {36, {0, 0, 1}},
                                              {49, {1, 0, 1}},
                                              {55, {1, 0, 0}}}};
  const double at = turn * (stops.back().at - 1);
  const auto* after =
      std::find_if(stops.begin() + 1, stops.end(), [&](const stop& s) { return s.at > at; });
  const stop& before = after[-1];
  std::array<double, 3> colour{};
  for (std::size_t c = 0; c < colour.size(); ++c)
    colour[c] = before.colour[c] +
                (after->colour[c] - before.colour[c]) * (at - before.at) / (after->at - before.at);
  return colour;
}

/// The hue of a direction, as saturated as `share` says; beyond 1 it is darker.
inline rgb vector_colour(flow_vector direction, double share) {
  const double half_turn = std::acos(-1.0);
  const auto hue =
      wheel_colour((std::atan2(-double{direction.y}, -double{direction.x}) / half_turn + 1) / 2);
  const auto channel = [&](std::size_t c) {
    return static_cast<std::uint8_t>(
        std::lround(255 * (share <= 1 ? 1 - share * (1 - hue[c]) : 0.75 * hue[c])));
  };
  return {channel(0), channel(1), channel(2)};
}

/// `share_of` takes a vector's length.
template <typename ShareOf>
host_image<rgb> on_wheel(const host_view<const flow_vector>& vectors, ShareOf share_of) {
  host_image<rgb> picture(vectors.size());
  for (int y = 0; y < vectors.height(); ++y)
    for (int x = 0; x < vectors.width(); ++x)
      if (const flow_vector each = vectors(x, y); each.is_known())
        picture(x, y) = vector_colour(each, share_of(each.length()));
  return picture;
}

} // namespace detail

/// The usual colour wheel: the hue is the direction, red to the right and yellow downwards, and the
/// saturation is the length, full at `longest`. Longer vectors are darker; unknown ones are black.
inline host_image<rgb> colourise(const host_view<const flow_vector>& vectors, double longest) {
  return detail::on_wheel(vectors,
                          [&](double length) { return longest > 0 ? length / longest : 0; });
}

/// The length that all but half a per cent of the known vectors keep within.
inline double usual_longest(const host_view<const flow_vector>& vectors) {
  std::vector<double> lengths;
  for (int y = 0; y < vectors.height(); ++y)
    for (int x = 0; x < vectors.width(); ++x)
      if (vectors(x, y).is_known())
        lengths.push_back(vectors(x, y).length());
  return detail::usual_range(std::move(lengths))[1];
}

/// The same with full colour at usual_longest(), but at no less than 2 pixels, so that the noise of
/// a still scene stays white.
inline host_image<rgb> colourise(const host_view<const flow_vector>& vectors) {
  constexpr double least_longest = 2;
  return colourise(vectors, std::max(usual_longest(vectors), least_longest));
}

} // namespace viennacl_ext::io

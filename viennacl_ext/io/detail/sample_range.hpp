#pragma once
/// \file
/// From samples of floats to the 16 bits that the algorithms take.

#include <viennacl_ext/core/host_image.hpp>

#include <cmath>
#include <optional>

namespace viennacl_ext::io::detail {

/// The values that become 0 and 65535.
struct sample_range {
  double lowest = 0, highest = 1;
};

/// `shared` if that holds the bulk of `values` in enough steps, so that frames stay comparable.
/// Else that bulk, with room for as much again and a half on either side.
inline sample_range range_for(const host_image<float>& values,
                              const std::optional<sample_range>& shared) {
  constexpr double tail = 0.0025, room = 1.5, least_share = 1.0 / 256;
  constexpr std::size_t enough = 1 << 16;
  std::vector<float> known;
  const std::size_t count = values.size().pixels();
  for (std::size_t i = 0; i < count; i += (count / enough) | 1)
    if (!std::isnan(values.data()[i]))
      known.push_back(values.data()[i]);
  if (known.empty())
    return shared.value_or(sample_range());
  std::sort(known.begin(), known.end());
  auto left_out = static_cast<std::size_t>(tail * static_cast<double>(known.size()));
  left_out = known[left_out] < known[known.size() - 1 - left_out] ? left_out : 0;
  const double low = known[left_out], high = known[known.size() - 1 - left_out];
  if (shared && low >= shared->lowest && high <= shared->highest &&
      (low == high || high - low >= least_share * (shared->highest - shared->lowest)))
    return *shared;
  const double margin = room * (high > low ? high - low : std::max(std::abs(low), 1.0));
  return {low - margin, high + margin};
}

/// NaN becomes the middle of the range, which stands out least.
inline host_image<std::uint16_t> quantised(const host_image<float>& values, sample_range range) {
  host_image<std::uint16_t> samples(values.size());
  const double scale = 1 / (range.highest - range.lowest);
  std::transform(values.begin(), values.end(), samples.begin(), [&](float value) {
    const double share =
        std::isnan(value) ? 0.5 : std::clamp((value - range.lowest) * scale, 0.0, 1.0);
    return static_cast<std::uint16_t>(std::lrint(share * UINT16_MAX));
  });
  return samples;
}

} // namespace viennacl_ext::io::detail

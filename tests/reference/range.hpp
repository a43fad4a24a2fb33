#pragma once
/// \file
/// The range in use of deep frames, as doc/core.md describes it, from their sorted values.

#include <viennacl_ext/core/host_image.hpp>

#include <algorithm>
#include <cstdint>
#include <vector>

namespace reference {

struct grey_range {
  int darkest, brightest, offset, depth;
};

template <typename T>
void add_unmasked(std::vector<int>& values, const viennacl_ext::host_image<T>& pixels,
                  const viennacl_ext::host_image<std::uint8_t>& valid = {}) {
  for (std::size_t i = 0; i < pixels.size().pixels(); ++i)
    if (valid.empty() || valid.data()[i] != 0)
      values.push_back(pixels.data()[i]);
}

inline grey_range range_in_use(std::vector<int> values) {
  constexpr int step = 16, least = 256;
  if (values.empty())
    values = {0};
  for (int& value : values)
    value -= value % step;
  std::sort(values.begin(), values.end());
  const auto keep_between = [&](int low, int high) {
    values.erase(std::upper_bound(values.begin(), values.end(), high), values.end());
    values.erase(values.begin(), std::lower_bound(values.begin(), values.end(), low));
  };

  const int median = values[values.size() / 2];
  std::vector<int> levels = values;
  levels.erase(std::unique(levels.begin(), levels.end()), levels.end());
  const auto inner_end = [&](auto end) {
    const bool is_rail =
        end[0] != median && std::abs(end[0] - end[1]) > 4 * std::abs(end[1] - median) + least;
    return is_rail ? end[1] : end[0];
  };
  keep_between(inner_end(levels.begin()), inner_end(levels.rbegin()));

  const int low = values[values.size() / 400], high = values.rbegin()[values.size() / 400];
  keep_between(low - std::max(high - low, least), high + std::max(high - low, least));

  const auto bits_for = [](int value) {
    int bits = 8;
    while (value >= 1 << bits)
      ++bits;
    return bits;
  };
  const int darkest = values.front(), brightest = values.back() + step - 1;
  if (bits_for(brightest - darkest) <= bits_for(brightest) - 2)
    return {darkest, brightest, darkest, bits_for(brightest - darkest)};
  return {darkest, brightest, 0, bits_for(brightest)};
}

} // namespace reference

#pragma once
/// \file
/// The filters of a detector, straight from their definitions.

#include <viennacl_ext/core/host_image.hpp>

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace reference {

using bytes = viennacl_ext::host_image<std::uint8_t>;

/// `value(x, y)`, rounded and kept within 0 to 255.
template <typename Value>
bytes each_pixel(viennacl_ext::extent size, Value value) {
  bytes out(size);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      out(x, y) = static_cast<std::uint8_t>(std::clamp(std::floor(value(x, y) + 0.5), 0.0, 255.0));
  return out;
}

/// `reduce(window)` for the values of the square round each pixel.
template <typename Reduce>
bytes each_window(const bytes& source, int radius, Reduce reduce) {
  std::vector<int> window;
  return each_pixel(source.size(), [&](int x, int y) {
    window.clear();
    for (int v = y - radius; v <= y + radius; ++v)
      for (int u = x - radius; u <= x + radius; ++u)
        window.push_back(
            source(std::clamp(u, 0, source.width() - 1), std::clamp(v, 0, source.height() - 1)));
    return reduce(window);
  });
}

inline bytes blur(const bytes& source, int radius) {
  return each_window(source, radius, [](const std::vector<int>& window) {
    return std::accumulate(window.begin(), window.end(), 0.0) / static_cast<double>(window.size());
  });
}

/// 0 gives the least, 0.5 the median and 1 the greatest.
inline bytes ranked(const bytes& source, int radius, double share) {
  return each_window(source, radius, [&](std::vector<int>& window) {
    const auto rank = window.begin() + std::lround(share * static_cast<double>(window.size() - 1));
    std::nth_element(window.begin(), rank, window.end());
    return *rank;
  });
}

inline bytes subtract(const bytes& a, const bytes& b) {
  return each_pixel(a.size(), [&](int x, int y) { return a(x, y) - b(x, y); });
}

inline bytes amplify(const bytes& source, int level) {
  return each_pixel(source.size(),
                    [&](int x, int y) { return std::pow(source(x, y), 2) * level / 128; });
}

inline bytes threshold(const bytes& source, int level) {
  return each_pixel(source.size(), [&](int x, int y) { return source(x, y) > level ? 255 : 0; });
}

/// One pixel of tracking::background_model.
class pixel_model {
public:
  /// Returns whether the value is foreground. `tint` is half of red, and of blue, less the value.
  bool see(int value, std::array<int, 2> tint, int tolerance, int history) {
    frames_ = std::min(frames_ + 1, history);
    const long rate = 65535 / frames_, seen = 256L * value;
    if (frames_ == 1)
      modes_ = {{seen, 65535, tint}, {}, {}};
    const auto distance = [&](const mode& each) {
      return std::max({std::abs(seen - each.level), 256L * std::abs(tint[0] - each.tint[0]),
                       256L * std::abs(tint[1] - each.tint[1])});
    };
    const auto match = std::find_if(modes_.begin(), modes_.end(), [&](const mode& each) {
      return each.weight > 0 && distance(each) <= std::max(256L * tolerance, 4 * spread_);
    });
    const bool foreground = match == modes_.end() || 3 * match->weight < modes_.front().weight;
    for (mode& each : modes_)
      each.weight -= (each.weight * rate + 65535) / 65536;
    if (match == modes_.begin())
      spread_ += (distance(*match) - spread_) * std::max(1L, 12 * rate / 65535) / 32;
    if (match == modes_.end()) {
      modes_.back() = {seen, rate, tint};
    } else {
      match->level += (seen - match->level) / 16;
      match->weight += rate;
      for (const std::size_t i : {0, 1})
        match->tint[i] += std::clamp(tint[i] - match->tint[i], -1, 1);
    }
    std::stable_sort(modes_.begin(), modes_.end(),
                     [](const mode& a, const mode& b) { return a.weight > b.weight; });
    return foreground;
  }

  long commonest() const { return (modes_.front().level + 128) / 256; }

private:
  struct mode {
    long level, weight;
    std::array<int, 2> tint;
  };

  std::vector<mode> modes_;
  long spread_ = 0;
  int frames_ = 0;
};

} // namespace reference

#pragma once
/// \file
/// The oracle's search for plain areas and repeating patterns, on cells of 4x4 pixels.

#include <reference/stereo_filters.hpp>

#include <viennacl_ext/stereo/params.hpp>

#include <numeric>

namespace reference {

class ambiguity {
public:
  ambiguity(const view& left, const view& right, const viennacl_ext::stereo::matching_params& prm,
            const plane& unchecked, const plane& checked, int noise_correlation)
      : left_(left), right_(right), prm_(prm),
        noise_(noise_correlation), cells_{(left.size().width + 3) / 4,
                                          (left.size().height + 3) / 4},
        found_(plane_of(cells_, [&](int x, int y) { return middle(unchecked, x, y); })),
        passed_(plane_of(cells_, [&](int x, int y) { return middle(checked, x, y) != unknown; })) {
    periods_ = plane_of({(cells_.width + 7) / 8, (cells_.height + 3) / 4},
                        [&](int x, int y) { return prm.reject_repeats ? tile_period(x, y) : 0; });
    brightness_ = plane_of(cells_, [&](int x, int y) { return brightness_if_smooth(x, y); });
    correlation_ = plane_of(cells_, [&](int x, int y) { return correlation(x, y); });
    plain_ = plane_of(cells_, [&](int x, int y) { return prm.reject_plain && is_plain(x, y); });
    repeats_ = plane_of(cells_, [&](int x, int y) {
      return period(x, y) != 0 && !(is_ruled_out(x, y, -1) && is_ruled_out(x, y, 1));
    });
  }

  bool rejects(int x, int y) const {
    for (int v = y / 4 - 1; v <= y / 4 + 1; ++v)
      for (int u = x / 4 - 1; u <= x / 4 + 1; ++u)
        if (nearest(plain_, u, v) != 0 && left_.usable(x, y) &&
            std::abs(left_.intensity(x, y) - nearest(brightness_, u, v)) <= 4)
          return true;
    return plain_(x / 4, y / 4) != 0 || repeats_(x / 4, y / 4) != 0;
  }

private:
  static constexpr int rough = -1;

  static int middle(const plane& values, int x, int y) {
    return nearest(values, 4 * x + 2, 4 * y + 2);
  }

  static int level(const view& image, int x, int y) {
    return image.blurred(std::clamp(x, 0, image.size().width - 1), y);
  }

  static int gradient(const view& image, int x, int y) {
    return std::clamp(level(image, x + 1, y) / 16 - level(image, x - 1, y) / 16, -1023, 1023);
  }

  static std::vector<long> gradients(const view& image, int x, int y, int shift = 0) {
    std::vector<long> all(16);
    for (int i = 0; i < 16; ++i)
      all[i] = gradient(image, 4 * x + i % 4 - shift, 4 * y + i / 4);
    return all;
  }

  int disparity(int x, int y) const { return prm_.min_disparity + (found_(x, y) + 8) / 16; }

  int brightness_if_smooth(int x, int y) const {
    int sum = 0;
    for (int i = 0; i < 16; ++i) {
      const int u = std::min(4 * x + i % 4, left_.size().width - 1);
      const int v = std::min(4 * y + i / 4, left_.size().height - 1);
      if (!left_.usable(u, v))
        return rough;
      sum += left_.intensity(u, v);
    }
    const std::vector<long> own = gradients(left_, x, y);
    return std::inner_product(own.begin(), own.end(), own.begin(), 0L) < 16L * 120 * 120 ? sum / 16
                                                                                         : rough;
  }

  /// In 64ths.
  int correlation(int x, int y) const {
    const auto a = gradients(left_, x, y), b = gradients(right_, x, y, disparity(x, y));
    return static_cast<int>((1 + 3 * passed_(x, y)) * co_moment(a, b) /
                            ((co_moment(a, a) + co_moment(b, b)) / 32 + 128));
  }

  bool is_plain(int x, int y) const {
    std::vector<int> alike;
    for (int v = y - 8; v <= y + 8; v += 2)
      for (int u = x - 8; u <= x + 8; u += 2)
        if (inside(cells_, u, v) && brightness_(u, v) != rough &&
            std::abs(brightness_(u, v) - brightness_(x, y)) <= 20)
          alike.push_back(correlation_(u, v));
    const auto count = static_cast<int>(alike.size());
    return brightness_(x, y) != rough && count >= 16 &&
           1000 * std::accumulate(alike.begin(), alike.end(), 0) < noise_ * 64 * count;
  }

  int tile_period(int x, int y) const {
    const auto over_tile = [&](auto term) {
      int sum = 0;
      for (int v = 16 * y + 2; v < 16 * y + 16; v += 4)
        for (int u = 32 * x; u < 32 * x + 32; ++u)
          sum += std::abs(term(u, v));
      return sum;
    };
    const int longest = std::min(
        {127, prm_.open_range ? 127 : prm_.disparities - 1, left_.size().width - 32 * x - 32});
    std::vector<int> curve;
    for (int shift = 0; shift <= longest + 1; ++shift)
      curve.push_back(over_tile([&](int u, int v) {
        return gradient(left_, u, v) / 4 - gradient(left_, u + shift, v) / 4;
      }));
    const int contrast = over_tile([&](int u, int v) { return gradient(left_, u, v) / 4; });
    const auto first_dip = [&](int percent) {
      for (int k = 3; k <= longest; ++k) {
        const int peak = *std::max_element(curve.begin(), curve.begin() + k + 1);
        if (curve[k] <= std::min(curve[k - 1], curve[k + 1]) &&
            100 * curve[k] < percent * std::min(peak, 3 * contrast / 2))
          return k;
      }
      return 0;
    };
    return first_dip(27) != 0 ? first_dip(60) : 0;
  }

  int period(int x, int y) const {
    for (int dy : {0, -1, 1})
      for (int dx : {0, -1, 1})
        if (const int found = nearest(periods_, x / 8 + dx, y / 4 + dy))
          return found;
    for (int back : {2, 3, 4})
      if (const int found = nearest(periods_, x / 8 - back, y / 4); found > 32 * (back - 1))
        return found;
    return 0;
  }

  int misfit(int x, int y, int shift) const {
    int sum = 0;
    for (int v = 4 * y; v < 4 * y + 4; ++v)
      for (int u = 4 * x; u < 4 * x + 4; ++u) {
        const auto [low, high] =
            std::minmax({level(right_, u - shift - 1, v), level(right_, u - shift, v),
                         level(right_, u - shift + 1, v)});
        sum += std::abs(level(left_, u, v) - std::clamp(level(left_, u, v), low, high));
      }
    return sum;
  }

  bool fits(int x, int y) const {
    if (x < 0 || x >= cells_.width || period(x, y) == 0 || passed_(x, y) == 0)
      return false;
    const auto a = gradients(left_, x, y), b = gradients(right_, x, y, disparity(x, y));
    long excess = -5L * 400;
    for (int i = 0; i < 16; ++i)
      excess += 5 * std::abs(a[i] - b[i]) - 3 * (std::abs(a[i]) + std::abs(b[i]));
    return excess <= 0;
  }

  bool rival_fails(int x, int y, int side) const {
    const int rival = disparity(x, y) + side * period(x, y), column = 4 * x - rival;
    if (rival < prm_.min_disparity - 1 ||
        (!prm_.open_range && rival > prm_.min_disparity + prm_.disparities))
      return true;
    return column >= 0 && column + 4 <= left_.size().width &&
           misfit(x, y, rival) > 3 * misfit(x, y, disparity(x, y)) + 24 * 256;
  }

  bool is_ruled_out(int x, int y, int side) const {
    const auto joined = [&](int u) {
      return fits(u, y) && fits(u + 1, y) && std::abs(found_(u, y) - found_(u + 1, y)) <= 24;
    };
    int first = x, last = x;
    while (x - first < 256 && joined(first - 1))
      --first;
    while (last - x < 256 && joined(last))
      ++last;
    for (int u = first; u <= last; ++u)
      if ((u == x || (fits(u - 1, y) && fits(u + 1, y))) && rival_fails(u, y, side))
        return true;
    return false;
  }

  const view& left_;
  const view& right_;
  const viennacl_ext::stereo::matching_params& prm_;
  int noise_; ///< its correlation, in thousandths
  extent cells_;
  plane found_, passed_, periods_, brightness_, correlation_, plain_, repeats_;
};

} // namespace reference

#pragma once
/// \file
/// The oracle of stereo::sgm and stereo::bm, from a pair to the whole result.

#include <reference/components.hpp>
#include <reference/stereo_ambiguity.hpp>
#include <reference/stereo_sums.hpp>

#include <viennacl_ext/stereo/result.hpp>

namespace reference {

namespace stereo = viennacl_ext::stereo;

struct winners {
  plane disparity; ///< sixteenths from the start of the range
  plane lead;      ///< 0 if rejected
  plane right;
  int lead_weight = 8; ///< sixteenths
  int noise_correlation = 125;
};

inline winners pick_winners(const volume& sums, const stereo::matching_params& prm,
                            int flattening) {
  winners found{plane(sums.size()), plane(sums.size()), plane(sums.size(), unknown)};
  plane right_best(sums.size(), INT32_MAX);
  for (int y = 0; y < sums.height(); ++y)
    for (int x = 0; x < sums.width(); ++x) {
      const std::vector<int>& sum = sums(x, y);
      const int winner = static_cast<int>(std::min_element(sum.begin(), sum.end()) - sum.begin());
      const int best = sum[winner];
      int rival = 0xFFFF;
      for (int d = 0; d < prm.disparities; ++d) {
        if (std::abs(d - winner) > 1)
          rival = std::min(rival, sum[d]);
        const int u = x - prm.min_disparity - d;
        if (inside(sums.size(), u, y) && sum[d] < right_best(u, y)) {
          right_best(u, y) = sum[d];
          found.right(u, y) = 16 * d;
        }
      }
      found.disparity(x, y) = 16 * winner;
      if (prm.subpixel && winner > 0 && winner + 1 < prm.disparities) {
        const int below = sum[winner - 1], above = sum[winner + 1];
        const int lower = std::min(below, above) - best, higher = std::max(below, above) - best;
        const int settled = std::clamp(higher - flattening, 0, best);
        const int smoothing = std::min(best == 0 ? lower : lower * settled / best, flattening);
        const int slope = std::max(higher - smoothing, 1);
        const double offset = std::clamp(8.0 * (below - above) / slope, -8.0, 8.0);
        found.disparity(x, y) += static_cast<int>(std::floor(offset + 0.5));
      }
      const bool unique =
          prm.uniqueness == 0 || (rival > best && (100 - prm.uniqueness) * rival >= 100 * best);
      found.lead(x, y) = !unique ? 0 : rival == 0 ? 1 : 1 + 254 * (rival - best) / rival;
    }
  return found;
}

inline winners find_winners(const view& left, const view& right, const stereo::sgm_params& prm) {
  int charged = 0;
  for (const auto& [dx, dy] : directions(prm.paths))
    charged += small_penalty(prm, dy, 1) + small_penalty(prm, dy, -1);
  const int flattening = prm.refine ? 0 : charged * 15 / 16;
  winners found = pick_winners(sums_of(left, right, 1, prm), prm, flattening);
  if (prm.feedback)
    found.noise_correlation = 145;
  if (prm.separate_right_view)
    found.right = pick_winners(sums_of(right, left, -1, prm), prm, flattening).disparity;
  return found;
}

inline winners find_winners(const view& left, const view& right, const stereo::bm_params& prm) {
  winners found = pick_winners(sums_of(left, right, prm), prm, 0);
  found.lead_weight = 10;
  found.lead = plane_of(left.size(), [&](int x, int y) {
    const int texture = block_sum(x, y, prm.block_size, [&](int u, int v) {
      return std::abs(block_gradient(left, u, v, prm.prefilter_cap));
    });
    return texture < prm.texture_threshold ? 0 : found.lead(x, y);
  });
  return found;
}

/// The checks and filters that follow the winners.
class finisher {
public:
  finisher(const view& left, const view& right, const stereo::matching_params& prm)
      : left_(left), right_(right), prm_(prm) {}

  stereo::host_result operator()(const winners& found) const {
    const extent size = left_.size();
    const plane left = prm_.median ? median(found.disparity) : found.disparity;
    const plane right = prm_.median ? median(found.right) : found.right;
    plane checked = plane_of(size, [&](int x, int y) {
      const bool stands = found.lead(x, y) != 0 && can_match(x, y, left(x, y)) &&
                          consistent(left(x, y), right(x - whole(left(x, y)), y));
      return stands ? left(x, y) : unknown;
    });
    const ambiguity doubts(left_, right_, prm_, left, checked, found.noise_correlation);
    erase_small(checked, unknown, 16 * prm_.speckle_tolerance, prm_.speckle_size);
    if (prm_.subpixel && prm_.refine)
      checked = refine(checked, left_, right_, prm_.min_disparity, prm_.disparities);
    plane values = fill(checked, left, prm_.disparities);
    if (prm_.weighted_median_stride > 0)
      values = median(weighted_median(values, left_, prm_.weighted_median_stride));
    checked = plane_of(
        size, [&](int x, int y) { return doubts.rejects(x, y) ? unknown : checked(x, y); });
    const plane confidence = plane_of(size, [&](int x, int y) {
      return std::min(255, 1 + found.lead(x, y) * found.lead_weight / 16 +
                               8 * agreeing(checked, x, y, 3, values(x, y), 24) +
                               6 * agreeing(checked, x, y, 12, values(x, y), 72));
    });
    checked = plane_of(size, [&](int x, int y) {
      return confidence(x, y) < prm_.min_confidence ? unknown : checked(x, y);
    });

    using floats = viennacl_ext::host_image<float>;
    stereo::host_result out{floats(size, NAN), floats(size, NAN), mask(size), mask(size)};
    for (int y = 0; y < size.height; ++y)
      for (int x = 0; x < size.width; ++x) {
        if (checked(x, y) != unknown && can_match(x, y, values(x, y))) {
          out.disparity(x, y) = in_pixels(values(x, y));
          out.confidence(x, y) = static_cast<std::uint8_t>(confidence(x, y));
        } else if (prm_.fill && left_.usable(x, y)) {
          out.disparity(x, y) = in_pixels(values(x, y));
          out.filled(x, y) = 255;
        }
        const int v =
            y - static_cast<int>(std::floor(offset_at(prm_.row_offsets, size, x, y) / 32.0 + 0.5));
        if (inside(size, x, v))
          out.right_disparity(x, y) = right_value(checked, x, v, right(x, v));
      }
    return out;
  }

private:
  int whole(int value) const { return prm_.min_disparity + (value + 8) / 16; }
  float in_pixels(int value) const { return static_cast<float>(prm_.min_disparity + value / 16.0); }

  bool consistent(int a, int b) const {
    return prm_.left_right_tolerance < 0 ||
           std::abs(whole(a) - whole(b)) <= prm_.left_right_tolerance;
  }

  bool can_match(int x, int y, int value) const {
    const int u = x - whole(value);
    return left_.usable(x, y) && right_.usable(u, y) &&
           (u == x || (u >= 2 && u < left_.size().width - 2));
  }

  static int agreeing(const plane& checked, int x, int y, int reach, int value, int tolerance) {
    int count = 0;
    for (int dy : {-reach, 0, reach})
      for (int dx : {-reach, 0, reach})
        count += std::abs(nearest(checked, x + dx, y + dy) - value) <= tolerance ? 1 : 0;
    return count;
  }

  float right_value(const plane& checked, int x, int y, int found) const {
    const int u = x + whole(found);
    if (found == unknown || !right_.usable(x, y) || !inside(checked.size(), u, y) ||
        checked(u, y) == unknown || !consistent(found, checked(u, y)))
      return NAN;
    return in_pixels(std::abs(whole(found) - whole(checked(u, y))) <= 1 ? checked(u, y) : found);
  }

  const view& left_;
  const view& right_;
  const stereo::matching_params& prm_;
};

template <typename T>
struct stereo_pair {
  viennacl_ext::host_image<T> left, right;
  mask left_mask, right_mask;
};

template <typename T, typename Params>
stereo::host_result match(const stereo_pair<T>& pair, const Params& prm) {
  std::vector<int> values;
  add_unmasked(values, pair.left, pair.left_mask);
  add_unmasked(values, pair.right, pair.right_mask);
  grey_range used = range_in_use(values);
  if (prm.input_bits != 0 || sizeof(T) == 1)
    used = {0, 0, 0, prm.input_bits != 0 ? prm.input_bits : 8};
  const view left = view_of(pair.left, pair.left_mask, used.offset, used.depth);
  const view right = view_of(pair.right, pair.right_mask, used.offset, used.depth, prm.row_offsets);
  return finisher(left, right, prm)(find_winners(left, right, prm));
}

} // namespace reference

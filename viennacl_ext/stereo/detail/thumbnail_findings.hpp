#pragma once
/// \file
/// What the device hands back from matching a pair's thumbnails, and how the host reads it.

#include <viennacl_ext/stereo/detail/planes.hpp>

#include <algorithm>
#include <cmath>
#include <optional>
#include <vector>

namespace viennacl_ext::stereo::detail {

/// The range over which thumbnails are matched, in their own pixels.
inline constexpr int thumbnail_min_disparity = -160, thumbnail_disparities = 384;
inline constexpr int histogram_bins = thumbnail_disparities * sixteenths;

/// As in kernels/survey.cl.
struct thumbnail_row_counts {
  cl_uint reliable, seen, left_textured, right_textured;
};

/// As in kernels/survey.cl.
struct correlation {
  cl_float covariance, left_variance, right_variance;
  cl_int disparity;

  double normalised() const {
    return covariance > 0 ? covariance / std::sqrt(double{left_variance} * right_variance) : 0;
  }
};

struct followed_patch {
  int disparity;
  double row; ///< among those that were searched
};

/// From a patch's best correlation in each of `rows` rows. Nothing if no row stands out, as on a
/// lone edge or a plain surface.
inline std::optional<followed_patch> follow_patch(const correlation* by_row, int rows) {
  constexpr double least_correlation = 0.8;
  // A rival's shortfall from 1 must exceed the peak's by this factor and this margin.
  constexpr double rival_factor = 1.5, rival_margin = 0.02;
  std::vector<double> fit(rows);
  std::transform(by_row, by_row + rows, fit.begin(), [](auto each) { return each.normalised(); });
  const int peak = static_cast<int>(std::max_element(fit.begin(), fit.end()) - fit.begin());
  if (peak == 0 || peak == rows - 1 || fit[peak] < least_correlation)
    return std::nullopt;
  for (int row = 0; row < rows; ++row)
    if (std::abs(row - peak) > 1 && 1 - fit[row] < rival_factor * (1 - fit[peak]) + rival_margin)
      return std::nullopt;
  const double above = fit[peak - 1], below = fit[peak + 1];
  return followed_patch{by_row[peak].disparity,
                        peak + (below - above) / (2 * (2 * fit[peak] - above - below))};
}

/// Disparities are in full-size pixels.
struct thumbnail_findings {
  extent size;
  int factor = 1; ///< the side of the block that a thumbnail pixel stands for
  /// Reliable matches for each pixel that has texture.
  double matched_share = 0;
  /// The cumulative histogram of the reliable disparities of pixels that have texture.
  std::vector<cl_uint> up_to_bin{0};
  /// Of the patches that could be followed at full size.
  std::vector<int> patch_disparities{};
  double vertical_offset = 0;

  std::uint32_t pixels() const { return up_to_bin.back(); }

  double quantile(double share) const {
    const auto rank = static_cast<cl_uint>(share * (pixels() - 1));
    const auto bin = std::upper_bound(up_to_bin.begin(), up_to_bin.end(), rank) - up_to_bin.begin();
    return (static_cast<double>(bin) / sixteenths + thumbnail_min_disparity) * factor;
  }

  double share_below(double disparity) const {
    const double bins = std::ceil((disparity / factor - thumbnail_min_disparity) * sixteenths);
    if (bins < 1)
      return 0;
    const auto last = static_cast<std::size_t>(std::min<double>(bins, histogram_bins)) - 1;
    return static_cast<double>(up_to_bin[last]) / pixels();
  }
};

} // namespace viennacl_ext::stereo::detail

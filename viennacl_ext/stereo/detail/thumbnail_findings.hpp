#pragma once
/// \file
/// What the host makes of a survey's counts, patches and probes.

#include <viennacl_ext/stereo/detail/probe_findings.hpp>
#include <viennacl_ext/stereo/detail/row_fit.hpp>

#include <optional>
#include <vector>

namespace viennacl_ext::stereo::detail {

/// From a patch's best correlation in each of the rows that were searched. Nothing if no row stands
/// out, as on a lone edge or a plain surface.
inline std::optional<followed_patch>
follow_patch(const patch_place& from, const correlation* by_row, const thumbnail_layout& layout) {
  constexpr double least_correlation = 0.7;
  // A rival's shortfall from 1 must exceed the peak's by this factor and this margin.
  constexpr double rival_factor = 1.5, rival_margin = 0.02;
  const int rows = layout.searched_rows();
  std::vector<double> fit(rows);
  std::transform(by_row, by_row + rows, fit.begin(), [](auto each) { return each.normalised(); });
  const int peak = static_cast<int>(std::max_element(fit.begin(), fit.end()) - fit.begin());
  if (peak == 0 || peak == rows - 1 || fit[peak] < least_correlation)
    return std::nullopt;
  for (int row = 0; row < rows; ++row)
    if (std::abs(row - peak) > 1 && 1 - fit[row] < rival_factor * (1 - fit[peak]) + rival_margin)
      return std::nullopt;
  const double above = fit[peak - 1], below = fit[peak + 1];
  const double fraction = (below - above) / (2 * (2 * fit[peak] - above - below));
  const int disparity = by_row[peak].disparity;
  return followed_patch{(2.0 * (from.x - disparity) + 1) / layout.full.width - 1,
                        (2.0 * from.y + 1) / layout.full.height - 1,
                        from.rows_down + peak - layout.reach() + fraction, disparity};
}

/// Disparities are in full-size pixels.
struct thumbnail_findings {
  extent size;
  int factor = 1; ///< the side of the block that a thumbnail pixel stands for
  /// The share of the thumbnails' detail that has a reliable match.
  double matched_share = 0;
  /// Whether that detail is of things, rather than of noise or none.
  bool shows_things = false;
  /// The cumulative histogram of the reliable disparities of pixels that have detail.
  std::vector<cl_uint> up_to_bin{0};
  /// Those that could be followed at full size.
  std::vector<followed_patch> patches{};
  double vertical_offset = 0;
  row_fit rows{};
  probe_findings probes{};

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

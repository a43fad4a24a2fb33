#pragma once
/// \file
/// Scoring a disparity image against the truth, as the KITTI and Middlebury benchmarks do.

#include <viennacl_ext/core/detail/devkit_fill.hpp>

#include <algorithm>
#include <cmath>

namespace viennacl_ext::stereo {

/// Rates are in per cent of the pixels that have truth.
struct scores {
  std::size_t pixels = 0; ///< that have truth
  double density = 0;     ///< that had a disparity before holes were filled
  double bad2 = 0;        ///< wrong by more than 2 px
  double d1 = 0;          ///< wrong by more than 3 px and more than 5%
  double mean_error = 0;  ///< in pixels, leaving out rows that stay empty
};

/// Unknown pixels of either image are NaN or infinite. Holes in `disparity` are first filled as by
/// KITTI's development kit; a row that stays empty counts as wrong.
inline scores score(const host_view<const float>& disparity, const host_view<const float>& truth) {
  viennacl_ext::detail::require_same_size("the result", disparity.size(), "the truth",
                                          truth.size());
  const host_image<float> dense = viennacl_ext::detail::filled_as_by_devkit(
      disparity, [](float value) { return std::isfinite(value); },
      [](float a, float b) { return std::min(a, b); });
  scores sums;
  std::size_t measured = 0;
  for (int y = 0; y < dense.height(); ++y) {
    for (int x = 0; x < dense.width(); ++x) {
      if (!std::isfinite(truth(x, y)))
        continue;
      const double miss =
          std::isnan(dense(x, y)) ? INFINITY : std::abs(double{dense(x, y)} - truth(x, y));
      ++sums.pixels;
      sums.density += std::isfinite(disparity(x, y)) ? 1 : 0;
      sums.bad2 += miss > 2 ? 1 : 0;
      sums.d1 += miss > 3 && miss > 0.05 * std::abs(truth(x, y)) ? 1 : 0;
      if (std::isfinite(miss)) {
        sums.mean_error += miss;
        ++measured;
      }
    }
  }
  if (sums.pixels == 0)
    throw argument_error("the truth has no known pixel");
  const double per_cent = 100.0 / static_cast<double>(sums.pixels);
  return {sums.pixels, sums.density * per_cent, sums.bad2 * per_cent, sums.d1 * per_cent,
          sums.mean_error / static_cast<double>(measured)};
}

} // namespace viennacl_ext::stereo

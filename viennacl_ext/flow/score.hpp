#pragma once
/// \file
/// Scoring a flow against the truth, as the KITTI benchmark does.

#include <viennacl_ext/core/detail/devkit_fill.hpp>
#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/flow/params.hpp>

namespace viennacl_ext::flow {

/// Rates are in per cent of the pixels that have truth.
struct scores {
  std::size_t pixels = 0; ///< that have truth
  int grid = 1;           ///< of the result
  double density = 0;     ///< that have a vector
  double epe = 0;         ///< the mean distance to the true vector, in pixels
  double fl = 0;          ///< wrong by more than 3 px and more than 5%
};

/// A result on a grid of 2, 4 or 8 is repeated to the truth's size. Holes are first filled as by
/// KITTI's development kit; a row that stays empty counts as no motion.
inline scores score(const host_view<const flow_vector>& vectors,
                    const host_view<const flow_vector>& truth) {
  scores sums;
  sums.grid = detail::grid_between(vectors.size(), "the truth", truth.size());
  const host_image<flow_vector> dense = viennacl_ext::detail::filled_as_by_devkit(
      vectors, [](flow_vector each) { return each.is_known(); },
      [](flow_vector a, flow_vector b) {
        return flow_vector{std::min(a.x, b.x), std::min(a.y, b.y)};
      });
  for (int y = 0; y < truth.height(); ++y)
    for (int x = 0; x < truth.width(); ++x) {
      const flow_vector right = truth(x, y), given = dense(x / sums.grid, y / sums.grid);
      if (!right.is_known())
        continue;
      const double miss = (right - (given.is_known() ? given : flow_vector{})).length();
      ++sums.pixels;
      sums.density += vectors(x / sums.grid, y / sums.grid).is_known() ? 1 : 0;
      sums.epe += miss;
      sums.fl += miss > 3 && miss > 0.05 * right.length() ? 1 : 0;
    }
  if (sums.pixels == 0)
    throw argument_error("the truth has no known pixel");
  const auto count = static_cast<double>(sums.pixels);
  return {sums.pixels, sums.grid, 100 * sums.density / count, sums.epe / count,
          100 * sums.fl / count};
}

} // namespace viennacl_ext::flow

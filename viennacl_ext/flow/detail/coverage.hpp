#pragma once

#include <viennacl_ext/core/rectangle.hpp>
#include <viennacl_ext/flow/params.hpp>

#include <algorithm>
#include <vector>

namespace viennacl_ext::flow::detail {

/// The cells of a grid that `pixels` touches.
inline rectangle cells_under(rectangle pixels, int grid) {
  const int x = pixels.x / grid, y = pixels.y / grid;
  const extent end =
      grid_extent({pixels.x + pixels.size.width, pixels.y + pixels.size.height}, grid);
  return {x, y, {end.width - x, end.height - y}};
}

/// The part of the frames that the regions' matches can lie in. It starts on a cell of every grid.
inline rectangle crop_for(const std::vector<rectangle>& regions, extent frame, extent reach) {
  if (regions.empty())
    return {0, 0, frame};
  const int coarsest_grid = 8, least_context = 32;
  reach = {std::max(reach.width, least_context), std::max(reach.height, least_context)};
  int left = frame.width, top = frame.height, right = 0, bottom = 0;
  for (const rectangle& each : regions) {
    viennacl_ext::detail::require_inside(each.x, each.y, each.size, frame);
    left = std::min(left, each.x - reach.width);
    top = std::min(top, each.y - reach.height);
    right = std::max(right, each.x + each.size.width + reach.width);
    bottom = std::max(bottom, each.y + each.size.height + reach.height);
  }
  left = std::max(left, 0) / coarsest_grid * coarsest_grid;
  top = std::max(top, 0) / coarsest_grid * coarsest_grid;
  return {left, top, {std::min(right, frame.width) - left, std::min(bottom, frame.height) - top}};
}

} // namespace viennacl_ext::flow::detail

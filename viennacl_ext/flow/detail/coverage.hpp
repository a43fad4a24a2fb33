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

/// The part of the frames that the regions' matches can lie in. It moves in steps, so that it
/// starts on a cell of every grid, and stays put while a region moves a little.
inline rectangle crop_for(const std::vector<rectangle>& regions, extent frame, extent reach) {
  if (regions.empty())
    return {0, 0, frame};
  const int step = 64, least_context = 32;
  reach = {std::max(reach.width, least_context), std::max(reach.height, least_context)};
  int left = frame.width, top = frame.height, right = 0, bottom = 0;
  for (const rectangle& each : regions) {
    viennacl_ext::detail::require_inside(each.x, each.y, each.size, frame);
    left = std::min(left, each.x - reach.width);
    top = std::min(top, each.y - reach.height);
    right = std::max(right, each.x + each.size.width + reach.width);
    bottom = std::max(bottom, each.y + each.size.height + reach.height);
  }
  const auto end = [&](int wanted, int size) {
    return std::min(viennacl_ext::detail::round_up(wanted, step), size);
  };
  left = std::max(left, 0) / step * step;
  top = std::max(top, 0) / step * step;
  return {left, top, {end(right, frame.width) - left, end(bottom, frame.height) - top}};
}

} // namespace viennacl_ext::flow::detail

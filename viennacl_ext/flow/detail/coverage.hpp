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

/// Crops move in steps, so that they start on a cell of every grid, and stay put while a region
/// moves a little. Both are in pixels.
inline constexpr int crop_step = 64, least_context = 32;

/// The parts of the regions that lie in `core`; no regions means everything.
inline std::vector<rectangle> parts_within(const std::vector<rectangle>& regions, rectangle core) {
  if (regions.empty())
    return {core};
  std::vector<rectangle> parts;
  for (const rectangle& each : regions) {
    const int left = std::max(each.x, core.x), top = std::max(each.y, core.y);
    const int right = std::min(each.x + each.size.width, core.x + core.size.width);
    const int bottom = std::min(each.y + each.size.height, core.y + core.size.height);
    if (left < right && top < bottom)
      parts.push_back({left, top, {right - left, bottom - top}});
  }
  return parts;
}

/// The part of the frames that the regions' matches can lie in.
inline rectangle crop_for(const std::vector<rectangle>& regions, extent frame, extent reach) {
  if (regions.empty())
    return {0, 0, frame};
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
    return std::min(viennacl_ext::detail::round_up(wanted, crop_step), size);
  };
  left = std::max(left, 0) / crop_step * crop_step;
  top = std::max(top, 0) / crop_step * crop_step;
  return {left, top, {end(right, frame.width) - left, end(bottom, frame.height) - top}};
}

} // namespace viennacl_ext::flow::detail

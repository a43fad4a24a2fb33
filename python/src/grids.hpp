#pragma once
/// \file
/// What is on the host of a grid, as the fields of Python's classes.

#include "parts.hpp"
#include "poses.hpp"

#include <viennacl_ext/geometry/obstacle_grid.hpp>

namespace binding {

inline std::pair<double, double> pair_of(const Eigen::Vector2d& place) {
  return {place.x(), place.y()};
}

inline named_values layout_fields(const viennacl_ext::geometry::grid_layout& layout) {
  named_values fields;
  fields["cell_size"] = layout.cell_size;
  fields["corner"] = pair_of(layout.corner);
  fields["camera_to_grid"] = rows_of(layout.camera_to_grid.matrix());
  return fields;
}

inline std::vector<named_values>
obstacle_fields(const std::vector<viennacl_ext::geometry::obstacle>& obstacles) {
  std::vector<named_values> all;
  for (const auto& each : obstacles) {
    const named_values& fields = all.emplace_back();
    fields["distance"] = each.distance;
    fields["centre"] = pair_of(each.centre);
    fields["box"] = std::pair(pair_of(each.box.min()), pair_of(each.box.max()));
    fields["height"] = each.height;
    fields["cells"] = each.cells;
  }
  return all;
}

} // namespace binding

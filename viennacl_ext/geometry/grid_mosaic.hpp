#pragma once

#include <viennacl_ext/core/detail/arithmetic.hpp>
#include <viennacl_ext/geometry/obstacle_grid.hpp>

#include <map>

namespace viennacl_ext::geometry {

/// Cells of `occupancy` on the host, and where they lie.
struct occupancy_map {
  grid_layout layout;
  host_image<std::uint8_t> cells;
};

/// Joins the grids of a drive into one, on the host, by each cell's log-odds. It has the frame and
/// the cell size of the first grid, and takes a byte for each cell near those that were seen.
class grid_mosaic {
public:
  /// `pose` leads from the grid's camera to the poses' origin.
  void add(const grid_layout& layout, const host_view<const std::uint8_t>& cells,
           const Eigen::Isometry3d& pose) {
    check(layout, cells.size(), pose);
    if (cell_size_ == 0) {
      cell_size_ = layout.cell_size;
      origin_to_map_ = layout.camera_to_grid * pose.inverse();
    }
    const Eigen::Isometry3d placed = origin_to_map_ * pose * layout.camera_to_grid.inverse();
    const Eigen::Isometry2d to_map = Eigen::Translation2d(placed.translation().head<2>()) *
                                     Eigen::Rotation2Dd(std::atan2(placed(1, 0), placed(0, 0)));
    seen_.extend(index_at(to_map.translation()));

    Eigen::AlignedBox2i covered;
    for (int row = 0; row < cells.height(); ++row)
      for (int column = 0; column < cells.width(); ++column)
        if (cells(column, row) != occupancy::unknown)
          covered.extend(index_at(to_map * layout.centre_of(column, row)));
    // Each of the map's cells looks into the grid, as the other way round would leave holes.
    const Eigen::Isometry2d to_grid = to_map.inverse();
    for (int x = covered.min().x(); x <= covered.max().x(); ++x)
      for (int y = covered.min().y(); y <= covered.max().y(); ++y)
        if (const auto cell =
                layout.cell_at(to_grid * (cell_size_ * Eigen::Vector2d(x + 0.5, y + 0.5))))
          note({x, y}, cells(cell->x(), cell->y()));
  }

  /// All that was seen, and the places that it was seen from; empty before the first grid. Its
  /// layout's camera is the poses' origin. If a side would have more than `longest_side` cells,
  /// they are merged: into an occupied one if any is, and a free one if all are.
  occupancy_map whole(int longest_side = 1 << 14) const {
    detail::require_between("longest_side", longest_side, 1, 1 << 15);
    if (seen_.isEmpty())
      return {};
    using viennacl_ext::detail::divide_up;
    const Eigen::Vector2i sides = seen_.sizes().array() + 1;
    const int merged = divide_up(sides.maxCoeff(), longest_side);
    const extent size{divide_up(sides.y(), merged), divide_up(sides.x(), merged)};
    occupancy_map map{{size, merged * cell_size_,
                       (seen_.max().array() + 1).cast<double>() * cell_size_, origin_to_map_},
                      host_image<std::uint8_t>(size, occupancy::unknown)};
    host_image<int> free_parts(merged > 1 ? size : extent());
    for (const auto& [place, odds] : tiles_)
      for (int i = 0; i < tile_side * tile_side; ++i) {
        const Eigen::Vector2i index(place.first + i / tile_side, place.second + i % tile_side);
        const Eigen::Vector2i cell = (seen_.max() - index).reverse() / merged;
        if (odds[i] > 0)
          map.cells(cell.x(), cell.y()) = occupancy::occupied;
        else if (odds[i] < 0 &&
                 (merged == 1 || ++free_parts(cell.x(), cell.y()) == merged * merged))
          map.cells(cell.x(), cell.y()) = occupancy::free;
      }
    return map;
  }

private:
  static constexpr int tile_side = 64;
  /// An obstacle counts for more than ground. The limit lets a few frames undo what has changed.
  static constexpr int odds_of_occupied = 2, odds_of_free = -1, most_odds = 5;
  static constexpr double most_cells_away = 1 << 28;

  using tile = std::array<std::int8_t, tile_side * tile_side>;

  void check(const grid_layout& layout, extent size, const Eigen::Isometry3d& pose) const {
    detail::require_same_size("the image of cells", size, "its layout", layout.size);
    detail::require_between("the cell size", layout.cell_size, detail::least_length,
                            detail::most_length);
    if (cell_size_ != 0 && layout.cell_size != cell_size_)
      throw argument_error(
          concat("the cells are of ", layout.cell_size, " m, unlike those before"));
    const double away = pose.translation().norm() + origin_to_map_.translation().norm() +
                        layout.corner.norm() + layout.camera_to_grid.translation().norm();
    if (!detail::is_rotation(pose.linear()) || !(away / layout.cell_size < most_cells_away))
      throw argument_error("a pose must be a rotation, and a translation of under 2^28 cells");
  }

  Eigen::Vector2i index_at(const Eigen::Vector2d& place) const {
    return (place / cell_size_).array().floor().cast<int>();
  }

  void note(const Eigen::Vector2i& index, std::uint8_t state) {
    if (state == occupancy::unknown)
      return;
    seen_.extend(index);
    const int x = index.x() & (tile_side - 1), y = index.y() & (tile_side - 1);
    std::int8_t& odds = tiles_[{index.x() - x, index.y() - y}][x * tile_side + y];
    odds = static_cast<std::int8_t>(
        std::clamp(odds + (state == occupancy::free ? odds_of_free : odds_of_occupied), -most_odds,
                   most_odds));
  }

  double cell_size_ = 0;
  Eigen::Isometry3d origin_to_map_ = Eigen::Isometry3d::Identity();
  std::map<std::pair<int, int>, tile> tiles_; ///< by the x and y of their first cell
  Eigen::AlignedBox2i seen_;
};

} // namespace viennacl_ext::geometry

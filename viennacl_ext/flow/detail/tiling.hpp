#pragma once
/// \file
/// Cutting frames into overlapping tiles, for a budget that cannot hold them whole.

#include <viennacl_ext/flow/detail/coverage.hpp>

#include <optional>

namespace viennacl_ext::flow::detail {

/// The flow of `core` is found on `crop`, which holds all that it can move to.
struct tile {
  rectangle crop, core;
};

/// Tiles along one axis. Their crops are of one length, so that they can use the same memory, and
/// start at multiples of crop_step.
struct axis_tiling {
  int length; ///< of the area
  int halo;
  int step; ///< from one crop to the next

  /// With the shortest step worth taking: any less, and most of the work would be on halos.
  axis_tiling(int area, int reach)
      : length(area), halo(viennacl_ext::detail::round_up(reach + least_context, crop_step)),
        step(halo) {}

  int crop() const { return std::min(length, step + 2 * halo + length % crop_step); }
  int count() const { return 1 + viennacl_ext::detail::divide_up(length - crop(), step); }
  int crop_start(int i) const { return std::min(i * step, length - crop()); }
  int core_start(int i) const { return i == 0 ? 0 : i == count() ? length : halo + i * step; }

  /// The next that has fewer tiles; nothing after a single one.
  std::optional<axis_tiling> coarser() const {
    if (count() == 1)
      return std::nullopt;
    axis_tiling next = *this;
    while (next.count() == count())
      next.step += crop_step;
    return next;
  }
};

struct tiling {
  axis_tiling across, down;

  static tiling finest(extent area, extent reach) {
    return {{area.width, reach.width}, {area.height, reach.height}};
  }

  static tiling whole(extent area) { return finest(area, area); }

  extent crop() const { return {across.crop(), down.crop()}; }
  int count() const { return across.count() * down.count(); }
  std::size_t work() const { return crop().pixels() * count(); }

  /// Of an area whose corner is (x, y).
  std::vector<tile> tiles(int x, int y) const {
    std::vector<tile> all;
    for (int j = 0; j < down.count(); ++j)
      for (int i = 0; i < across.count(); ++i) {
        const int left = across.core_start(i), top = down.core_start(j);
        all.push_back(
            {{x + across.crop_start(i), y + down.crop_start(j), crop()},
             {x + left, y + top, {across.core_start(i + 1) - left, down.core_start(j + 1) - top}}});
      }
    return all;
  }
};

/// The tiling with the least work among those that `fits` admits; the finest must.
template <typename Fits>
tiling cheapest_tiling(const tiling& finest, const Fits& fits) {
  tiling best = finest;
  for (auto across = std::optional(finest.across); across; across = across->coarser())
    for (auto down = std::optional(finest.down); down; down = down->coarser())
      if (const tiling trial{*across, *down}; trial.work() < best.work() && fits(trial))
        best = trial;
  return best;
}

} // namespace viennacl_ext::flow::detail

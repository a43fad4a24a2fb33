#pragma once

#include <viennacl_ext/core/arithmetic.hpp>
#include <viennacl_ext/core/host_image.hpp>
#include <viennacl_ext/core/variant.hpp>

namespace viennacl_ext::flow {

inline constexpr int max_frame_side = 16384;

enum class preset {
  fast,   ///< matches at half size
  medium, ///< matches at full size
  slow    ///< matches harder, then refines every pixel
};

struct params {
  flow::preset preset = flow::preset::medium;
  /// The side of the square of pixels that gets one vector: 1, 2 or 4.
  int grid = 1;
  /// Also give the flow from the second frame to the first.
  bool backward = false;
  /// Also give each vector's cost.
  bool cost = false;
  /// Also mark what the second frame does not show.
  bool occlusion = false;
  /// In a sequence, try the motion of the last pair too.
  bool temporal_hints = true;
  /// The largest motion to search for along each axis, in pixels. Larger ones are found where they
  /// grow smoothly from smaller ones, or are hinted. 0x0 chooses by the size of the frames.
  extent reach{};
  kernel_variant variant = kernel_variant::automatic;
};

/// The size of the outputs, or of hints, for frames of `size`.
inline extent grid_extent(extent size, int grid) {
  viennacl_ext::detail::require_between("the grid", grid, 1, max_frame_side);
  return {viennacl_ext::detail::divide_up(size.width, grid),
          viennacl_ext::detail::divide_up(size.height, grid)};
}

inline const char* to_string(preset level) {
  return level == preset::fast ? "fast" : level == preset::medium ? "medium" : "slow";
}

namespace detail {

using viennacl_ext::detail::concat;
using viennacl_ext::detail::log2_of;
using viennacl_ext::detail::require_between;
using viennacl_ext::detail::require_same_size;

inline void check_output_grid(int grid) {
  if (grid != 1 && grid != 2 && grid != 4)
    throw argument_error(concat("the output grid must be 1, 2 or 4, not ", grid));
}

inline void check_hint_grid(int grid, int output_grid) {
  if (grid != 1 && grid != 2 && grid != 4 && grid != 8)
    throw argument_error(concat("the hints' grid must be 1, 2, 4 or 8, not ", grid));
  if (grid < output_grid)
    throw argument_error(
        concat("the hints' grid is ", grid, ", which is finer than the output's ", output_grid));
}

/// The finest grid on which an image of `size` has these `cells`.
inline int grid_between(extent cells, const char* name, extent size) {
  for (const int grid : {1, 2, 4, 8})
    if (grid_extent(size, grid) == cells)
      return grid;
  throw argument_error(concat("the flow is ", cells, " but ", name, " is ", size,
                              "; it must have that size, or be a grid of 2, 4 or 8 over it"));
}

inline void check_frame_size(extent size) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > max_frame_side)
    throw argument_error(
        concat("the frames are ", size, "; each side must be from 1 to ", max_frame_side));
}

inline const params& checked(const params& prm) {
  require_between("the preset", static_cast<int>(prm.preset), 0, static_cast<int>(preset::slow));
  check_output_grid(prm.grid);
  require_between("the reach in x", prm.reach.width, 0, max_frame_side);
  require_between("the reach in y", prm.reach.height, 0, max_frame_side);
  return prm;
}

} // namespace detail
} // namespace viennacl_ext::flow

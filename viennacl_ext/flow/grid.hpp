#pragma once
/// \file
/// The sizes of frames, and of the grids of vectors over them.

#include <viennacl_ext/core/detail/arithmetic.hpp>
#include <viennacl_ext/core/host_image.hpp>

namespace viennacl_ext::flow {

inline constexpr int max_frame_side = 16384;

/// The size of the outputs, or of hints, for frames of `size`.
inline extent grid_extent(extent size, int grid) {
  viennacl_ext::detail::require_between("the grid", grid, 1, max_frame_side);
  return {viennacl_ext::detail::divide_up(size.width, grid),
          viennacl_ext::detail::divide_up(size.height, grid)};
}

namespace detail {

using viennacl_ext::detail::log2_of;
using viennacl_ext::detail::require_between;
using viennacl_ext::detail::require_same_size;
using viennacl_ext::detail::validated;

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
  viennacl_ext::detail::require_sides_up_to("the frames are", size, max_frame_side);
}

} // namespace detail
} // namespace viennacl_ext::flow

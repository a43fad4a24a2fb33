#pragma once
/// \file
/// The host's side of pixel descriptors and of winner-takes-all, which all matchers share.

#include <viennacl_ext/stereo/detail/planes.hpp>

#include <algorithm>
#include <vector>

namespace viennacl_ext::stereo::detail {

inline program describing_program(const mapping& map) {
  return {map.ctx(),
          "stereo_describe",
          {
              viennacl_ext::detail::span_source,
              conventions_source,
#include <viennacl_ext/stereo/kernels/describe.cl>
          },
          map.span_options()};
}

/// As in kernels/winner_takes_all.cl.
struct wta_params {
  cl_int disparities;
  cl_int uniqueness;
  cl_int subpixel;
  cl_int flattening;
};

inline wta_params wta_params_of(const matching_params& prm, int flattening) {
  return {prm.disparities, prm.uniqueness, cl_int{prm.subpixel}, flattening};
}

/// The range of the CPU's kernels: whole vectors of the widest kind.
inline int cpu_range(int disparities) {
  return round_up(disparities, 64);
}

/// The scratch memory of a CPU worker's other_row.
inline std::size_t other_row_bytes(int width, int range) {
  constexpr int widest_gap = 32; // of kernels/winners_cpu.cl
  return round_up<std::size_t>(2 * sizeof(cl_ushort) * (width + range + widest_gap), 128);
}

/// The tile of kernels/winners_gpu.cl, whose sums fill at most 16 KiB.
struct winner_tile {
  static constexpr int items = 128;
  int pixels = 64;

  explicit winner_tile(int range) {
    while (pixels * range > 8192)
      pixels /= 2;
  }
};

/// A program whose `sources` pick winners among `range` sums a pixel.
inline program matching_program(const mapping& map, std::string_view name, int range,
                                std::vector<std::string_view> sources, build_options options) {
  static constexpr std::string_view shared =
#include <viennacl_ext/stereo/kernels/winner_takes_all.cl>
      ;
  static constexpr std::string_view on_cpu =
#include <viennacl_ext/stereo/kernels/winners_cpu.cl>
      ;
  static constexpr std::string_view on_gpu =
#include <viennacl_ext/stereo/kernels/winners_gpu.cl>
      ;
  options.define("RANGE", range);
  if (map.for_cpu()) {
    sources.insert(sources.begin(),
                   {viennacl_ext::detail::wide_source, conventions_source, shared, on_cpu});
  } else {
    sources.insert(sources.begin(),
                   {viennacl_ext::detail::pairs_source, conventions_source, shared, on_gpu});
    options.define("TILE", winner_tile(range).pixels).define("TILE_ITEMS", winner_tile::items);
  }
  return {map.ctx(), name, sources, options};
}

/// Readies rows of the other view for the GPU's atomic minima.
inline void clear_other_view(const image<std::uint32_t>& view, int first_row, int rows) {
  const std::size_t row_bytes = view.pitch() * sizeof(cl_uint);
  viennacl_ext::detail::fill_memory(view.context(), view.handle(), first_row * row_bytes,
                                    rows * row_bytes, 0xFF);
}

} // namespace viennacl_ext::stereo::detail

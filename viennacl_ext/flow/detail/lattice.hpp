#pragma once
/// \file
/// The host's side of kernels/lattice.cl. Sparse matching works on a lattice of nodes, each in the
/// middle of `stride` x `stride` pixels of one level of the pyramids.

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/flow/params.hpp>
#include <viennacl_ext/imgproc/detail/pyramid_pair.hpp>

namespace viennacl_ext::flow::detail {

using imgproc::detail::pyramid_pair;
using viennacl_ext::detail::buffer;
using viennacl_ext::detail::divide_up;
using viennacl_ext::detail::mapping;
using viennacl_ext::detail::span_source;

inline constexpr std::string_view lattice_source =
#include <viennacl_ext/core/kernels/common.cl>
#include <viennacl_ext/flow/kernels/lattice.cl>
    ;
inline constexpr std::string_view frames_source =
#include <viennacl_ext/flow/kernels/frames.cl>
    ;

struct lattice {
  cl_int columns = 0, rows = 0;
  cl_int stride = 0, level = 0;
  cl_int width = 0, height = 0;
  cl_int pitch = 0;
  cl_int first = 0, second = 0;

  extent size() const { return {columns, rows}; }
  extent both_ways() const { return {columns, 2 * rows}; }
  std::size_t nodes() const { return both_ways().pixels(); }
};

struct alignas(16) node {
  flow_vector match, flow;
  std::array<cl_float, 4> slope;
  cl_float trust, guide, scatter, extrapolation;
};

/// The pyramids of a pair, and which of them is the first frame's.
struct frame_pair {
  const pyramid_pair& pyramids;
  int first_slot;

  lattice lattice_at(int level, int stride = 1) const {
    const auto [width, height] = pyramids.size_of(level);
    return {divide_up(width, stride),
            divide_up(height, stride),
            stride,
            level,
            width,
            height,
            pyramids.pixels().width(),
            pyramids.origin(first_slot, level),
            pyramids.origin(1 - first_slot, level)};
  }
  cl_mem pixels() const { return pyramids.pixels().handle(); }
  const buffer& tones() const { return pyramids.tones(); }
  cl_mem coverage() const { return pyramids.coverage().handle(); }

  /// Whether the frame that a direction starts from has a mask.
  bool is_masked(int direction) const { return pyramids.is_masked(first_slot ^ direction); }
};

/// A lattice and what it holds for both directions.
struct node_set {
  lattice shape;
  buffer nodes, reverse_matches;

  void reshape(const context& ctx, const lattice& wanted) {
    shape = wanted;
    nodes.reserve(ctx, shape.nodes() * sizeof(node));
    reverse_matches.reserve(ctx, shape.nodes() * sizeof(cl_uint));
  }
};

} // namespace viennacl_ext::flow::detail

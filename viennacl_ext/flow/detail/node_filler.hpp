#pragma once

#include <viennacl_ext/flow/detail/lattice.hpp>
#include <viennacl_ext/flow/detail/presets.hpp>

namespace viennacl_ext::flow::detail {

/// Gives each node its trust, flow and slope, from the matches of both directions.
class node_filler {
public:
  /// Of each node, in either of two buffers.
  static constexpr std::size_t moment_bytes = sizeof(cl_float16);

  explicit node_filler(const mapping& map)
      : map_(map), program_(map.group_program("flow_fill", most_items,
                                              {
                                                  span_source,
                                                  lattice_source,
#include <viennacl_ext/flow/kernels/fill.cl>
                                                  ,
#include <viennacl_ext/flow/kernels/spread.cl>
                                              },
                                              map.span_options().define("HELD", held_nodes))) {
  }

  /// Sets each match's trust by the match that leads back, and by the support of its neighbours.
  void check_forward_backward(const fill_params& prm, const node_set& own) {
    const lattice& shape = own.shape;
    for (buffer* moments : {&by_rows_, &by_columns_})
      moments->reserve(map_.ctx(), shape.nodes() * moment_bytes);
    const buffer& checked = by_columns_; // free until the first spreading
    check_(map_.pixels(shape.both_ways()), shape, prm, own.nodes, checked);
    seed_(map_.pixels(shape.both_ways()), shape, prm, checked, own.nodes, by_rows_);
  }

  /// Gives each node an edge-aware affine fit to the matches that were checked last.
  void fit_affine_flow(const stage& work, const fill_params& prm, const node_set& own) const {
    const lattice& shape = own.shape;
    for (int fit = 1; fit <= work.fits; ++fit)
      for (int round = 1; round <= work.rounds; ++round) {
        spread(shape, prm, {shape.columns, shape.rows}, by_rows_, by_columns_, buffer(), false);
        spread(shape, prm, {shape.rows, shape.columns}, by_columns_, by_rows_,
               round == work.rounds ? own.nodes : buffer(), fit == work.fits);
      }
  }

private:
  static constexpr int most_items = 128;
  /// What an item's registers can hold, and what it is given if there are items enough.
  static constexpr int held_nodes = 4, wanted_nodes = 2;

  /// Along the rows of `lines`.
  void spread(const lattice& shape, const fill_params& prm, extent lines, const buffer& in,
              const buffer& out, const buffer& nodes, bool last) const {
    const int items = spread_.group_items();
    const int line_items = std::min(
        items, viennacl_ext::detail::next_power_of_two(divide_up(lines.width, wanted_nodes)));
    (lines.width <= line_items * held_nodes ? spread_held_ : spread_)(
        launch_shape::groups({1, divide_up(lines.height, items / line_items), 2}), shape, prm,
        lines.height, lines.width, line_items, in, out, nodes, cl_int{last});
  }

  mapping map_;
  program program_;
  kernel check_ = program_["check_both_ways"];
  kernel seed_ = program_["seed_moments"];
  kernel spread_ = program_["spread_moments"];
  kernel spread_held_ = map_.for_cpu() ? spread_ : program_["spread_held_moments"];
  buffer by_rows_, by_columns_;
};

} // namespace viennacl_ext::flow::detail

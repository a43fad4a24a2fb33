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
      : map_(map), program_(map.ctx(), "flow_fill",
                            {
                                span_source,
                                lattice_source,
#include <viennacl_ext/flow/kernels/fill.cl>
                            },
                            map.span_options().define("ITEMS", items())) {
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
        spread_(lines(shape.rows), shape, prm, shape.rows, shape.columns, by_rows_, by_columns_,
                buffer(), cl_int{0});
        spread_(lines(shape.columns), shape, prm, shape.columns, shape.rows, by_columns_, by_rows_,
                round == work.rounds ? own.nodes : buffer(), cl_int{fit == work.fits});
      }
  }

private:
  int items() const {
    return map_.for_cpu() ? 1 : 64;
  }
  launch_shape lines(int count) const {
    return {{items(), count, 2}, items()};
  }

  mapping map_;
  program program_;
  kernel check_ = program_["check_both_ways"];
  kernel seed_ = program_["seed_moments"];
  kernel spread_ = program_["spread_moments"];
  buffer by_rows_, by_columns_;
};

} // namespace viennacl_ext::flow::detail

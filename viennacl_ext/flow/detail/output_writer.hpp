#pragma once

#include <viennacl_ext/flow/detail/coverage.hpp>
#include <viennacl_ext/flow/detail/field.hpp>
#include <viennacl_ext/flow/result.hpp>

namespace viennacl_ext::flow::detail {

/// Views of the outputs of one direction. Those that nobody asked for are empty.
struct outputs {
  image<flow_vector> vectors;
  image<std::uint8_t> costs, occlusion;

  outputs part(rectangle cells) const {
    const auto part_of = [&](const auto& whole) {
      return whole.empty() ? std::decay_t<decltype(whole)>()
                           : whole.region(cells.x, cells.y, cells.size);
    };
    return {part_of(vectors), part_of(costs), part_of(occlusion)};
  }
};

/// Writes a field out on the caller's grid, with its costs and occlusions.
class output_writer {
public:
  explicit output_writer(const mapping& map)
      : map_(map), program_(map.ctx(), "flow_outputs",
                            {
                                span_source,
                                lattice_source,
#include <viennacl_ext/flow/kernels/outputs.cl>
                            },
                            map.span_options()
                                .define("COST_PER_OCTAVE", cost_per_octave)
                                .define("COST_UNIT", concat(cost_unit, 'f'))) {
  }

  /// Writes the cells that `parts` of the frames touch. The field covers `crop`.
  void operator()(const matching& found, const field& flows, const cost_params& prm, int grid,
                  rectangle crop, const std::vector<rectangle>& parts, const outputs& whole) const {
    const outputs out = whole.part(cells_under(crop, grid));
    for (const rectangle& pixels : parts) {
      const rectangle cells =
          cells_under({pixels.x - crop.x, pixels.y - crop.y, pixels.size}, grid);
      write_outputs_(map_.pixels(cells.size), found.finest.shape, found.finest.nodes,
                     found.direction, flows.shape, flows.flows, grid, cells, prm, out.vectors,
                     out.costs, out.occlusion);
    }
  }

  /// Marks all cells as having no flow.
  void blank(const outputs& whole) const {
    blank_(map_.pixels(whole.vectors.size()), whole.vectors.width(), whole.vectors.height(),
           whole.vectors, whole.costs, whole.occlusion);
  }

private:
  mapping map_;
  program program_;
  kernel write_outputs_ = program_["write_outputs"];
  kernel blank_ = program_["blank"];
};

} // namespace viennacl_ext::flow::detail

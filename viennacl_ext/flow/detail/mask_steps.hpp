#pragma once

#include <viennacl_ext/flow/detail/output_writer.hpp>

namespace viennacl_ext::flow::detail {

/// The steps that only frames with a mask need; their program is built for the first of those.
class mask_steps {
public:
  explicit mask_steps(mapping map) : map_(std::move(map)) {}

  void distrust_matches(const frame_pair& frames, const node_set& own) {
    if (frames.is_masked(0) || frames.is_masked(1))
      built().distrust(map_.pixels(own.shape.both_ways()), own.shape, frames.coverage(),
                       cl_int2{{frames.is_masked(0), frames.is_masked(1)}}, own.nodes);
  }

  /// `out` covers what the pyramids do.
  void blank_outputs(const matching& found, int grid, const outputs& out) {
    if (found.frames.is_masked(found.direction))
      built().blank(map_.pixels(out.vectors.size()), found.frames.lattice_at(0),
                    found.frames.coverage(), found.direction, grid, out.vectors.size(), out.vectors,
                    out.costs, out.occlusion);
  }

private:
  struct kernels {
    kernel distrust, blank;
  };

  const kernels& built() {
    if (kernels_)
      return *kernels_;
    const program masks(map_.ctx(), "flow_masks",
                        {
                            span_source,
                            lattice_source,
#include <viennacl_ext/flow/kernels/masks.cl>
                        },
                        map_.span_options());
    return kernels_.emplace(kernels{masks["distrust_masked"], masks["blank_masked"]});
  }

  mapping map_;
  std::optional<kernels> kernels_;
};

} // namespace viennacl_ext::flow::detail

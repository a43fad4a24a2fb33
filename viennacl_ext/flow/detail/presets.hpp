#pragma once
/// \file
/// What each preset does.

#include <viennacl_ext/flow/detail/kernel_params.hpp>
#include <viennacl_ext/flow/params.hpp>

#include <vector>

namespace viennacl_ext::flow::detail {

/// Matching and filling on one lattice.
struct stage {
  int level;
  int stride;
  bool wide;  ///< searches the whole reach
  int passes; ///< of proposing and choosing
  int fits;
  int rounds; ///< of spreading along rows and columns, for each fit
};

/// Variational refinement of the field on one level.
struct refinement {
  int level;
  int warps;
  int reweightings;
  int sweeps;
  int spacing; ///< of the median after each warp
};

struct preset_settings {
  /// From coarse to fine. The first `coarse_stages` move up the pyramid for a longer reach, and
  /// copies of the next fill the gap.
  std::vector<stage> stages;
  int coarse_stages = 2;
  extent reach{256, 128};
  std::vector<refinement> refinements;
  float omega = 1.85F;
  match_params matching;
  fill_params filling;
  blend_params from_nodes{2.4F, 20, 1.5F, 0.12F, 0.88F, 0.7F};
  blend_params from_coarser{1, 20, 10, 0.1F, 0.5F, 0.5F};
  blend_params from_field{3.2F, 15, 6, 0.48F, 0.5F, 0.1F};
  variational_params variational;
  cost_params costs;
};

inline preset_settings slow_settings() {
  preset_settings made;
  made.stages = {
      {3, 2, true, 2, 2, 1}, {2, 2, true, 2, 2, 1}, {1, 2, false, 2, 2, 2}, {0, 4, false, 2, 3, 2}};
  made.refinements = {{1, 2, 3, 4, 2}, {0, 2, 2, 5, 2}};
  return made;
}

/// With no refinement to come, the nodes themselves must be smooth.
inline preset_settings medium_settings() {
  preset_settings made;
  made.stages = {
      {3, 2, true, 1, 1, 1}, {2, 4, true, 1, 2, 1}, {1, 4, false, 1, 2, 1}, {0, 4, false, 1, 2, 2}};
  made.reach = {192, 96};
  match_params& match = made.matching;
  match.step_weight = 6;
  match.outside_cost = 163;
  match.jump = 256;
  match.texture_ratio = 0.03F;
  match.texture_floor = 0.012F;
  match.step_ridge = 0.07F;
  match.longest_step = 0.44F;
  fill_params& fill = made.filling;
  fill.tolerance = 1.36F;
  fill.tolerance_share = 0.009F;
  fill.border = 1.14F;
  fill.agreement = 4.8F;
  fill.edge_decay = 0.1F;
  fill.most_decay = 7.7F;
  fill.ridge = 0.084F;
  fill.far_ridge = 1.6e-4F;
  fill.steepest = 0.375F;
  fill.residual_scale = 0.625F;
  fill.keep_beyond = 0.96F;
  fill.least_trust = 0.072F;
  made.from_nodes = {3.8F, 32, 13.6F, 0.26F, 0.31F, 1.8F};
  made.costs.gap = 0.3F;
  made.costs.least_gap = 0.5F;
  made.costs.roughness = 0.15F;
  return made;
}

inline preset_settings fast_settings() {
  preset_settings made = medium_settings();
  made.stages = {{3, 2, true, 1, 1, 1}, {2, 4, false, 1, 1, 1}, {1, 4, false, 1, 2, 1}};
  made.coarse_stages = 1;
  made.matching.step_weight = 4;
  made.matching.least_jump = 0.4F;
  made.matching.jump_contrast = 12.8F;
  fill_params& fill = made.filling;
  fill.border = 1.8F;
  fill.agreement = 3;
  fill.decay = 0.04F;
  fill.ridge = 0.053F;
  fill.residual_scale = 0.38F;
  fill.keep_beyond = 1.16F;
  made.from_nodes.radius = 1.1F;
  return made;
}

inline preset_settings settings_for(preset level) {
  return level == preset::fast     ? fast_settings()
         : level == preset::medium ? medium_settings()
                                   : slow_settings();
}

/// The stages and the reach for one size of frame.
struct plan {
  std::vector<stage> stages;
  extent reach;
};

inline plan plan_for(const preset_settings& wanted, extent frame, extent reach) {
  int raised = 0;
  if (reach == extent{}) {
    const int longest_side_at_base = 1600;
    while (std::max(frame.width, frame.height) > longest_side_at_base << raised)
      ++raised;
    reach = {wanted.reach.width << raised, wanted.reach.height << raised};
  } else {
    // The search's work goes by the area of the reach.
    const auto side = [](int length) { return std::max(length, 64); };
    while (extent{side(reach.width), side(reach.height)}.pixels() > (2 * wanted.reach.pixels())
                                                                        << (2 * raised) ||
           std::max(reach.width, reach.height) > 2048 << raised)
      ++raised;
  }

  plan made{{wanted.stages.begin(), wanted.stages.begin() + wanted.coarse_stages}, reach};
  for (stage& coarse : made.stages)
    coarse.level += raised;
  for (int gap = raised; gap > 0; --gap) {
    made.stages.push_back(wanted.stages[wanted.coarse_stages]);
    made.stages.back().level += gap;
  }
  made.stages.insert(made.stages.end(), wanted.stages.begin() + wanted.coarse_stages,
                     wanted.stages.end());
  return made;
}

} // namespace viennacl_ext::flow::detail

#pragma once
/// \file
/// What each preset does.

#include <viennacl_ext/flow/detail/kernel_params.hpp>
#include <viennacl_ext/flow/params.hpp>

#include <vector>

namespace viennacl_ext::flow::detail {

/// Matching and filling on one lattice of nodes.
struct stage {
  int level;  ///< of the pyramid; 0 is full size
  int stride; ///< between nodes, in pixels of that level
  bool wide;  ///< searches the whole reach
  int passes; ///< of proposing candidates and choosing among them
  int fits;   ///< of an affine flow at each node, reweighted in between
  int rounds; ///< of spreading along rows and columns, for each fit
};

/// Variational refinement of the field on one level.
struct refinement {
  int level;
  int warps;        ///< linearisations
  int reweightings; ///< of the robust penalties, for each warp
  int sweeps;       ///< of SOR, for each reweighting
  int spacing;      ///< in pixels, of the taps of the median after each warp
  float stiffness;  ///< times the smoothness
};

struct preset_settings {
  /// From coarse to fine. The first `coarse_stages` move up the pyramid for a longer reach, and
  /// copies of the next fill the gap.
  std::vector<stage> stages;
  int coarse_stages = 2;
  extent reach{/*width=*/256, /*height=*/128}; ///< in full-size pixels
  std::vector<refinement> refinements;
  float omega = 1.85F; ///< SOR's relaxation factor
  match_params matching;
  fill_params filling;
  background_params background;
  blend_params from_nodes;   ///< makes the dense field
  blend_params from_coarser; ///< takes it to the next level of refinement
  blend_params from_field;   ///< filters it after each warp
  variational_params variational;
  cost_params costs;
};

inline preset_settings slow_settings() {
  preset_settings made;
  made.stages = {
      {/*level=*/3, /*stride=*/2, /*wide=*/true, /*passes=*/2, /*fits=*/2, /*rounds=*/1},
      {/*level=*/2, /*stride=*/2, /*wide=*/true, /*passes=*/2, /*fits=*/2, /*rounds=*/1},
      {/*level=*/1, /*stride=*/2, /*wide=*/false, /*passes=*/2, /*fits=*/2, /*rounds=*/2},
      {/*level=*/0, /*stride=*/4, /*wide=*/false, /*passes=*/2, /*fits=*/3, /*rounds=*/2}};
  // Sweeps at half size are cheap, and carry the flow far along stripes and over plain faces.
  made.refinements = {
      {/*level=*/1, /*warps=*/2, /*reweightings=*/3, /*sweeps=*/10, /*spacing=*/2,
       /*stiffness=*/0.6F},
      {/*level=*/0, /*warps=*/2, /*reweightings=*/2, /*sweeps=*/5, /*spacing=*/1, /*stiffness=*/1}};
  blend_params& upsample = made.from_coarser;
  upsample.spread = 1;
  upsample.contrast = 20;
  upsample.mismatch = 10;
  upsample.least_match = 0.1F;
  upsample.doubted_weight = 0.5F;
  upsample.radius = 0.5F;
  blend_params& median = made.from_field;
  median.spread = 3.2F;
  median.contrast = 15;
  median.mismatch = 6;
  median.least_match = 0.48F;
  median.doubted_weight = 0.5F;
  median.radius = 0.1F;
  return made;
}

/// With no refinement to come, the nodes themselves must be smooth.
inline preset_settings medium_settings() {
  preset_settings made;
  made.stages = {
      {/*level=*/3, /*stride=*/2, /*wide=*/true, /*passes=*/1, /*fits=*/1, /*rounds=*/1},
      {/*level=*/2, /*stride=*/4, /*wide=*/true, /*passes=*/1, /*fits=*/2, /*rounds=*/1},
      {/*level=*/1, /*stride=*/4, /*wide=*/false, /*passes=*/1, /*fits=*/2, /*rounds=*/1},
      {/*level=*/0, /*stride=*/4, /*wide=*/false, /*passes=*/1, /*fits=*/2, /*rounds=*/2}};
  made.reach = {/*width=*/192, /*height=*/96};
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
  blend_params& blend = made.from_nodes;
  blend.spread = 3.8F;
  blend.contrast = 32;
  blend.mismatch = 13.6F;
  blend.least_match = 0.26F;
  blend.doubted_weight = 0.31F;
  blend.radius = 1.8F;
  made.costs.gap = 0.3F;
  made.costs.least_gap = 0.5F;
  made.costs.roughness = 0.15F;
  return made;
}

inline preset_settings fast_settings() {
  preset_settings made = medium_settings();
  made.stages = {
      {/*level=*/3, /*stride=*/2, /*wide=*/true, /*passes=*/1, /*fits=*/1, /*rounds=*/1},
      {/*level=*/2, /*stride=*/4, /*wide=*/false, /*passes=*/1, /*fits=*/1, /*rounds=*/1},
      {/*level=*/1, /*stride=*/4, /*wide=*/false, /*passes=*/1, /*fits=*/2, /*rounds=*/1}};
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
  // In pixels. The coarse stages move up a level for each doubling beyond these.
  constexpr int longest_side_at_base = 1600, longest_reach_at_base = 2048;
  int raised = 0;
  if (reach == extent{}) {
    while (std::max(frame.width, frame.height) > longest_side_at_base << raised)
      ++raised;
    reach = {wanted.reach.width << raised, wanted.reach.height << raised};
  } else {
    // The search's work goes by the area of the reach.
    static constexpr int least_side = 64;
    const auto side = [](int length) { return std::max(length, least_side); };
    while (extent{side(reach.width), side(reach.height)}.pixels() > (2 * wanted.reach.pixels())
                                                                        << (2 * raised) ||
           std::max(reach.width, reach.height) > longest_reach_at_base << raised)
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

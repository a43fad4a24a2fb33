#pragma once
/// \file
/// What each preset does.

#include <viennacl_ext/flow/detail/rules.hpp>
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

struct recipe {
  /// From coarse to fine. The first `coarse_stages` move up the pyramid for a longer reach, and
  /// copies of the next fill the gap.
  std::vector<stage> stages;
  int coarse_stages = 2;
  extent reach{256, 128};
  std::vector<refinement> refinements;
  float omega = 1.85F;
  match_rules matching;
  fill_rules filling;
  blend_rules from_nodes, from_coarser{1, 20, 10, 0.1F, 0.5F, 0.5F}, from_field{2, 20, 10, 0.3F, 0.5F, 0.1F};
  variational_rules variational;
  cost_rules costs;
};

inline recipe recipe_for(preset level) {
  recipe made;
  switch (level) {
  case preset::fast:
    made.stages = {{3, 2, true, 1, 1, 1}, {2, 4, false, 1, 1, 1}, {1, 4, false, 1, 2, 1}};
    made.coarse_stages = 1;
    made.reach = {192, 96};
    break;
  case preset::medium:
    made.stages = {{3, 2, true, 1, 1, 1}, {2, 4, true, 1, 2, 1}, {1, 4, false, 1, 2, 1}, {0, 4, false, 1, 2, 1}};
    made.reach = {192, 96};
    break;
  case preset::slow:
    made.stages = {{3, 2, true, 2, 2, 1}, {2, 2, true, 2, 2, 1}, {1, 2, false, 2, 2, 2}, {0, 4, false, 2, 3, 2}};
    made.refinements = {{1, 1, 3, 5, 1}, {0, 2, 3, 5, 2}};
    break;
  }
  return made;
}

/// The stages and the reach for one size of frame.
struct plan {
  std::vector<stage> stages;
  extent reach;
};

inline plan plan_for(const recipe& wanted, extent frame, extent reach) {
  int raised = 0;
  if (reach == extent{}) {
    const int longest_side_at_base = 1600;
    while (std::max(frame.width, frame.height) > longest_side_at_base << raised)
      ++raised;
    reach = {wanted.reach.width << raised, wanted.reach.height << raised};
  } else {
    // The search's work goes by the area of the reach.
    const auto side = [](int length) { return std::max(length, 64); };
    while (extent{side(reach.width), side(reach.height)}.pixels() > 2 * wanted.reach.pixels() << 2 * raised ||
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

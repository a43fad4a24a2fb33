#pragma once
/// \file
/// One pass of semi-global matching, as both mappings understand it. The structs of OpenCL types
/// mirror those of kernels/sgm_rules.cl.

#include <viennacl_ext/stereo/detail/crossings.hpp>
#include <viennacl_ext/stereo/detail/winners.hpp>

#include <optional>

namespace viennacl_ext::stereo::detail {

inline constexpr std::string_view sgm_rules_source =
#include <viennacl_ext/stereo/kernels/sgm_rules.cl>
    ;

struct cost_rules {
  cl_int min_disparity;
  cl_int disparities;
  cl_int gradient_limit;
  cl_int neutral;
};

struct path_rules {
  cl_int p1_along_rows;
  cl_int p1_across_rows;
  cl_int p1_nearer_below;
  cl_int p2;
  cl_int p2_at_edges;
};

enum class cost_use {
  fresh,     ///< from the features
  feed_back, ///< from the features; then kept, with this pass's opinion added
  fed_back   ///< as the pass before kept them
};

struct path_pass {
  const margined_plane& reference;
  const margined_plane& other;
  const image<std::uint16_t>& guide;
  const image<std::uint32_t>& verdicts;
  const image<std::uint32_t>& other_view; ///< may be empty
  int families;
  cost_use costs;
  strip part;
  path_borders borders;
  /// If set, only the paths that cross the strip in this direction are followed, to hand them on.
  std::optional<direction> relay;
};

inline cost_rules cost_rules_of(const sgm_params& prm) {
  return {prm.min_disparity, prm.disparities, prm.gradient_limit, prm.neutral_cost};
}

inline path_rules path_rules_of(const sgm_params& prm) {
  return {prm.p1, prm.p1 / 2, prm.p1 / (prm.ground_prior ? 4 : 2), prm.p2,
          prm.adaptive_p2 ? std::max(prm.p2 / 4, prm.p1) : prm.p2};
}

/// A path that has settled on a disparity charges both its neighbours P1, which would pull the
/// sub-pixel fit towards whole numbers. Nearly all paths have, so nearly all of it is taken off.
inline judging judging_of(const sgm_params& prm, const path_pass& pass) {
  const path_rules rules = path_rules_of(prm);
  const int charged = 2 * rules.p1_along_rows +
                      (pass.families - 1) * (rules.p1_across_rows + rules.p1_nearer_below);
  return judging_of(prm, charged * 15 / 16);
}

} // namespace viennacl_ext::stereo::detail

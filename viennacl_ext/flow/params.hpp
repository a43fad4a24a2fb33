#pragma once

#include <viennacl_ext/core/parameter.hpp>
#include <viennacl_ext/core/variant.hpp>
#include <viennacl_ext/flow/grid.hpp>

namespace viennacl_ext::flow {

using viennacl_ext::operator<<;

enum class preset {
  fast,   ///< matches at half size
  medium, ///< matches at full size
  slow    ///< matches harder, then refines every pixel
};

struct params {
  flow::preset preset = flow::preset::medium;
  /// The side of the square of pixels that gets one vector: 1, 2 or 4.
  int grid = 1;
  /// Also give the flow from the second frame to the first.
  bool backward = false;
  /// Also give each vector's cost.
  bool cost = false;
  /// Also mark what the second frame does not show.
  bool occlusion = false;
  /// In a sequence, try the motion of the last pair too.
  bool temporal_hints = true;
  /// The largest motion to search for along each axis, in pixels. Larger ones are found where they
  /// grow smoothly from smaller ones, or are hinted. 0x0 chooses by the size of the frames.
  extent reach{};
  kernel_variant variant = kernel_variant::automatic;
  /// The most bytes to hold on the device, outputs included; 0 is half of its memory. Frames that
  /// need more are worked on in overlapping tiles.
  std::uint64_t memory_budget = 0;
};

inline constexpr std::tuple estimator_parameters{
    parameter("preset", &params::preset, "Speed or accuracy"),
    parameter("grid", &params::grid, "The side of the square of pixels that gets one vector"),
    parameter("backward", &params::backward,
              "Also give the flow from the second frame to the first"),
    parameter("cost", &params::cost, "Also give each vector's cost"),
    parameter("occlusion", &params::occlusion, "Also mark what the second frame does not show"),
    parameter("temporal_hints", &params::temporal_hints, "Try each pair's motion in the next"),
    parameter("reach", &params::reach,
              "The largest motion to search for; by the frames' size if not given"),
    parameter("variant", &params::variant, "Which kernels run"),
    parameter("memory_budget", &params::memory_budget,
              "Most bytes on each device; larger frames go in tiles"),
};

inline const char* to_string(preset level) {
  return viennacl_ext::detail::name_of(level, {"fast", "medium", "slow"});
}

/// Throws argument_error, naming the first parameter that cannot be honoured.
inline void validate(const params& prm) {
  using namespace detail;
  require_between("the preset", static_cast<int>(prm.preset), 0, static_cast<int>(preset::slow));
  check_output_grid(prm.grid);
  require_between("the reach in x", prm.reach.width, 0, max_frame_side);
  require_between("the reach in y", prm.reach.height, 0, max_frame_side);
  validate(prm.variant);
}

} // namespace viennacl_ext::flow

#pragma once

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/core/image.hpp>

#include <cmath>
#include <cstdint>

namespace viennacl_ext::flow {

/// The outputs of an estimator, each of grid_extent(). They are sized on first use and then reused;
/// one that is a view is written in place. Those that the params do not ask for are left alone.
struct result {
  /// From the first frame to the second, in full-size pixels. NaN only outside the regions
  /// and under the first frame's mask.
  image<flow_vector> forward;
  image<flow_vector> backward;
  /// Higher is worse; see expected_error().
  image<std::uint8_t> cost;
  image<std::uint8_t> backward_cost;
  /// 255 where a point of the first frame is hidden in the second or has left it, else 0.
  image<std::uint8_t> occlusion;
};

namespace detail {
inline constexpr int cost_per_octave = 20;
inline constexpr double cost_unit = 1.0 / 16;
} // namespace detail

/// The error, in pixels, that a cost stands for.
inline double expected_error(std::uint8_t cost) {
  return detail::cost_unit * (std::exp2(static_cast<double>(cost) / detail::cost_per_octave) - 1);
}

} // namespace viennacl_ext::flow

#pragma once

#include <viennacl_ext/core/image.hpp>

#include <cstdint>

namespace viennacl_ext::stereo {

/// What a matcher finds. Each image is sized on first use and then reused; a device image may also
/// be a view of the caller's own memory.
template <template <typename> class Image>
struct basic_result {
  /// x_left - x_right for each pixel of the left image, in pixels; NaN where unknown.
  Image<float> disparity;
  /// The same for each pixel of the right image. It is never filled.
  Image<float> right_disparity;
  /// From 1 to 255 for a matched pixel, higher being likelier right; 0 for all others.
  Image<std::uint8_t> confidence;
  /// 255 where `disparity` was filled in rather than matched, else 0.
  Image<std::uint8_t> filled;
};

using result = basic_result<image>;
using host_result = basic_result<host_image>;

} // namespace viennacl_ext::stereo

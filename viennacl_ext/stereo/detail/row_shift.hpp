#pragma once

#include <viennacl_ext/core/image.hpp>
#include <viennacl_ext/stereo/row_offsets.hpp>

#include <string_view>

namespace viennacl_ext::stereo::detail {

inline constexpr std::string_view row_shift_source =
#include <viennacl_ext/stereo/kernels/row_shift.cl>
    ;

/// row_offsets in integers, for planes that start at row `top` of an image. As in
/// kernels/row_shift.cl.
struct row_shift {
  cl_long centre, x, y, xy, yy;
  cl_long width, height, top;

  bool is_zero() const { return (centre | x | y | xy | yy) == 0; }
};

inline row_shift row_shift_of(const row_offsets& offsets, extent image, int top) {
  constexpr int fraction_bits = 40;
  const auto fixed = [](double pixels) {
    return static_cast<cl_long>(std::llround(std::ldexp(pixels, fraction_bits)));
  };
  const double width = image.width, height = image.height;
  return {fixed(offsets.centre),
          fixed(offsets.x / width),
          fixed(offsets.y / height),
          fixed(offsets.xy / (width * height)),
          fixed(offsets.yy / (height * height)),
          image.width,
          image.height,
          top};
}

/// How many rows away the taps of a shifted pixel may lie.
inline int shift_reach(const row_offsets& offsets) {
  constexpr int cubic_taps = 2;
  return offsets.bound() > 0 ? static_cast<int>(std::ceil(offsets.bound())) + cubic_taps : 0;
}

} // namespace viennacl_ext::stereo::detail

#pragma once

#include <viennacl_ext/core/host_image.hpp>
#include <viennacl_ext/core/printing.hpp>

#include <array>

namespace viennacl_ext::imgproc {

using viennacl_ext::operator<<;

/// Ways to hold a frame in bytes. Names give the order in memory, but for `abgr8`.
enum class pixel_format {
  grey8,
  rgb,
  bgr,
  rgba,
  bgra,
  abgr8, ///< NVIDIA's name for a little-endian word with alpha on top: R, G, B, A in memory
  nv12,  ///< the rows of luma, then half as many (rounded up) of chroma
  yuyv
};

inline const char* to_string(pixel_format format) {
  return viennacl_ext::detail::name_of(
      format, {"grey8", "rgb", "bgr", "rgba", "bgra", "abgr8", "nv12", "yuyv"});
}

namespace detail {

struct format_layout {
  int step = 1; ///< samples from one pixel to the next
  int red = -1; ///< the sample of a pixel that holds it; -1 if the first sample is luma
};

inline format_layout layout_of(pixel_format format) {
  static constexpr std::array<format_layout, 8> layouts{
      {{1, -1}, {3, 0}, {3, 2}, {4, 0}, {4, 2}, {4, 0}, {1, -1}, {2, -1}}};
  const auto index = static_cast<std::size_t>(format);
  viennacl_ext::detail::require_between<std::size_t>("the pixel format", index, 0,
                                                     layouts.size() - 1);
  return layouts[index];
}

} // namespace detail

/// The size of the image of bytes that holds a frame of `size`.
inline extent byte_extent(extent size, pixel_format format) {
  return {size.width * detail::layout_of(format).step,
          size.height + (format == pixel_format::nv12 ? (size.height + 1) / 2 : 0)};
}

} // namespace viennacl_ext::imgproc

#pragma once
/// \file
/// Frames as cameras and decoders deliver them.

#include <viennacl_ext/core/detail/borrowed_image.hpp>

#include <array>

namespace viennacl_ext::imgproc {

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

namespace detail {

struct frame_access;

struct format_layout {
  const char* name;
  int pixel_bytes;
  int red; ///< the byte of a pixel that holds it; -1 if the first byte is luma
};

inline format_layout layout_of(pixel_format format) {
  static constexpr std::array<format_layout, 8> layouts{{{"grey8", 1, -1},
                                                         {"rgb", 3, 0},
                                                         {"bgr", 3, 2},
                                                         {"rgba", 4, 0},
                                                         {"bgra", 4, 2},
                                                         {"abgr8", 4, 0},
                                                         {"nv12", 1, -1},
                                                         {"yuyv", 2, -1}}};
  const auto index = static_cast<std::size_t>(format);
  viennacl_ext::detail::require_between<std::size_t>("the pixel format", index, 0,
                                                     layouts.size() - 1);
  return layouts[index];
}

} // namespace detail

/// The size of the image of bytes that holds a frame of `size`.
inline extent byte_extent(extent size, pixel_format format) {
  return {size.width * detail::layout_of(format).pixel_bytes,
          size.height + (format == pixel_format::nv12 ? (size.height + 1) / 2 : 0)};
}

/// A frame, as an argument. It refers to the pixels and does not keep them alive.
class frame {
public:
  /// A grey_image, or a host_view, host_image, host_buffer or device image of `uint8_t` or
  /// `uint16_t`.
  template <typename Pixels, typename = decltype(viennacl_ext::detail::borrowed_grey(
                                 viennacl_ext::detail::borrow(std::declval<const Pixels&>())))>
  frame(const Pixels& grey)
      : pixels_(viennacl_ext::detail::borrow(grey)), size_(viennacl_ext::detail::size_of(pixels_)) {
  }

  /// An image of `uint8_t` whose size is the frame's byte_extent().
  template <typename Bytes>
  frame(const Bytes& bytes, pixel_format format) : format_(format) {
    const viennacl_ext::detail::borrowed_image<std::uint8_t> held =
        viennacl_ext::detail::borrow(bytes);
    const detail::format_layout layout = detail::layout_of(format);
    const extent given = held.size();
    pixels_ = held;
    size_ = {given.width / layout.pixel_bytes,
             format == pixel_format::nv12 ? given.height - (given.height + 2) / 3 : given.height};
    if (byte_extent(size_, format) != given)
      throw argument_error(concat("an image of ", given, " bytes is no whole ", layout.name,
                                  " frame; one of ", size_, " pixels has ",
                                  byte_extent(size_, format)));
  }

  /// In pixels.
  extent size() const { return size_; }

  /// 8 or 16.
  int bits() const { return viennacl_ext::detail::bits_of(pixels_); }

private:
  friend struct detail::frame_access;

  viennacl_ext::detail::borrowed_grey pixels_;
  pixel_format format_ = pixel_format::grey8;
  extent size_;
};

namespace detail {

struct frame_access {
  static const viennacl_ext::detail::borrowed_grey& pixels(const frame& given) {
    return given.pixels_;
  }
  static format_layout layout(const frame& given) { return layout_of(given.format_); }
};

} // namespace detail
} // namespace viennacl_ext::imgproc

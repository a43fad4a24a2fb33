#pragma once

#include <viennacl_ext/core/pixels.hpp>
#include <viennacl_ext/imgproc/frame.hpp>

namespace viennacl_ext::imgproc {

namespace detail {

struct masked_frame_access;

using viennacl_ext::detail::borrow;
using viennacl_ext::detail::borrowed_image;

template <template <typename> class Image>
using of_any_pixel =
    std::variant<Image<std::uint8_t>, Image<std::uint16_t>, Image<rgb>, Image<rgb16>>;

template <typename Pixels>
auto borrow_any(const Pixels& pixels) -> decltype(of_any_pixel<borrowed_image>(borrow(pixels))) {
  return borrow(pixels);
}

template <typename... Images>
of_any_pixel<borrowed_image> borrow_any(const std::variant<Images...>& pixels) {
  return std::visit([](const auto& held) { return borrow_any(held); }, pixels);
}

} // namespace detail

/// One camera's frame and its mask, as an argument of a pipeline. It refers to the pixels and does
/// not keep them alive.
class masked_frame {
public:
  /// A grey_image or any_image, or a host_view, host_image, host_buffer or device image of
  /// `uint8_t`, `uint16_t`, rgb or rgb16.
  template <typename Pixels, typename = decltype(detail::borrow_any(std::declval<const Pixels&>()))>
  masked_frame(const Pixels& pixels)
      : pixels_(detail::borrow_any(pixels)),
        size_(std::visit([](const auto& held) { return held.size(); }, pixels_)),
        layout_(detail::layout_of(pixels_.index() < 2 ? pixel_format::grey8 : pixel_format::rgb)) {}

  /// Bytes in any pixel_format.
  masked_frame(const frame& given)
      : pixels_(std::visit([](const auto& held) { return decltype(pixels_)(held); },
                           detail::frame_access::pixels(given))),
        size_(given.size()), layout_(detail::frame_access::layout(given)) {}

  /// Either, with an 8-bit mask in which 0 marks the pixels to leave out. An empty mask is no mask.
  template <typename Pixels, typename Mask,
            typename = decltype(detail::borrow(std::declval<const Mask&>()))>
  masked_frame(const Pixels& pixels, const Mask& mask) : masked_frame(pixels) {
    mask_ = detail::borrow(mask);
    if (has_mask())
      viennacl_ext::detail::require_same_size("a mask", mask_.size(), "its image", size_);
  }

  /// In pixels.
  extent size() const { return size_; }
  bool has_mask() const { return !mask_.size().empty(); }

  /// Of a sample: 8 or 16.
  int bits() const { return pixels_.index() % 2 == 0 ? 8 : 16; }

private:
  friend struct detail::masked_frame_access;

  detail::of_any_pixel<detail::borrowed_image> pixels_;
  extent size_;
  detail::format_layout layout_;
  detail::borrowed_image<std::uint8_t> mask_;
};

namespace detail {

struct masked_frame_access {
  static const of_any_pixel<borrowed_image>& pixels(const masked_frame& given) {
    return given.pixels_;
  }
  static const borrowed_image<std::uint8_t>& mask(const masked_frame& given) { return given.mask_; }

  /// Its `pixel_bytes` counts samples.
  static format_layout layout(const masked_frame& given) { return given.layout_; }

  /// The same frame, with the parts that are on the host taken from these copies instead.
  static masked_frame with_copies(masked_frame given, const of_any_pixel<image>& pixels,
                                  const image<std::uint8_t>& mask) {
    if (!std::visit([](const auto& held) { return held.empty(); }, pixels))
      given.pixels_ = borrow_any(pixels);
    if (!mask.empty())
      given.mask_ = borrow(mask);
    return given;
  }
};

} // namespace detail
} // namespace viennacl_ext::imgproc

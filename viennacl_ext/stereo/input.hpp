#pragma once

#include <viennacl_ext/core/detail/borrowed_image.hpp>
#include <viennacl_ext/stereo/params.hpp>

#include <cstdint>

#include <variant>

namespace viennacl_ext::stereo {

namespace detail {

struct input_access;

using viennacl_ext::detail::borrow;
using viennacl_ext::detail::borrowed_grey;
using viennacl_ext::detail::borrowed_image;

} // namespace detail

/// One image of a pair, as an argument: a grey_image, or a host_view, host_image, host_buffer or
/// device image of `uint8_t` or `uint16_t`, converts to it. It refers to the pixels and does not
/// keep them alive.
class input {
public:
  template <typename Pixels, typename = decltype(detail::borrow(std::declval<const Pixels&>()))>
  input(const Pixels& pixels) : pixels_(detail::borrow(pixels)) {}

  /// With an 8-bit mask of the same size, in which 0 marks pixels that must not be matched. An
  /// empty mask is no mask.
  template <typename Pixels, typename Mask>
  input(const Pixels& pixels, const Mask& mask)
      : pixels_(detail::borrow(pixels)), mask_(detail::borrow(mask)) {}

  extent size() const { return viennacl_ext::detail::size_of(pixels_); }
  bool has_mask() const { return !mask_.size().empty(); }

  /// 8 or 16.
  int bits() const { return viennacl_ext::detail::bits_of(pixels_); }

private:
  friend struct detail::input_access;

  input() = default;

  detail::borrowed_grey pixels_;
  detail::borrowed_image<std::uint8_t> mask_;
};

namespace detail {

struct input_access {
  static const borrowed_grey& pixels(const input& image) { return image.pixels_; }
  static const borrowed_image<std::uint8_t>& mask(const input& image) { return image.mask_; }

  static input of(const borrowed_grey& pixels, const borrowed_image<std::uint8_t>& mask) {
    input image;
    image.pixels_ = pixels;
    image.mask_ = mask;
    return image;
  }

  /// Other pixels under the same mask.
  template <typename Pixels>
  static input with_pixels(input image, const Pixels& pixels) {
    image.pixels_ = borrow(pixels);
    return image;
  }
};

inline void check_sizes_and_depths(extent left, int left_bits, extent right, int right_bits) {
  viennacl_ext::detail::require_same_size("the left image", left, "the right image", right);
  viennacl_ext::detail::require_sides_up_to("the images are", left, max_image_side);
  if (left_bits != right_bits)
    throw argument_error(concat("the left image has ", left_bits, " bits but the right has ",
                                right_bits, "; they must have the same depth"));
}

inline void check_pair(const input& left, const input& right, int input_bits = 0) {
  using viennacl_ext::detail::require_same_size;
  const extent size = left.size();
  check_sizes_and_depths(size, left.bits(), right.size(), right.bits());
  if (input_bits > left.bits())
    throw argument_error(
        concat("input_bits is ", input_bits, " but the images have only ", left.bits()));
  if (left.has_mask())
    require_same_size("the left mask", input_access::mask(left).size(), "its image", size);
  if (right.has_mask())
    require_same_size("the right mask", input_access::mask(right).size(), "its image", size);
}

} // namespace detail
} // namespace viennacl_ext::stereo

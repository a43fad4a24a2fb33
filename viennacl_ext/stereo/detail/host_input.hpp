#pragma once

#include <viennacl_ext/stereo/detail/planes.hpp>
#include <viennacl_ext/stereo/input.hpp>

namespace viennacl_ext::stereo::detail {

/// An input's pixels and mask on the host, downloaded if need be.
template <typename T>
class host_input {
public:
  explicit host_input(const input& image)
      : pixels(on_host(std::get<borrowed_image<T>>(input_access::pixels(image)), pixel_copy_)),
        mask(on_host(input_access::mask(image), mask_copy_)) {}

  host_input(const host_input&) = delete;
  host_input& operator=(const host_input&) = delete;

  bool usable(int x, int y) const {
    return x >= 0 && x < pixels.width() && y >= 0 && y < pixels.height() &&
           (mask.empty() || mask(x, y) != 0);
  }

  input rows(strip part) const {
    return {rows_of(pixels, part), mask.empty() ? mask : rows_of(mask, part)};
  }

private:
  template <typename U>
  static host_view<const U> on_host(const borrowed_image<U>& borrowed, host_image<U>& copy) {
    if (borrowed.on_device == nullptr)
      return borrowed.on_host;
    copy = borrowed.on_device->download();
    return copy;
  }

  host_image<T> pixel_copy_;
  host_image<std::uint8_t> mask_copy_;

public:
  const host_view<const T> pixels;
  const host_view<const std::uint8_t> mask;
};

} // namespace viennacl_ext::stereo::detail

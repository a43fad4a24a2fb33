#pragma once

#include <viennacl_ext/core/host_buffer.hpp>
#include <viennacl_ext/core/image.hpp>

#include <type_traits>

namespace viennacl_ext {

namespace detail {

template <typename T>
std::remove_const_t<T> pixel_in(const host_view<T>&);
template <typename T>
T pixel_in(const host_image<T>&);
template <typename T>
T pixel_in(const host_buffer<T>&);
template <typename T>
T pixel_in(const image<T>&);

/// Of any kind of image; no type for anything else.
template <typename Image>
using pixel_of = decltype(pixel_in(std::declval<const Image&>()));

template <typename T, typename Image, typename = void>
inline constexpr bool is_image_of = false;
template <typename T, typename Image>
inline constexpr bool is_image_of<T, Image, std::enable_if_t<std::is_same_v<pixel_of<Image>, T>>> =
    true;

} // namespace detail

/// An input that may be on the host or the device: a host_view, host_image, host_buffer or image
/// converts to it. It shares their pixels and keeps them alive.
template <typename T>
class image_ref {
public:
  using value_type = T;

  image_ref() = default;

  template <typename Image, typename Pixel = detail::pixel_of<Image>>
  image_ref(const Image& pixels) {
    static_assert(std::is_same_v<Pixel, T>, "this input takes an image of another type of pixel");
    if constexpr (std::is_same_v<Image, image<T>>)
      on_device_ = pixels.view();
    else if constexpr (std::is_same_v<Pixel, T>)
      on_host_ = pixels;
  }

  /// Uploads `source` at once, as image's constructor does.
  image_ref(const context& ctx, const host_view<const T>& source) : on_device_(ctx, source) {}

  image_ref(const image_ref& other)
      : on_host_(other.on_host_), on_device_(other.on_device_.view()) {}
  image_ref(image_ref&&) noexcept = default;
  image_ref& operator=(image_ref other) noexcept {
    on_host_ = std::move(other.on_host_);
    on_device_ = std::move(other.on_device_);
    return *this;
  }

  extent size() const { return is_on_device() ? on_device_.size() : on_host_.size(); }
  bool empty() const { return size().empty(); }
  bool is_on_device() const { return !on_device_.empty(); }

  /// Each is empty if the pixels are in the other place.
  const host_view<const T>& on_host() const { return on_host_; }
  const image<T>& on_device() const { return on_device_; }

  /// The part of `size` whose top left pixel is (x, y).
  image_ref region(int x, int y, extent size) const {
    return is_on_device() ? image_ref(on_device_.region(x, y, size))
                          : image_ref(on_host_.region(x, y, size));
  }

  /// The pixels on the host, downloaded if they are not there.
  host_view<const T> to_host() const {
    return is_on_device() ? host_view<const T>(on_device_.download()) : on_host_;
  }

private:
  host_view<const T> on_host_;
  image<T> on_device_;
};

namespace detail {

template <typename T>
footprint footprint_of(const image_ref<T>& pixels) {
  return pixels.is_on_device() ? footprint_of(pixels.on_device()) : footprint_of(pixels.on_host());
}

} // namespace detail
} // namespace viennacl_ext

#pragma once

#include <viennacl_ext/imgproc/frame.hpp>

namespace viennacl_ext::parallel {

/// An imgproc::frame, made in the same ways, whose pixels are on the host and are its own, so that
/// it can wait in a stream. A host image that is moved in gives them up; anything else is copied.
class kept_frame : public imgproc::frame {
public:
  kept_frame() = default;

  template <typename Pixels,
            typename = std::enable_if_t<std::is_convertible_v<Pixels, imgproc::frame> &&
                                        !std::is_same_v<std::decay_t<Pixels>, kept_frame>>>
  kept_frame(Pixels&& pixels) : frame(own(std::forward<Pixels>(pixels))) {}

  kept_frame(host_image<std::uint8_t>&& bytes, imgproc::pixel_format format)
      : frame(host_image<std::uint8_t>(std::move(bytes)), format) {}
  kept_frame(const image_ref<std::uint8_t>& bytes, imgproc::pixel_format format)
      : frame(own(imgproc::frame(bytes, format))) {}

  kept_frame(const kept_frame& pixels, const image_ref<std::uint8_t>& mask)
      : frame(pixels, copy_of(mask)) {}

private:
  template <typename T>
  static host_image<T> copy_of(const image_ref<T>& pixels) {
    return pixels.is_on_device() ? pixels.on_device().download() : host_image<T>(pixels.on_host());
  }

  static imgproc::frame own(const imgproc::frame& shared) {
    const auto copy = [](const auto& pixels) { return copy_of(pixels); };
    return imgproc::detail::frame_access::moved(shared, copy, copy);
  }

  template <typename T>
  static imgproc::frame own(host_image<T>&& pixels) {
    return host_image<T>(std::move(pixels));
  }

  template <typename... Images>
  static imgproc::frame own(std::variant<Images...>&& pixels) {
    return std::visit([](auto& held) { return own(std::move(held)); }, pixels);
  }
};

} // namespace viennacl_ext::parallel

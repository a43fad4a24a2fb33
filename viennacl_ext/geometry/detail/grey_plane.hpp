#pragma once

#include <viennacl_ext/imgproc/frame.hpp>

namespace viennacl_ext::geometry::detail {

/// A grey image on the device, as deep as the frame that it was last made from.
class grey_plane {
public:
  /// Calls `write(samples of grey, own image of their type)`. `grey` is on the device.
  template <typename Write>
  void make_from(const imgproc::frame& grey, Write write) {
    imgproc::detail::visit_device_samples(grey, [&](const auto& samples) {
      using same_image = std::decay_t<decltype(samples)>;
      if (!std::holds_alternative<same_image>(pixels_))
        pixels_.emplace<same_image>();
      write(samples, std::get<same_image>(pixels_));
    });
  }

  imgproc::frame view() const { return pixels_; }

private:
  std::variant<image<std::uint8_t>, image<std::uint16_t>> pixels_;
};

} // namespace viennacl_ext::geometry::detail

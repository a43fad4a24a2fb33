#pragma once

#include <viennacl_ext/geometry/detail/camera_rectifier.hpp>
#include <viennacl_ext/imgproc/detail/frame_unpacker.hpp>

namespace viennacl_ext::geometry::detail {

using imgproc::detail::device_grey;

/// From one camera's frame to what the matcher and the cloud take: grey, rectified and masked, on
/// the device. Calls enqueue their work and return.
class camera_stage {
public:
  /// The most that it holds on the device: the frame, the map and the border mask, the rectified
  /// grey and mask, and colours before and after.
  static constexpr std::uint64_t bytes_per_pixel =
      imgproc::detail::frame_unpacker::bytes_per_pixel + sizeof(position) + 1 +
      sizeof(std::uint16_t) + 1 + 2 * sizeof(rgb);

  camera_stage(const viennacl_ext::detail::mapping& map, const rectification& how, side which)
      : unpack_(map) {
    if (how.views)
      rectify_.emplace(map.ctx(), how, which);
  }

  /// The other calls are about this frame, until the next.
  void take(const imgproc::masked_frame& raw) {
    unpack_.take(raw);
    if (!rectify_)
      return;
    std::visit(
        [&](const auto& pixels) {
          using same_image = std::decay_t<decltype(pixels)>;
          if (!std::holds_alternative<same_image>(grey_))
            grey_.emplace<same_image>();
          (*rectify_)(pixels, std::get<same_image>(grey_));
        },
        unpack_.grey());
    if (raw.has_mask())
      rectify_->rectify_mask(unpack_.mask(), mask_);
  }

  const device_grey& grey() const { return rectify_ ? grey_ : unpack_.grey(); }

  /// Empty if nothing is masked.
  const image<std::uint8_t>& mask() const {
    if (!rectify_)
      return unpack_.mask();
    return unpack_.mask().empty() ? rectify_->border_mask() : mask_;
  }

  const image<rgb>& colours() {
    unpack_.to_bytes(raw_colours_);
    if (!rectify_)
      return raw_colours_;
    (*rectify_)(raw_colours_, colours_);
    return colours_;
  }

private:
  imgproc::detail::frame_unpacker unpack_;
  std::optional<camera_rectifier> rectify_;
  device_grey grey_;
  image<std::uint8_t> mask_;
  image<rgb> raw_colours_, colours_;
};

} // namespace viennacl_ext::geometry::detail

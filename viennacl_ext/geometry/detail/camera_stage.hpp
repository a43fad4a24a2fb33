#pragma once

#include <viennacl_ext/geometry/detail/camera_rectifier.hpp>
#include <viennacl_ext/geometry/detail/grey_plane.hpp>
#include <viennacl_ext/imgproc/detail/frame_unpacker.hpp>

#include <functional>

namespace viennacl_ext::geometry::detail {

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
    if (how.views || !how.masks[static_cast<std::size_t>(which)].empty())
      rectify_.emplace(map.ctx(), how, which);
  }

  /// What it gives holds until the next frame.
  imgproc::frame take(const imgproc::frame& raw) {
    sent_ = {}; // or the last frame's memory would be held beside a larger one's
    sent_ = unpack_.upload(raw);
    imgproc::frame grey = unpack_.grey(sent_);
    if (!rectify_)
      return grey;
    grey_.make_from(grey, std::ref(*rectify_));
    if (!raw.has_mask())
      return {grey_.view(), rectify_->border_mask()};
    rectify_->rectify_mask(sent_.mask().on_device(), mask_);
    return {grey_.view(), mask_};
  }

  /// Of the frame last taken.
  const image<rgb>& colours() {
    unpack_.to_bytes(sent_, raw_colours_);
    if (!rectify_)
      return raw_colours_;
    (*rectify_)(raw_colours_, colours_);
    return colours_;
  }

private:
  imgproc::detail::frame_unpacker unpack_;
  std::optional<camera_rectifier> rectify_;
  imgproc::frame sent_;
  grey_plane grey_;
  image<std::uint8_t> mask_;
  image<rgb> raw_colours_, colours_;
};

} // namespace viennacl_ext::geometry::detail

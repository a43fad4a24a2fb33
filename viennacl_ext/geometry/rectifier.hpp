#pragma once

#include <viennacl_ext/core/detail/upload_slot.hpp>
#include <viennacl_ext/geometry/detail/camera_rectifier.hpp>

namespace viennacl_ext::geometry {

template <typename T>
struct rectified_pair {
  image<T> left, right;
};

/// Rectifies a rig's images on the device.
class rectifier {
public:
  rectifier(const context& ctx, const rectification& how)
      : context_(ctx),
        how_(detail::sized(how)), left_{{ctx, how, side::left}}, right_{{ctx, how, side::right}} {}

  const rectified_rig& rig() const { return how_.rig; }

  /// For a matcher: 0 where the raw image shows nothing, and for 4 pixels round that.
  const image<std::uint8_t>& left_mask() const { return left_.rectify.border_mask(); }
  const image<std::uint8_t>& right_mask() const { return right_.rectify.border_mask(); }

  /// Takes the images of the calibration's first and second camera, on the host or the device, of
  /// any type that imgproc::remapper does. Enqueues the work; host images may go at once.
  template <typename T, typename First, typename Second>
  void operator()(const First& first, const Second& second, rectified_pair<T>& out) {
    (*this)(how_.swapped ? side::right : side::left, first, how_.swapped ? out.right : out.left);
    (*this)(how_.swapped ? side::left : side::right, second, how_.swapped ? out.left : out.right);
  }

  /// The same for the one camera that is on this side.
  template <typename T, typename Pixels>
  void operator()(side which, const Pixels& raw, image<T>& out) {
    const viennacl_ext::detail::borrowed_image<T> pixels = viennacl_ext::detail::borrow(raw);
    detail::require_same_size("the image", pixels.size(), "the calibration's", how_.raw_size);
    lane& own = which == side::left ? left_ : right_;
    own.rectify(own.upload.whole(context_, pixels), out);
  }

private:
  struct lane {
    detail::camera_rectifier rectify;
    viennacl_ext::detail::upload_slot upload{};
  };

  context context_;
  rectification how_;
  lane left_, right_;
};

} // namespace viennacl_ext::geometry

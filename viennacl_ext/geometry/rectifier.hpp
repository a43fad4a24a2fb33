#pragma once

#include <viennacl_ext/core/detail/upload_slot.hpp>
#include <viennacl_ext/geometry/rectification.hpp>
#include <viennacl_ext/imgproc/remapper.hpp>

#include <tuple>

namespace viennacl_ext::geometry {

template <typename T>
struct rectified_pair {
  image<T> left, right;
};

namespace detail {

/// How far a matcher's windows reach. They must not see the edge of a black border, which looks
/// alike in both images.
inline constexpr int border_margin = 4;

/// Clears the pixels within the margin of a clear one, along a line.
inline void widen_gaps(std::uint8_t* line, int count, std::ptrdiff_t step) {
  for (int i = 0, cleared_to = -1; i < count; ++i) {
    const bool starts_gap = line[i * step] == 0 && i > cleared_to;
    for (int before = std::max(i - border_margin, 0); starts_gap && before < i; ++before)
      line[before * step] = 0;
    if (line[i * step] == 0)
      cleared_to = i + border_margin;
    else if (i <= cleared_to)
      line[i * step] = 0;
  }
}

inline host_image<std::uint8_t> mask_of(const host_image<position>& map, extent raw) {
  host_image<std::uint8_t> mask(map.size());
  std::transform(map.begin(), map.end(), mask.begin(), [&](position place) {
    const bool inside = place.x >= 0 && place.x <= static_cast<float>(raw.width - 1) &&
                        place.y >= 0 && place.y <= static_cast<float>(raw.height - 1);
    return inside ? 255 : 0;
  });
  for (int y = 0; y < mask.height(); ++y)
    widen_gaps(mask.row(y), mask.width(), 1);
  for (int x = 0; x < mask.width(); ++x)
    widen_gaps(&mask(x, 0), mask.height(), mask.width());
  return mask;
}

} // namespace detail

/// Rectifies a rig's images on the device.
class rectifier {
public:
  rectifier(const context& ctx, const rectification& how) : context_(ctx), how_(how) {
    if (how.rig.size.empty() || how.raw_size.empty())
      throw argument_error("the rectification has no sizes; get it from rectification_for()");
    for (const side which : {side::left, side::right}) {
      const host_image<position> map = rectification_map(how, which);
      lane& own = which == side::left ? left_ : right_;
      own.map = image<position>(ctx, map);
      own.mask = image<std::uint8_t>(ctx, detail::mask_of(map, how.raw_size));
    }
  }

  const rectified_rig& rig() const { return how_.rig; }

  /// For a matcher: 0 where the raw image shows nothing, and for 4 pixels round that.
  const image<std::uint8_t>& left_mask() const { return left_.mask; }
  const image<std::uint8_t>& right_mask() const { return right_.mask; }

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
    auto& remap = std::get<std::optional<imgproc::remapper<T>>>(remappers_);
    if (!remap)
      remap.emplace(context_);
    lane& own = which == side::left ? left_ : right_;
    (*remap)(own.upload.whole(context_, pixels), own.map, out);
  }

private:
  struct lane {
    image<position> map;
    image<std::uint8_t> mask;
    viennacl_ext::detail::upload_slot upload;
  };

  template <typename... Pixels>
  using remappers_of = std::tuple<std::optional<imgproc::remapper<Pixels>>...>;

  context context_;
  rectification how_;
  lane left_, right_;
  remappers_of<std::uint8_t, std::uint16_t, float, rgb, rgb16> remappers_;
};

} // namespace viennacl_ext::geometry

#pragma once

#include <viennacl_ext/geometry/rectification.hpp>
#include <viennacl_ext/imgproc/remapper.hpp>

#include <tuple>

namespace viennacl_ext::geometry::detail {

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

/// One camera's map and border mask on the device. Calls enqueue their work and return.
class camera_rectifier {
public:
  camera_rectifier(const context& ctx, const rectification& how, side which)
      : launches_(ctx, kernel_variant::automatic) {
    const host_image<position> map = rectification_map(how, which);
    map_ = image<position>(ctx, map);
    const host_view<const std::uint8_t>& given = how.masks[static_cast<std::size_t>(which)];
    if (!given.empty())
      require_same_size("the calibration's mask", given.size(), "its image", map.size());
    border_mask_ = given.empty() ? image<std::uint8_t>(ctx, mask_of(map, how.raw_size))
                                 : image<std::uint8_t>(ctx, given);
  }

  const image<std::uint8_t>& border_mask() const { return border_mask_; }

  template <typename T>
  void operator()(const image<T>& raw, image<T>& rectified) {
    auto& remap = std::get<std::optional<imgproc::remapper<T>>>(remappers_);
    if (!remap)
      remap.emplace(launches_.ctx());
    (*remap)(raw, map_, rectified);
  }

  /// The border mask, less the pixels that draw on a masked one of the raw image.
  void rectify_mask(const image<std::uint8_t>& raw_mask, image<std::uint8_t>& mask) {
    if (!rectify_mask_)
      rectify_mask_ = program(launches_.ctx(), "rectify_mask",
                              {
                                  viennacl_ext::detail::span_source,
#include <viennacl_ext/geometry/kernels/rectify_mask.cl>
                              },
                              launches_.span_options())["rectify_mask"];
    mask.ensure(launches_.ctx(), map_.size());
    (*rectify_mask_)(launches_.pixels(map_.size()), raw_mask, map_, border_mask_, map_.size(),
                     mask);
  }

private:
  template <typename... Pixels>
  using remappers_of = std::tuple<std::optional<imgproc::remapper<Pixels>>...>;

  viennacl_ext::detail::mapping launches_;
  image<position> map_;
  image<std::uint8_t> border_mask_;
  remappers_of<std::uint8_t, std::uint16_t, float, rgb, rgb16> remappers_;
  std::optional<kernel> rectify_mask_;
};

inline const rectification& sized(const rectification& how) {
  if (how.rig.size.empty() || how.raw_size.empty())
    throw argument_error("the rectification has no sizes; get it from rectification_for()");
  return how;
}

} // namespace viennacl_ext::geometry::detail

#pragma once

#include <viennacl_ext/tracking/params.hpp>

namespace viennacl_ext::tracking {

/// Learns, for each pixel, the three grey levels that it shows most and how often. Those that it
/// shows at least a third as often as the first are background. So a thing in the first frame is
/// soon forgotten once it has left, and leaves that sway are learnt.
class background_model {
public:
  using params = background_params;

  explicit background_model(const context& ctx, const params& prm = {},
                            kernel_variant variant = kernel_variant::automatic)
      : params_(viennacl_ext::detail::validated(prm)), map_(ctx, variant),
        update_(program(ctx, "background_model",
                        {
                            viennacl_ext::detail::span_source,
#include <viennacl_ext/tracking/kernels/background_model.cl>
                        },
                        map_.span_options())["update_background"]) {
  }

  const params& get_params() const {
    return params_;
  }

  /// Takes effect from the next frame; what was learnt stays. If it throws, nothing has changed.
  void set_params(const params& prm) {
    params_ = viennacl_ext::detail::validated(prm);
  }

  /// Enqueues classifying a frame and learning from it. `foreground` becomes 255 or 0, and
  /// `background` each pixel's commonest level. A masked pixel counts as showing that level, except
  /// in the first frame. A frame of another size starts anew. Of 16 bits, the top 8 count.
  void operator()(const imgproc::frame& seen, image<std::uint8_t>& foreground,
                  image<std::uint8_t>& background) {
    const extent size = seen.size();
    viennacl_ext::detail::require_apart(
        {{"the foreground", foreground}, {"the background", background}}, {});
    for (const image<std::uint8_t>* output : {&foreground, &background})
      viennacl_ext::detail::require_same_or_apart(
          {"an output", *output},
          {{"the frame", imgproc::detail::footprint_of(seen)}, {"its mask", seen.mask()}});
    const imgproc::frame sent = unpack_.upload(seen);
    const image<std::uint8_t>& grey = as_grey(sent);
    foreground.ensure(map_.ctx(), size);
    background.ensure(map_.ctx(), size);
    const extent planes{size.width, 7 * size.height};
    if (planes != states_.size())
      reset();
    states_.ensure(map_.ctx(), planes);
    const int frames = std::min(frames_ + 1, params_.history);
    update_(map_.spans(size), grey, sent.mask().on_device(), size, params_.tolerance,
            65535 / frames, states_, foreground, background);
    frames_ = frames;
  }

  /// Makes the next frame the first.
  void reset() {
    frames_ = 0;
  }

private:
  const image<std::uint8_t>& as_grey(const imgproc::frame& sent) {
    if (sent.bits() == 8 && imgproc::detail::is_grey(sent))
      return imgproc::detail::device_samples<std::uint8_t>(sent);
    if (!to_grey_)
      to_grey_.emplace(map_.ctx(), imgproc::grey_params(), map_.variant());
    (*to_grey_)(imgproc::detail::without_mask(sent), grey_);
    return grey_;
  }

  params params_;
  viennacl_ext::detail::mapping map_;
  kernel update_;
  imgproc::detail::frame_unpacker unpack_{map_};
  std::optional<imgproc::grey_converter> to_grey_;
  image<std::uint8_t> grey_;
  image<std::uint16_t> states_;
  int frames_ = 0;
};

} // namespace viennacl_ext::tracking

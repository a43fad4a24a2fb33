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
      : params_(detail::checked(prm)), map_(ctx, variant),
        update_(program(ctx, "background_model",
                        {
                            viennacl_ext::detail::span_source,
#include <viennacl_ext/tracking/kernels/background_model.cl>
                        },
                        map_.span_options())["update_background"]) {
  }

  /// Enqueues classifying a frame and learning from it. `foreground` becomes 255 or 0, and
  /// `background` each pixel's commonest level. A frame of another size starts anew.
  void operator()(const image<std::uint8_t>& grey, image<std::uint8_t>& foreground,
                  image<std::uint8_t>& background) {
    const extent size = grey.size();
    foreground.ensure(map_.ctx(), size);
    background.ensure(map_.ctx(), size);
    const extent planes{size.width, 7 * size.height};
    if (planes != states_.size())
      reset();
    states_.ensure(map_.ctx(), planes);
    const int frames = std::min(frames_ + 1, params_.history);
    update_(map_.spans(size), grey, size, params_.tolerance, 65535 / frames, states_, foreground,
            background);
    frames_ = frames;
  }

  /// Makes the next frame the first.
  void reset() {
    frames_ = 0;
  }

private:
  params params_;
  viennacl_ext::detail::mapping map_;
  kernel update_;
  image<std::uint16_t> states_;
  int frames_ = 0;
};

} // namespace viennacl_ext::tracking

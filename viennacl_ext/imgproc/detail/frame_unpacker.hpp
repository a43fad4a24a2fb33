#pragma once

#include <viennacl_ext/core/detail/mapping.hpp>
#include <viennacl_ext/core/detail/upload_slot.hpp>
#include <viennacl_ext/imgproc/masked_frame.hpp>

namespace viennacl_ext::imgproc::detail {

using device_grey = std::variant<image<std::uint8_t>, image<std::uint16_t>>;

inline grey_image download(const device_grey& pixels) {
  return std::visit([](const auto& held) { return grey_image(held.download()); }, pixels);
}

/// Brings one camera's frames to the device, once each, and makes of them what later stages take.
/// Calls enqueue their work and return; a frame on the host may go at once.
class frame_unpacker {
public:
  /// The most that it holds on the device: 16-bit colour, its grey, and a mask.
  static constexpr std::uint64_t bytes_per_pixel = sizeof(rgb16) + sizeof(std::uint16_t) + 1;

  explicit frame_unpacker(viennacl_ext::detail::mapping map) : map_(std::move(map)) {}

  /// The other calls are about this frame, until the next.
  void take(const masked_frame& given) {
    using access = masked_frame_access;
    size_ = given.size();
    layout_ = access::layout(given);
    std::visit([&](const auto& pixels) { take_samples(pixels); }, access::pixels(given));
    mask_ = given.has_mask() ? mask_upload_.whole(map_.ctx(), access::mask(given))
                             : image<std::uint8_t>();
  }

  /// At the frame's own depth.
  const device_grey& grey() const { return layout_.pixel_bytes == 1 ? samples_ : luma_; }
  const image<std::uint8_t>& mask() const { return mask_; }

  /// The top 8 of the bits in use: `uint8_t` of a grey frame, or rgb of any. YUV gives its luma.
  /// The bits of `also_used` count as in use too.
  template <typename Pixel>
  void to_bytes(image<Pixel>& bytes, cl_uint also_used = 0) {
    const context& ctx = map_.ctx();
    bytes.ensure(ctx, size_);
    used_bits_.reserve(ctx, sizeof(cl_uint));
    viennacl_ext::detail::check(clEnqueueFillBuffer(ctx.queue(), used_bits_.handle(), &also_used,
                                                    sizeof(cl_uint), 0, sizeof(cl_uint), 0, nullptr,
                                                    nullptr),
                                "clear device memory");
    const int row_items = map_.for_cpu() ? 1 : 32;
    std::visit(
        [&](const auto& samples) {
          const kernels& own = kernels_for(samples);
          if (samples_.index() == 1)
            own.gather_bits({{row_items, size_.height}, row_items}, samples, samples.width(),
                            used_bits_);
          own.to_bytes(map_.pixels(size_), samples, layout_.pixel_bytes, layout_.red, size_,
                       used_bits_, cl_int{sizeof(Pixel)}, bytes.handle());
        },
        samples_);
  }

private:
  struct kernels {
    kernel to_luma, gather_bits, to_bytes;
  };

  /// Built when the first frame of this depth needs them.
  template <typename Sample>
  const kernels& kernels_for(const image<Sample>& /*samples*/) {
    std::optional<kernels>& kept = kernels_[sizeof(Sample) - 1];
    if (kept)
      return *kept;
    const program built(
        map_.ctx(), "frame_samples",
        {
            viennacl_ext::detail::span_source,
#include <viennacl_ext/imgproc/kernels/luma.cl>
            ,
#include <viennacl_ext/imgproc/kernels/samples.cl>
        },
        map_.span_options().define("SAMPLE", viennacl_ext::detail::pixel_traits<Sample>::name));
    return kept.emplace(kernels{built["to_luma"], built["gather_bits"], built["to_bytes"]});
  }

  template <typename Pixel>
  void take_samples(const borrowed_image<Pixel>& pixels) {
    using traits = viennacl_ext::detail::pixel_traits<Pixel>;
    using sample = typename traits::sample;
    const context& ctx = map_.ctx();
    pixels.require_usable_in(ctx);
    // Rows of chroma below those of luma are left where they are.
    const image<Pixel> rows =
        upload_.part_of(ctx, pixels, {0, 0, {pixels.size().width, size_.height}});
    const image<sample>& samples = samples_.emplace<image<sample>>(
        image<sample>::wrap(ctx, rows.handle(), {rows.width() * traits::channels, rows.height()},
                            rows.pitch() * traits::channels, rows.offset() * traits::channels));
    if (layout_.pixel_bytes == 1)
      return;
    if (!std::holds_alternative<image<sample>>(luma_))
      luma_.emplace<image<sample>>();
    image<sample>& luma = std::get<image<sample>>(luma_);
    luma.ensure(ctx, size_);
    kernels_for(samples).to_luma(map_.pixels(size_), samples, layout_.pixel_bytes, layout_.red,
                                 size_, luma);
  }

  viennacl_ext::detail::mapping map_;
  std::array<std::optional<kernels>, 2> kernels_;
  viennacl_ext::detail::upload_slot upload_, mask_upload_;
  extent size_;
  format_layout layout_{};
  device_grey samples_, luma_;
  image<std::uint8_t> mask_;
  viennacl_ext::detail::buffer used_bits_;
};

} // namespace viennacl_ext::imgproc::detail

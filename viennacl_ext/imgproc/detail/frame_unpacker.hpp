#pragma once

#include <viennacl_ext/core/detail/mapping.hpp>
#include <viennacl_ext/core/detail/upload_slot.hpp>
#include <viennacl_ext/imgproc/detail/range_finder.hpp>

namespace viennacl_ext::imgproc::detail {

/// Brings one camera's frames to the device, and makes of them what later stages take. Calls
/// enqueue their work and return; a frame on the host may go at once. What they give holds until
/// the next frame.
class frame_unpacker {
public:
  /// The most that it holds on the device: 16-bit colour, its grey, and a mask.
  static constexpr std::uint64_t bytes_per_pixel = sizeof(rgb16) + sizeof(std::uint16_t) + 1;

  explicit frame_unpacker(viennacl_ext::detail::mapping map) : map_(std::move(map)) {}

  /// What grey() holds on the device for each row of `given`.
  static std::size_t row_bytes(const frame& given) {
    const row_needs row = needs_of(given);
    return row.samples + row.mask + row.luma;
  }

  /// The most that it holds for a pixel of either frame, in each of its buffers.
  static std::array<std::size_t, 3> pixel_bytes(const frame& one, const frame& other) {
    const row_needs a = needs_of(one), b = needs_of(other);
    const auto width = static_cast<std::size_t>(one.size().width);
    return {std::max(a.samples, b.samples) / width, std::max(a.mask, b.mask) / width,
            std::max(a.luma, b.luma) / width};
  }

  /// For grey() of `rows` rows at a time.
  void plan_memory(viennacl_ext::detail::memory_plan& need, const frame& given, int rows) {
    const row_needs row = needs_of(given);
    upload_.plan_memory(need, row.samples * rows);
    mask_upload_.plan_memory(need, row.mask * rows);
    need(luma_, row.luma * rows);
  }

  /// The frame on the device, in its own format.
  frame upload(const frame& given) {
    return frame_access::moved(
        given, [&](const auto& samples) { return upload_(map_.ctx(), samples); },
        [&](const auto& mask) { return mask_upload_(map_.ctx(), mask); });
  }

  /// The frame on the device, in grey of its own depth.
  frame grey(const frame& given) {
    frame sent = upload(given);
    if (is_grey(sent))
      return sent;
    const format_layout layout = frame_access::layout(sent);
    const extent size = sent.size();
    frame converted;
    visit_device_samples(sent, [&](const auto& samples) {
      using grey_type = std::decay_t<decltype(samples)>;
      luma_.reserve(map_.ctx(), size.pixels() * sizeof(typename grey_type::value_type));
      const auto luma =
          size.empty() ? grey_type() : grey_type::wrap(map_.ctx(), luma_.handle(), size);
      kernels_for(samples).to_luma(map_.pixels(size), samples, layout.step, layout.red, size, luma);
      converted = {luma, sent.mask()};
    });
    return converted;
  }

  /// The top 8 bits of the range that a frame on the device uses, or of the `known` one: `uint8_t`
  /// of a grey frame, or rgb of any. YUV gives its luma.
  template <typename Pixel>
  void to_bytes(const frame& sent, image<Pixel>& bytes, std::optional<grey_range> known = {}) {
    const format_layout layout = frame_access::layout(sent);
    const extent size = sent.size();
    bytes.ensure(map_.ctx(), size);
    cl_mem found = sent.bits() > 8 && !known ? find_range_(sent).handle() : nullptr;
    visit_device_samples(sent, [&](const auto& samples) {
      kernels_for(samples).to_bytes(map_.pixels(size), samples, layout.step, layout.red, size,
                                    known.value_or(grey_range::of_bits(8)).window(), found,
                                    cl_int{sizeof(Pixel)}, bytes.handle());
    });
  }

private:
  struct kernels {
    kernel to_luma, to_bytes;
  };

  struct row_needs {
    std::size_t samples, mask, luma;
  };

  static row_needs needs_of(const frame& given) {
    return {std::visit([](const auto& held) { return held.on_host().row_bytes(); },
                       frame_access::samples(given)),
            given.mask().on_host().row_bytes(),
            is_grey(given) ? 0 : static_cast<std::size_t>(given.size().width) * given.bits() / 8};
  }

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
        map_.span_options().define("SAMPLE", viennacl_ext::detail::pixel_traits<Sample>::name()));
    return kept.emplace(kernels{built["to_luma"], built["to_bytes"]});
  }

  viennacl_ext::detail::mapping map_;
  std::array<std::optional<kernels>, 2> kernels_;
  viennacl_ext::detail::upload_slot upload_, mask_upload_;
  viennacl_ext::detail::buffer luma_;
  range_finder find_range_{map_};
};

} // namespace viennacl_ext::imgproc::detail

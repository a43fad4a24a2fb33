#pragma once
/// \file
/// Frames as cameras, decoders and files deliver them.

#include <viennacl_ext/core/image_ref.hpp>
#include <viennacl_ext/core/pixels.hpp>
#include <viennacl_ext/imgproc/pixel_format.hpp>

#include <variant>

namespace viennacl_ext::imgproc {

namespace detail {
struct frame_access;
using viennacl_ext::detail::pixel_of;
using any_samples = std::variant<image_ref<std::uint8_t>, image_ref<std::uint16_t>>;
} // namespace detail

/// A camera's image and its mask, as every algorithm takes them. It shares their pixels, on the
/// host or the device, and keeps them alive.
class frame {
public:
  frame() = default;

  /// A host_view, host_image, host_buffer or device image of `uint8_t`, `uint16_t`, rgb or rgb16.
  template <typename Image, typename Pixel = detail::pixel_of<Image>>
  frame(const Image& pixels) {
    constexpr bool is_grey =
        std::is_same_v<Pixel, std::uint8_t> || std::is_same_v<Pixel, std::uint16_t>;
    constexpr bool is_colour = std::is_same_v<Pixel, rgb> || std::is_same_v<Pixel, rgb16>;
    static_assert(is_grey || is_colour, "a frame's pixels must be uint8_t, uint16_t, rgb or rgb16");
    if constexpr (is_grey) {
      samples_ = image_ref<Pixel>(pixels);
    } else if constexpr (is_colour) {
      samples_ = samples_of(image_ref<Pixel>(pixels));
      layout_ = detail::layout_of(pixel_format::rgb);
    }
  }

  /// Uploads host pixels at once, as image's constructor does.
  template <typename Image, typename Pixel = detail::pixel_of<Image>>
  frame(const context& ctx, const Image& pixels) : frame(image<Pixel>(ctx, pixels)) {}

  /// A grey_image or an any_image, as files are read.
  template <typename... Images>
  frame(const std::variant<Images...>& pixels)
      : frame(std::visit([](const auto& held) { return frame(held); }, pixels)) {}

  frame(const masked_image& read) : frame(frame(read.pixels), read.mask) {}

  /// An image of `uint8_t` whose size is the frame's byte_extent().
  frame(const image_ref<std::uint8_t>& bytes, pixel_format format)
      : layout_(detail::layout_of(format)) {
    const extent given = bytes.size();
    const extent pixels{given.width / layout_.step, format == pixel_format::nv12
                                                        ? given.height - (given.height + 2) / 3
                                                        : given.height};
    if (byte_extent(pixels, format) != given)
      throw argument_error(concat("an image of ", given, " bytes is no whole ", format,
                                  " frame; one of ", pixels, " pixels has ",
                                  byte_extent(pixels, format)));
    // Rows of chroma below those of luma are of no use.
    samples_ = bytes.region(0, 0, {given.width, pixels.height});
  }

  /// With an 8-bit mask of the same size, in which 0 marks the pixels to leave out. An empty mask
  /// is no mask.
  frame(frame pixels, image_ref<std::uint8_t> mask) : frame(std::move(pixels)) {
    mask_ = std::move(mask);
    if (has_mask())
      viennacl_ext::detail::require_same_size("a mask", mask_.size(), "its image", size());
  }

  /// In pixels.
  extent size() const {
    const extent samples = std::visit([](const auto& held) { return held.size(); }, samples_);
    return {samples.width / layout_.step, samples.height};
  }

  /// Of a sample: 8 or 16.
  int bits() const { return samples_.index() == 0 ? 8 : 16; }

  bool has_mask() const { return !mask_.empty(); }
  const image_ref<std::uint8_t>& mask() const { return mask_; }

  /// The part of `size` whose top left pixel is (x, y), with that part of the mask.
  frame region(int x, int y, extent size) const {
    viennacl_ext::detail::require_inside(x, y, size, this->size());
    frame part;
    part.layout_ = layout_;
    std::visit(
        [&](const auto& held) {
          part.samples_ =
              held.region(x * layout_.step, y, {size.width * layout_.step, size.height});
        },
        samples_);
    if (has_mask())
      part.mask_ = mask_.region(x, y, size);
    return part;
  }

private:
  friend struct detail::frame_access;

  template <typename Sample>
  static image_ref<Sample> samples_of(const image_ref<basic_rgb<Sample>>& colours) {
    constexpr int channels = 3;
    const extent size{channels * colours.size().width, colours.size().height};
    if (const image<basic_rgb<Sample>>& held = colours.on_device(); !held.empty())
      return image<Sample>::wrap(held.context(), held.handle(), size, channels * held.pitch(),
                                 channels * held.offset());
    const host_view<const basic_rgb<Sample>>& held = colours.on_host();
    return host_view<const Sample>(reinterpret_cast<const Sample*>(held.row(0)), size,
                                   held.stride_bytes(), held.owner());
  }

  detail::any_samples samples_;
  detail::format_layout layout_;
  image_ref<std::uint8_t> mask_;
};

namespace detail {

struct frame_access {
  static const any_samples& samples(const frame& given) { return given.samples_; }
  static format_layout layout(const frame& given) { return given.layout_; }

  /// The same frame with its images elsewhere. Each function takes an image_ref, and gives an image
  /// with the same pixels.
  template <typename MoveSamples, typename MoveMask>
  static frame moved(const frame& given, MoveSamples move_samples, MoveMask move_mask) {
    frame result;
    result.layout_ = given.layout_;
    std::visit(
        [&](const auto& held) {
          result.samples_ = std::decay_t<decltype(held)>(move_samples(held));
        },
        given.samples_);
    if (given.has_mask())
      result.mask_ = move_mask(given.mask_);
    return result;
  }
};

inline bool is_grey(const frame& given) {
  return frame_access::layout(given).step == 1;
}

inline frame without_mask(const frame& given) {
  return {given, image_ref<std::uint8_t>()};
}

/// Of a frame that is on the device and has samples of this type.
template <typename Sample>
const image<Sample>& device_samples(const frame& given) {
  return std::get<image_ref<Sample>>(frame_access::samples(given)).on_device();
}

/// Calls `work` with the image of the samples of a frame that is on the device.
template <typename Work>
void visit_device_samples(const frame& given, Work work) {
  std::visit([&](const auto& held) { work(held.on_device()); }, frame_access::samples(given));
}

/// Waits for the parts that have to be downloaded.
inline frame to_host(const frame& given) {
  const auto download = [](const auto& held) { return held.to_host(); };
  return frame_access::moved(given, download, download);
}

/// Of its samples; its mask has its own.
inline viennacl_ext::detail::footprint footprint_of(const frame& given) {
  return std::visit([](const auto& held) { return viennacl_ext::detail::footprint_of(held); },
                    frame_access::samples(given));
}

/// Any depth will do for a `Sample` of void.
template <typename Sample>
void require_depth([[maybe_unused]] const frame& given, [[maybe_unused]] const char* taker) {
  static_assert(std::is_void_v<Sample> || std::is_same_v<Sample, std::uint8_t> ||
                    std::is_same_v<Sample, std::uint16_t>,
                "grey pixels are uint8_t or uint16_t");
  if constexpr (!std::is_void_v<Sample>)
    if (given.bits() != 8 * sizeof(Sample))
      throw argument_error(concat("the images have ", given.bits(), " bits, but ", taker, " takes ",
                                  8 * sizeof(Sample)));
}

inline void require_usable_in(const context& ctx, const frame& given) {
  visit_device_samples(
      given, [&](const auto& samples) { viennacl_ext::detail::require_usable_in(ctx, samples); });
  viennacl_ext::detail::require_usable_in(ctx, given.mask().on_device());
}

} // namespace detail
} // namespace viennacl_ext::imgproc

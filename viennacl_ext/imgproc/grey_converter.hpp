#pragma once

#include <viennacl_ext/core/detail/mapping.hpp>
#include <viennacl_ext/imgproc/frame.hpp>

namespace viennacl_ext::imgproc {

struct grey_params {
  bool mirror_x = false; ///< exchanges left and right
  bool mirror_y = false; ///< exchanges top and bottom
  /// How many bits of a 16-bit pixel are in use, from 8; brighter pixels become white.
  int input_bits = 16;
};

inline void validate(const grey_params& prm) {
  viennacl_ext::detail::require_between("input_bits", prm.input_bits, 8, 16);
}

/// Makes 8-bit grey of any frame. Colour becomes Rec. 601 luma.
class grey_converter {
public:
  using params = grey_params;

  explicit grey_converter(const context& ctx, const params& prm = {},
                          kernel_variant variant = kernel_variant::automatic)
      : params_(prm), map_(ctx, variant), program_(ctx, "grey",
                                                   {
                                                       viennacl_ext::detail::span_source,
#include <viennacl_ext/imgproc/kernels/luma.cl>
                                                       ,
#include <viennacl_ext/imgproc/kernels/grey.cl>
                                                   },
                                                   map_.span_options()) {
    validate(prm);
  }

  /// Enqueues the work. A frame on the host is uploaded straight from where it is, which waits for
  /// the queue and is fastest from a pinned host_buffer.
  void operator()(const frame& source, image<std::uint8_t>& grey) {
    std::visit([&](const auto& pixels) { convert(pixels, source, grey); },
               detail::frame_access::pixels(source));
  }

private:
  template <typename T>
  void convert(const viennacl_ext::detail::borrowed_image<T>& pixels, const frame& source,
               image<std::uint8_t>& grey) {
    const extent size = source.size();
    const detail::format_layout layout = detail::frame_access::layout(source);
    if (size.empty())
      throw argument_error("the frame is empty");
    image<T> uploaded;
    if (pixels.on_device == nullptr) {
      const extent used{size.width * layout.pixel_bytes, size.height};
      upload_.reserve(map_.ctx(), used.pixels() * sizeof(T));
      uploaded = image<T>::wrap(map_.ctx(), upload_.handle(), used);
      uploaded.upload(pixels.on_host.region(0, 0, used));
    } else if (pixels.on_device->handle() == grey.handle()) {
      throw argument_error("a frame cannot be turned to grey in its own buffer");
    }
    const image<T>& on_device = pixels.on_device != nullptr ? *pixels.on_device : uploaded;
    grey.ensure(map_.ctx(), size);
    const cl_int2 mirror{{params_.mirror_x, params_.mirror_y}};
    if constexpr (sizeof(T) == 1)
      of_bytes_(map_.pixels(size), on_device, layout.pixel_bytes, layout.red, size, mirror, grey);
    else
      of_words_(map_.pixels(size), on_device, params_.input_bits - 8, size, mirror, grey);
  }

  params params_;
  viennacl_ext::detail::mapping map_;
  program program_;
  kernel of_bytes_ = program_["grey_of_bytes"];
  kernel of_words_ = program_["grey_of_words"];
  viennacl_ext::detail::buffer upload_;
};

} // namespace viennacl_ext::imgproc

#pragma once
/// \file
/// Pixels of colour, and places in an image.

#include <viennacl_ext/core/host_image.hpp>

#include <cstdint>
#include <variant>

namespace viennacl_ext {

template <typename Sample>
struct basic_rgb {
  Sample red = 0;
  Sample green = 0;
  Sample blue = 0;
};

using rgb = basic_rgb<std::uint8_t>;
using rgb16 = basic_rgb<std::uint16_t>;

/// Grey or colour, of either depth, as files hold them.
using any_image = std::variant<host_image<std::uint8_t>, host_image<std::uint16_t>, host_image<rgb>,
                               host_image<rgb16>>;

inline extent size_of(const any_image& pixels) {
  return std::visit([](const auto& held) { return held.size(); }, pixels);
}

/// With 0 where its file says that it has no data. The mask is empty if there is no such place.
struct masked_image {
  any_image pixels;
  host_image<std::uint8_t> mask{};
};

/// A place in an image. Pixel centres are at whole coordinates. Kernels see a `float2`.
struct alignas(8) position {
  float x = 0;
  float y = 0;
};

namespace detail {

/// Rec. 601 luma.
inline unsigned luma(unsigned red, unsigned green, unsigned blue) {
  return (299 * red + 587 * green + 114 * blue + 500) / 1000;
}

/// A pixel as kernels see it: `channels` samples of the OpenCL type `name()`.
template <typename Pixel>
struct pixel_traits {
  using sample = Pixel;
  static constexpr int channels = 1;

  // Asserted here, as Clang would drop the whole class and add errors of its own.
  static const char* name() {
    static_assert(std::is_same_v<Pixel, std::uint8_t> || std::is_same_v<Pixel, std::uint16_t> ||
                      std::is_same_v<Pixel, float>,
                  "a pixel must be uint8_t, uint16_t, float, rgb or rgb16");
    return sizeof(Pixel) == 1 ? "uchar" : sizeof(Pixel) == 2 ? "ushort" : "float";
  }
};

template <typename Sample>
struct pixel_traits<basic_rgb<Sample>> : pixel_traits<Sample> {
  static constexpr int channels = 3;
};

} // namespace detail

/// Colour becomes Rec. 601 luma.
inline grey_image to_grey(const any_image& pixels) {
  return std::visit(
      [](const auto& held) -> grey_image {
        using traits = detail::pixel_traits<typename std::decay_t<decltype(held)>::value_type>;
        if constexpr (traits::channels == 1) {
          return held;
        } else {
          host_image<typename traits::sample> grey(held.size());
          auto* next = grey.begin();
          for (const auto& pixel : held)
            *next++ = detail::luma(pixel.red, pixel.green, pixel.blue);
          return grey;
        }
      },
      pixels);
}

} // namespace viennacl_ext

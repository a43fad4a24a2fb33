#pragma once
/// \file
/// Images in, and PNGs out. Everything here throws file_error.

#include <viennacl_ext/io/detail/jpeg.hpp>
#include <viennacl_ext/io/detail/netpbm.hpp>
#include <viennacl_ext/io/detail/png.hpp>
#include <viennacl_ext/io/detail/tiff.hpp>
#include <viennacl_ext/io/picture.hpp>

namespace viennacl_ext::io {

namespace detail {

inline any_image decode_image(const std::filesystem::path& path, colours use) {
  return decode_file(path, [&](file_format format) {
    switch (format) {
    case file_format::png:
      return png_reader(read_bytes(path)).read(use);
    case file_format::jpeg:
      return jpeg_reader(read_bytes(path)).read(use);
    case file_format::tiff:
      return tiff_reader(path).read(use);
    case file_format::pnm:
      return decode_pnm(read_bytes(path), use);
    default:
      throw format_error("not a PNG, JPEG, TIFF, PGM or PPM image");
    }
  });
}

} // namespace detail

/// Reads a PNG, JPEG, TIFF, PGM or PPM, told by its content. Alpha is ignored, and samples of more
/// than 8 bits give a 16-bit image.
inline any_image read_image(const std::filesystem::path& path) {
  return detail::decode_image(path, detail::colours::keep);
}

/// The same, with colour turned to grey.
inline grey_image read_grey(const std::filesystem::path& path) {
  any_image grey = detail::decode_image(path, detail::colours::to_grey);
  if (auto* deep = std::get_if<host_image<std::uint16_t>>(&grey))
    return std::move(*deep);
  return std::get<host_image<std::uint8_t>>(std::move(grey));
}

/// Reads an image of any depth as a mask: 0 where it is black, else 255.
inline host_image<std::uint8_t> read_mask(const std::filesystem::path& path) {
  return std::visit(
      [](const auto& grey) {
        host_image<std::uint8_t> mask(grey.size());
        std::transform(grey.begin(), grey.end(), mask.begin(),
                       [](unsigned pixel) { return pixel == 0 ? 0 : 255; });
        return mask;
      },
      read_grey(path));
}

/// Writes a host_image or host_view of `uint8_t`, `uint16_t`, rgb or rgb16.
template <typename Image>
void write_png(output_file& file, const Image& pixels) {
  using pixel = typename Image::value_type;
  static_assert(std::is_same_v<pixel, std::uint8_t> || std::is_same_v<pixel, std::uint16_t> ||
                std::is_same_v<pixel, rgb> || std::is_same_v<pixel, rgb16>);
  detail::encode_file(file, pixels.size(),
                      [&] { return detail::png_writer().encode<pixel>(pixels); });
}

template <typename Image>
void write_png(const std::filesystem::path& path, const Image& pixels) {
  detail::write_whole(path, [&](output_file& file) { write_png(file, pixels); });
}

} // namespace viennacl_ext::io

#pragma once
/// \file
/// Flow files: Middlebury's .flo and KITTI's PNG. Everything here throws file_error.

#include <viennacl_ext/core/printing.hpp>
#include <viennacl_ext/io/detail/flo.hpp>
#include <viennacl_ext/io/images.hpp>

namespace viennacl_ext::io {

using viennacl_ext::operator<<;

enum class flow_format { flo, kitti_png };

inline const char* to_string(flow_format format) {
  return viennacl_ext::detail::name_of(format, {"flo", "kitti_png"});
}

/// The format that a file of this name gets, by its extension in either case.
inline flow_format flow_format_of(const std::filesystem::path& path) {
  const std::string extension = extension_of(path);
  if (extension == ".flo")
    return flow_format::flo;
  if (extension == ".png")
    return flow_format::kitti_png;
  throw file_error(path, "the name of a flow file must end in .flo or .png");
}

namespace detail {

/// Red and green hold x and y; blue is 0 where they are unknown.
using kitti_flow_pixel = std::array<std::uint16_t, 3>;
inline constexpr float kitti_flow_scale = 64, kitti_flow_zero = 32768;

inline host_image<flow_vector> decode_kitti_flow(std::string_view file) {
  png_reader reader(file);
  const extent size = reader.read_header();
  if (!reader.is_colour() || reader.depth() != 16)
    throw format_error("a PNG of flow must be 16-bit colour, as KITTI's are");
  const host_image<std::uint16_t> samples = reader.read_samples<std::uint16_t>(size);
  host_image<flow_vector> vectors(size);
  const auto value = [](float sample) { return (sample - kitti_flow_zero) / kitti_flow_scale; };
  const std::uint16_t* pixel = samples.data();
  for (flow_vector& each : vectors) {
    each = pixel[2] != 0 ? flow_vector{value(pixel[0]), value(pixel[1])} : flow_vector::unknown();
    pixel += samples.width() / size.width;
  }
  return vectors;
}

inline std::string encode_kitti_flow(const host_view<const flow_vector>& vectors) {
  const auto sample = [](float value) {
    const double rounded = std::round(double{value} * kitti_flow_scale) + kitti_flow_zero;
    if (rounded < 0 || rounded > UINT16_MAX)
      throw format_error(
          concat("KITTI's PNG holds flow from -512 to below 512, not ", value, "; write a .flo"));
    return static_cast<std::uint16_t>(rounded);
  };
  host_image<kitti_flow_pixel> pixels(vectors.size());
  for (int y = 0; y < vectors.height(); ++y)
    for (int x = 0; x < vectors.width(); ++x)
      if (vectors(x, y).is_known())
        pixels(x, y) = {sample(vectors(x, y).x), sample(vectors(x, y).y), 1};
  return png_writer().encode<kitti_flow_pixel>(pixels);
}

} // namespace detail

/// Whether a file is a .flo or a 16-bit colour PNG, told by its content.
inline bool holds_flow(const std::filesystem::path& path) {
  using namespace detail;
  return decode_file(path, [&](file_format format) {
    if (format != file_format::png)
      return format == file_format::flo;
    const std::string file = read_bytes(path);
    png_reader reader(file);
    reader.read_header();
    return reader.is_colour() && reader.depth() == 16;
  });
}

/// Reads either format, told by its content. Unknown vectors become NaN.
inline host_image<flow_vector> read_flow(const std::filesystem::path& path) {
  using namespace detail;
  return decode_file(path, [&](file_format format) {
    if (format != file_format::flo && format != file_format::png)
      throw format_error("not a .flo or a KITTI PNG");
    return (format == file_format::flo ? decode_flo : decode_kitti_flow)(read_bytes(path));
  });
}

/// Writes the format that the file's name asks for. A value that it cannot hold is an error.
inline void write_flow(output_file& file, host_view<const flow_vector> vectors) {
  if (flow_format_of(file.path()) == flow_format::flo)
    return detail::write_flo(file, vectors);
  detail::encode_file(file, vectors.size(), [&] { return detail::encode_kitti_flow(vectors); });
}

inline void write_flow(const std::filesystem::path& path, host_view<const flow_vector> vectors) {
  detail::write_whole(path, [&](output_file& file) { write_flow(file, vectors); });
}

} // namespace viennacl_ext::io

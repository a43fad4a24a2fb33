#pragma once
/// \file
/// Middlebury's flow format: "PIEH", the width and the height, then x and y for each pixel, row
/// after row from the top. All are little-endian, of 32 bits. A size above 10⁹ means unknown.

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/io/detail/raster.hpp>

namespace viennacl_ext::io::detail {

inline constexpr std::size_t flo_header_bytes = 12;

inline host_image<flow_vector> decode_flo(std::string_view file) {
  if (file.size() < flo_header_bytes)
    throw format_error(cut_off);
  file.remove_prefix(flo_magic.size());
  const auto width = take_little_endian<std::uint32_t>(file);
  const auto height = take_little_endian<std::uint32_t>(file);
  host_image<flow_vector> vectors(
      claimed_size(width, height, file.size(), 1.0 / sizeof(flow_vector)));
  for (flow_vector& each : vectors) {
    each = {take_little_endian<float>(file), take_little_endian<float>(file)};
    if (!(std::abs(each.x) <= 1e9F && std::abs(each.y) <= 1e9F))
      each = flow_vector::unknown();
  }
  return vectors;
}

inline std::string encode_flo(host_view<const flow_vector> vectors) {
  std::string file(flo_magic);
  file.reserve(flo_header_bytes + vectors.size().pixels() * sizeof(flow_vector));
  append_little_endian<std::int32_t>(file, vectors.width());
  append_little_endian<std::int32_t>(file, vectors.height());
  for (int y = 0; y < vectors.height(); ++y)
    for (int x = 0; x < vectors.width(); ++x) {
      const flow_vector each = vectors(x, y).is_known() ? vectors(x, y) : flow_vector{1e10F, 1e10F};
      append_little_endian(file, each.x);
      append_little_endian(file, each.y);
    }
  return file;
}

} // namespace viennacl_ext::io::detail

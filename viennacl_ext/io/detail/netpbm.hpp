#pragma once
/// \file
/// PBM, PGM, PPM and PFM.

#include <viennacl_ext/io/detail/raster.hpp>

#include <charconv>
#include <cmath>
#include <vector>

namespace viennacl_ext::io::detail {

/// The text of a Netpbm file, after its two magic bytes.
class netpbm_text {
public:
  explicit netpbm_text(std::string_view file) : unread_(file.substr(2)) {}

  /// The next number, after any blanks and comments, of at most `digits` characters.
  template <typename T>
  T number(const char* what, std::size_t digits = 64) {
    skip_blanks();
    if (unread_.empty())
      throw format_error(cut_off);
    T value{};
    const auto [end, failure] =
        std::from_chars(unread_.data(), unread_.data() + std::min(digits, unread_.size()), value);
    if (failure != std::errc())
      throw format_error(concat("the ", what, " is not a valid number"));
    unread_.remove_prefix(end - unread_.data());
    return value;
  }

  extent size(double pixels_per_byte) {
    const auto width = number<std::uint64_t>("width");
    const auto height = number<std::uint64_t>("height");
    return claimed_size(width, height, unread_.size(), pixels_per_byte);
  }

  /// The binary data. One blank ends the header, but files also come with CRLF or stray spaces:
  /// those are skipped where the file's length shows that they are not data.
  std::string_view data(std::size_t bytes) const {
    if (unread_.size() <= bytes)
      throw format_error(cut_off);
    const std::size_t spare = unread_.size() - bytes;
    const bool longer_ending = unread_[0] != '\n' && unread_[spare - 1] == '\n' &&
                               unread_.find_first_not_of(blanks) >= spare;
    return unread_.substr(longer_ending ? spare : 1, bytes);
  }

private:
  static constexpr const char* blanks = " \t\r\n\v\f";

  void skip_blanks() {
    const auto skip_to = [&](std::size_t at) {
      unread_.remove_prefix(std::min(at, unread_.size()));
    };
    for (skip_to(unread_.find_first_not_of(blanks)); !unread_.empty() && unread_[0] == '#';
         skip_to(unread_.find_first_not_of(blanks)))
      skip_to(unread_.find_first_of("\r\n"));
  }

  std::string_view unread_;
};

inline host_image<std::uint8_t> decode_bitmap(netpbm_text text, bool binary) {
  host_image<std::uint8_t> grey(text.size(8));
  const std::size_t row_bytes = (grey.width() + 7) / 8;
  const std::string_view data = binary ? text.data(row_bytes * grey.height()) : "";
  for (int y = 0; y < grey.height(); ++y)
    for (int x = 0; x < grey.width(); ++x) {
      const bool black = binary ? (data[y * row_bytes + x / 8] & 0x80 >> x % 8) != 0
                                : text.number<unsigned>("pixel", 1) != 0;
      grey(x, y) = black ? 0 : 255;
    }
  return grey;
}

/// Samples of one byte are scaled to 255; wider ones keep their values.
template <typename T>
any_image decode_samples(netpbm_text text, extent size, int channels, unsigned white, bool binary,
                         colours use) {
  const std::size_t count = size.pixels() * channels;
  const auto* data = reinterpret_cast<const unsigned char*>(
      binary ? text.data(count * sizeof(T)).data() : nullptr);
  std::vector<T> samples(count);
  for (std::size_t i = 0; i < count; ++i) {
    const unsigned value = !binary          ? text.number<unsigned>("pixel")
                           : sizeof(T) == 1 ? data[i]
                                            : 256U * data[2 * i] + data[2 * i + 1];
    if (value > white)
      throw format_error(concat("a sample of ", value, " exceeds the header's maximum of ", white));
    samples[i] = static_cast<T>(sizeof(T) == 1 ? (value * 255 + white / 2) / white : value);
  }
  return packed(samples.data(), size, channels, channels == 3, use);
}

inline any_image decode_pnm(std::string_view file, colours use) {
  const int kind = file[1] - '1';
  const bool binary = kind >= 3;
  netpbm_text text(file);
  if (kind % 3 == 0)
    return decode_bitmap(text, binary);
  const extent size = text.size(1);
  const auto white = text.number<unsigned>("maximum");
  if (white == 0 || white > 65535)
    throw format_error(concat("the maximum must be from 1 to 65535, not ", white));
  const int channels = kind % 3 == 2 ? 3 : 1;
  if (white > 255)
    return decode_samples<std::uint16_t>(text, size, channels, white, binary, use);
  return decode_samples<std::uint8_t>(text, size, channels, white, binary, use);
}

/// Only the scale's sign counts, as the byte order. Rows are stored from the bottom up.
inline host_image<float> decode_pfm(std::string_view file) {
  if (file[1] == 'F')
    throw format_error("the PFM has three channels, but disparities have one");
  netpbm_text text(file);
  const extent size = text.size(1.0 / sizeof(float));
  const auto scale = text.number<double>("scale");
  if (!(scale < 0 || scale > 0))
    throw format_error("the PFM's scale must be negative or positive, to give the byte order");
  const auto row_bytes = static_cast<std::ptrdiff_t>(size.width * sizeof(float));
  const std::string_view data = text.data(size.pixels() * sizeof(float));

  host_image<float> pixels(size);
  for (int y = 0; y < size.height; ++y)
    std::memcpy(pixels.row(size.height - 1 - y), data.data() + y * row_bytes, row_bytes);
  if ((scale < 0) != host_is_little_endian())
    std::for_each(pixels.begin(), pixels.end(), reverse_bytes<float>);
  return pixels;
}

/// NaN is written as infinity, which is what Middlebury's tools take for unknown.
inline void write_pfm(output_file& file, host_view<const float> pixels) {
  const std::string header = concat("Pf\n", pixels.width(), ' ', pixels.height(), '\n',
                                    host_is_little_endian() ? "-1.0" : "1.0", '\n');
  write_float_rows(file, pixels.size(), header, pixels.width(), [&](int index, float* encoded) {
    const float* row = pixels.row(pixels.height() - 1 - index);
    std::transform(row, row + pixels.width(), encoded, [](float value) {
      // One instruction, where a test would be a branch that holes keep mispredicting.
      return value < INFINITY ? value : INFINITY;
    });
  });
}

} // namespace viennacl_ext::io::detail

#pragma once
/// \file
/// What the decoders share.

#include <viennacl_ext/core/pixels.hpp>
#include <viennacl_ext/io/detail/byte_order.hpp>
#include <viennacl_ext/io/file.hpp>

#include <array>
#include <csetjmp>
#include <cstdint>

namespace viennacl_ext::io::detail {

/// A fault in a file's contents. decode_file() adds the file's name.
class format_error : public error {
public:
  using error::error;
};

inline constexpr std::uint64_t max_side = 65535, max_pixels = INT32_MAX;
inline constexpr std::uintmax_t max_file_bytes = std::uintmax_t{1} << 34;
inline constexpr const char* cut_off = "the file is cut off";

/// Checks a header's claim before anything is allocated for it. No encoding of the format gets more
/// than `pixels_per_byte` out of the file's bytes.
inline extent claimed_size(std::uint64_t width, std::uint64_t height, std::uint64_t file_bytes,
                           double pixels_per_byte) {
  if (width == 0 || height == 0 || width > max_side || height > max_side)
    throw format_error(concat("the header gives a size of ", width, 'x', height,
                              "; each side must be from 1 to ", max_side));
  if (width * height > max_pixels)
    throw format_error(concat("the header gives a size of ", width, 'x', height, "; the limit is ",
                              max_pixels, " pixels"));
  if (static_cast<double>(width * height) > pixels_per_byte * static_cast<double>(file_bytes))
    throw format_error(
        concat(cut_off, ": it is too short for its ", width, 'x', height, " pixels"));
  return {static_cast<int>(width), static_cast<int>(height)};
}

/// What a decoder does with colour.
enum class colours { keep, to_grey };

/// From interleaved samples of grey or of colour; alpha is ignored.
template <typename T>
any_image packed(const T* samples, extent size, int channels, bool colour, colours use) {
  const auto each_pixel = [&](auto make) {
    host_image<decltype(make())> pixels(size);
    for (auto& pixel : pixels) {
      pixel = make();
      samples += channels;
    }
    return pixels;
  };
  if (colour && use == colours::keep)
    return each_pixel([&] { return basic_rgb<T>{samples[0], samples[1], samples[2]}; });
  return each_pixel([&] {
    return colour ? static_cast<T>(viennacl_ext::detail::luma(samples[0], samples[1], samples[2]))
                  : samples[0];
  });
}

/// libpng and libjpeg report errors by a long jump; this turns that into a format_error.
class c_errors {
public:
  /// `calls` is left by the jump, so it must hold nothing that needs destroying.
  template <typename Calls>
  void guard(Calls calls) {
    if (setjmp(jump_) != 0)
      throw format_error(message_.data());
    calls();
  }

  [[noreturn]] void fail(const char* message) {
    std::snprintf(message_.data(), message_.size(), "%s", message);
    std::longjmp(jump_, 1);
  }

private:
  std::jmp_buf jump_{};
  std::array<char, 256> message_{};
};

enum class file_format { png, jpeg, tiff, pnm, pfm, flo, unknown };

inline constexpr std::string_view flo_magic = "PIEH";

inline file_format format_of(std::string_view start) {
  const auto begins = [&](std::string_view magic) {
    return start.substr(0, magic.size()) == magic;
  };
  if (begins("\x89PNG"))
    return file_format::png;
  if (begins("\xFF\xD8"))
    return file_format::jpeg;
  if (begins("II") || begins("MM"))
    return file_format::tiff;
  if (begins("Pf") || begins("PF"))
    return file_format::pfm;
  if (begins(flo_magic))
    return file_format::flo;
  if (start.size() >= 2 && start[0] == 'P' && start[1] >= '1' && start[1] <= '6')
    return file_format::pnm;
  return file_format::unknown;
}

/// Calls `decode` with the format, told by content, and names the file in what it throws.
template <typename Decode>
auto decode_file(const std::filesystem::path& path, Decode decode) {
  const std::string start = read_bytes(path, 4);
  if (start.empty())
    throw file_error(path, "the file is empty");
  if (size_of(path) > max_file_bytes)
    throw file_error(path, concat("it is longer than the limit of ", max_file_bytes, " bytes"));
  try {
    return decode(format_of(start));
  } catch (const format_error& fault) {
    throw file_error(path, fault.what());
  }
}

inline void require_pixels(const output_file& file, extent size) {
  if (size.empty())
    throw file_error(file.path(), "an empty image cannot be written");
}

/// Writes `header`, and then what `encode_row(index, floats)` puts in a buffer of `row_floats` for
/// each row. It goes in pieces that stay in the cache, where a whole file would need fresh pages.
template <typename EncodeRow>
void write_float_rows(output_file& file, extent size, std::string_view header,
                      std::size_t row_floats, EncodeRow encode_row) {
  constexpr std::size_t piece_floats = 1 << 15;
  require_pixels(file, size);
  file.write(header);
  const int piece_rows = static_cast<int>(piece_floats / row_floats) + 1;
  std::vector<float> piece(piece_rows * row_floats);
  for (int first = 0; first < size.height; first += piece_rows) {
    const int rows = std::min(piece_rows, size.height - first);
    for (int i = 0; i < rows; ++i)
      encode_row(first + i, piece.data() + i * row_floats);
    file.write({reinterpret_cast<const char*>(piece.data()), rows * row_floats * sizeof(float)});
  }
}

/// Writes what `encode` makes of an image of `size`, and names the file in what it throws.
template <typename Encode>
void encode_file(output_file& file, extent size, Encode encode) {
  require_pixels(file, size);
  try {
    file.write(encode());
  } catch (const format_error& fault) {
    throw file_error(file.path(), fault.what());
  }
}

} // namespace viennacl_ext::io::detail

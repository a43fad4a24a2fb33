#include "output/fingerprint.hpp"

#include <array>
#include <fstream>
#include <iomanip>

#define XXH_INLINE_ALL
#include <xxhash.h>

namespace vclx {

fingerprint fingerprint_of_text(std::string_view text, fingerprint before) {
  return XXH3_64bits_withSeed(text.data(), text.size(), before);
}

std::optional<fingerprint> fingerprint_of_file(const fs::path& file) {
  constexpr std::uintmax_t bytes_at_each_end = 64 << 20;
  std::error_code failure;
  const std::uintmax_t length = fs::file_size(file, failure);
  if (failure)
    return std::nullopt;
  std::ifstream stream(file, std::ios::binary);
  std::array<char, 1 << 16> piece;
  fingerprint so_far = length;
  for (std::uintmax_t at = 0; at < length; at += piece.size()) {
    if (at == bytes_at_each_end && length > 2 * bytes_at_each_end) {
      at = length - bytes_at_each_end;
      stream.seekg(static_cast<std::streamoff>(at));
    }
    const auto bytes =
        static_cast<std::size_t>(std::min<std::uintmax_t>(piece.size(), length - at));
    if (!stream.read(piece.data(), static_cast<std::streamsize>(bytes)))
      return std::nullopt;
    so_far = fingerprint_of_text({piece.data(), bytes}, so_far);
  }
  return so_far;
}

fingerprint fingerprint_of_files(const std::vector<fs::path>& files, fingerprint before) {
  for (const fs::path& file : files)
    before = fingerprint_of_text(to_hex(fingerprint_of_file(file).value_or(0)), before);
  return before;
}

std::string to_hex(fingerprint value) {
  return concat(std::hex, std::setfill('0'), std::setw(2 * sizeof(value)), value);
}

} // namespace vclx

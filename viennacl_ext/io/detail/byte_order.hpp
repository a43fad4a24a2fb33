#pragma once

#include <algorithm>
#include <cstdint>
#include <cstring>
#include <string>
#include <string_view>

namespace viennacl_ext::io::detail {

inline bool host_is_little_endian() {
  const std::uint16_t one = 1;
  return *reinterpret_cast<const unsigned char*>(&one) == 1;
}

template <typename T>
void reverse_bytes(T& value) {
  std::reverse(reinterpret_cast<char*>(&value), reinterpret_cast<char*>(&value + 1));
}

template <typename T>
T take_little_endian(std::string_view& bytes) {
  T value{};
  bytes.remove_prefix(bytes.copy(reinterpret_cast<char*>(&value), sizeof(T)));
  if (!host_is_little_endian())
    reverse_bytes(value);
  return value;
}

template <typename T>
void append_little_endian(std::string& bytes, T value) {
  if (!host_is_little_endian())
    reverse_bytes(value);
  bytes.append(reinterpret_cast<const char*>(&value), sizeof(T));
}

} // namespace viennacl_ext::io::detail

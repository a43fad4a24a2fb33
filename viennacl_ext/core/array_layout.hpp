#pragma once

#include <viennacl_ext/core/host_image.hpp>

#include <array>
#include <climits>
#include <cstdint>

namespace viennacl_ext {

/// Where the elements of an image lie in another library's array, from its top left one.
struct array_layout {
  /// Rows, columns and channels.
  std::array<std::int64_t, 3> shape{};
  /// The bytes between neighbours along each axis. They may be 0 or negative.
  std::array<std::int64_t, 3> strides{};
  int element_bytes = 1;

  /// Of the same pixels as an image of bytes. Throws argument_error if there can be none.
  extent byte_extent() const {
    const auto [rows, columns, channels] = shape;
    if (std::min({rows, columns, channels, std::int64_t{element_bytes}}) < 1 || rows > INT_MAX ||
        columns > INT_MAX / channels / element_bytes)
      throw argument_error(
          concat("an array of ", rows, 'x', columns, 'x', channels, " is empty or too large"));
    return {static_cast<int>(columns * channels * element_bytes), static_cast<int>(rows)};
  }

  /// The offset of the lowest byte, which is not positive.
  std::int64_t lowest() const {
    std::int64_t offset = 0;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      offset += std::min<std::int64_t>(strides[axis], 0) * (shape[axis] - 1);
    return offset;
  }

  /// From the lowest byte to the highest.
  std::size_t spanned_bytes() const {
    std::size_t bytes = element_bytes;
    for (std::size_t axis = 0; axis < shape.size(); ++axis)
      bytes += std::abs(strides[axis]) * (shape[axis] - 1);
    return bytes;
  }
};

} // namespace viennacl_ext

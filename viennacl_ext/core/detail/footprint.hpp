#pragma once
/// \file
/// Which bytes an image covers, and whether two share any.

#include <viennacl_ext/core/detail/opencl.hpp>
#include <viennacl_ext/core/host_image.hpp>

#include <algorithm>
#include <cstdint>

namespace viennacl_ext::detail {

/// Where a buffer's first byte lies. Sub-buffers of one buffer have different handles but can share
/// its memory.
struct buffer_origin {
  cl_mem root = nullptr;
  std::size_t offset = 0;
};

inline buffer_origin origin_of(cl_mem memory) {
  auto* parent = query<cl_mem>(clGetMemObjectInfo, memory, CL_MEM_ASSOCIATED_MEMOBJECT);
  if (parent == nullptr)
    return {memory, 0};
  return {parent, query<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_OFFSET)};
}

/// Rows of bytes at rising addresses, in a buffer or, with no `root`, in the host's memory.
struct footprint {
  cl_mem root = nullptr;
  std::uint64_t first = 0, row_bytes = 0, stride = 0, rows = 0;

  bool empty() const { return rows == 0 || row_bytes == 0; }
  std::uint64_t end() const { return first + (rows - 1) * stride + row_bytes; }

  /// Whether it has a byte from `from` up to, but not including, `to`.
  bool touches(std::uint64_t from, std::uint64_t to) const {
    const std::uint64_t row =
        from < first + row_bytes ? 0 : (from - first - row_bytes) / stride + 1;
    return row < rows && first + row * stride < to;
  }

  friend bool operator==(const footprint& a, const footprint& b) {
    return a.root == b.root && a.first == b.first && a.row_bytes == b.row_bytes &&
           a.rows == b.rows && (a.stride == b.stride || a.rows == 1);
  }
};

template <typename T>
footprint footprint_of(const host_view<T>& pixels) {
  if (pixels.empty())
    return {};
  const T* lowest = pixels.row(pixels.stride_bytes() < 0 ? pixels.height() - 1 : 0);
  return {nullptr, reinterpret_cast<std::uintptr_t>(lowest), pixels.row_bytes(),
          static_cast<std::uint64_t>(std::abs(pixels.stride_bytes())),
          static_cast<std::uint64_t>(pixels.height())};
}

template <typename T>
footprint footprint_of(const host_image<T>& pixels) {
  return footprint_of(pixels.view());
}

/// Exact, so regions that lie side by side do not overlap.
inline bool overlap(const footprint& a, const footprint& b) {
  if (a.root != b.root || a.empty() || b.empty() || a.end() <= b.first || b.end() <= a.first)
    return false;
  for (std::uint64_t row = 0; row < a.rows; ++row)
    if (const std::uint64_t start = a.first + row * a.stride; b.touches(start, start + a.row_bytes))
      return true;
  return false;
}

} // namespace viennacl_ext::detail

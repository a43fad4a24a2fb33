#pragma once

#include <viennacl_ext/core/host_image.hpp>

namespace viennacl_ext::detail {

/// Fills holes as KITTI's development kit does before it scores. Each takes the `lesser` of the
/// nearest values in its row, and the first and the last row that have any are repeated outwards.
/// Empty rows between those stay so.
template <typename T, typename IsKnown, typename Lesser>
host_image<T> filled_as_by_devkit(const host_view<const T>& given, IsKnown is_known,
                                  Lesser lesser) {
  host_image<T> dense(given);
  int first_row = -1, last_row = -1;
  for (int y = 0; y < dense.height(); ++y) {
    T *const row = dense.row(y), *const end = row + dense.width();
    if (std::none_of(row, end, is_known))
      continue;
    first_row = first_row < 0 ? y : first_row;
    last_row = y;
    for (T* hole = std::find_if_not(row, end, is_known); hole != end;) {
      T* const after = std::find_if(hole, end, is_known);
      std::fill(hole, after,
                lesser(hole == row ? *after : hole[-1], after == end ? hole[-1] : *after));
      hole = std::find_if_not(after, end, is_known);
    }
  }
  for (int y = 0; y < dense.height() && first_row >= 0; ++y)
    if (y < first_row || y > last_row)
      std::copy_n(dense.row(std::clamp(y, first_row, last_row)), dense.width(), dense.row(y));
  return dense;
}

} // namespace viennacl_ext::detail

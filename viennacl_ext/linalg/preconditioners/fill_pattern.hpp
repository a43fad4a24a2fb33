#pragma once
/// \file
/// The analysis of incomplete factors, on the host.

#include <viennacl_ext/linalg/transfer.hpp>

#include <cmath>
#include <numeric>
#include <queue>

namespace viennacl_ext::linalg::detail {

/// Row and column i of the factors are `order[i]` of the matrix. Rows are sorted, and have a
/// diagonal.
struct fill_pattern {
  std::vector<cl_uint> order, ranks;
  std::vector<cl_uint> starts{0}, columns, diagonals;
};

/// Rows without a diagonal, such as constraints, go last, where elimination gives them one.
template <typename T>
std::vector<cl_uint> elimination_order(const compressed_rows<T>& a) {
  std::vector<cl_uint> order(a.rows());
  std::iota(order.begin(), order.end(), 0);
  const T least_share = std::sqrt(std::numeric_limits<T>::epsilon());
  std::stable_partition(order.begin(), order.end(), [&](cl_uint row) {
    T diagonal = 0, largest = 0;
    for (cl_uint k = a.starts[row]; k < a.starts[row + 1]; ++k) {
      diagonal += a.columns[k] == row ? a.values[k] : 0;
      largest = std::max(largest, std::abs(a.values[k]));
    }
    return std::abs(diagonal) > least_share * largest;
  });
  return order;
}

/// ILU(k): an entry of the matrix has level 0, and fill one more than the two that make it. Dense
/// rows would make the factors dense, so the fill that goes through them is left out.
template <typename T>
fill_pattern pattern_with_fill(const compressed_rows<T>& a, int most_level) {
  fill_pattern made;
  made.order = elimination_order(a);
  const auto size = static_cast<cl_uint>(a.rows());
  made.ranks.resize(size);
  for (cl_uint i = 0; i < size; ++i)
    made.ranks[made.order[i]] = i;

  constexpr cl_uchar absent = 255;
  constexpr std::size_t dense_factor = 16, least_dense = 256;
  const std::size_t dense =
      std::max(least_dense, dense_factor * a.columns.size() / std::max(size, 1U));
  std::vector<cl_uchar> levels, level_in_row(size, absent);
  std::priority_queue<cl_uint, std::vector<cl_uint>, std::greater<>> waiting;
  const auto offer = [&](cl_uint column, int level) {
    if (level_in_row[column] == absent)
      waiting.push(column);
    level_in_row[column] = std::min<int>(level_in_row[column], level);
  };
  for (cl_uint row = 0; row < size; ++row) {
    offer(row, 0);
    for (cl_uint k = a.starts[made.order[row]]; k < a.starts[made.order[row] + 1]; ++k)
      offer(made.ranks[a.columns[k]], 0);
    // Fill lies to the right of the entry that makes it, so the columns come out sorted.
    while (!waiting.empty()) {
      const cl_uint column = waiting.top();
      waiting.pop();
      const int level = std::exchange(level_in_row[column], absent);
      if (column == row)
        made.diagonals.push_back(made.columns.size());
      made.columns.push_back(column);
      levels.push_back(level);
      if (column >= row || level >= most_level ||
          made.starts[column + 1] - made.diagonals[column] > dense)
        continue;
      for (cl_uint k = made.diagonals[column] + 1; k < made.starts[column + 1]; ++k)
        if (level + levels[k] < most_level)
          offer(made.columns[k], level + levels[k] + 1);
    }
    require_sparse_size(size, size, made.columns.size());
    made.starts.push_back(made.columns.size());
  }
  return made;
}

/// The rows of a triangular solve by levels, each of which needs only those before it.
struct level_schedule {
  std::vector<cl_uint> starts, rows;

  level_schedule(const fill_pattern& f, bool is_upper) : rows(f.order.size()) {
    const auto size = static_cast<cl_uint>(rows.size());
    std::vector<cl_uint> levels(size);
    starts.assign(1, 0);
    for (cl_uint turn = 0; turn < size; ++turn) {
      const cl_uint row = is_upper ? size - 1 - turn : turn;
      for (cl_uint k = is_upper ? f.diagonals[row] + 1 : f.starts[row];
           k < (is_upper ? f.starts[row + 1] : f.diagonals[row]); ++k)
        levels[row] = std::max(levels[row], levels[f.columns[k]] + 1);
      starts.resize(std::max<std::size_t>(starts.size(), levels[row] + 2));
      ++starts[levels[row] + 1];
    }
    std::partial_sum(starts.begin(), starts.end(), starts.begin());
    std::vector<cl_uint> next = starts;
    for (cl_uint row = 0; row < size; ++row)
      rows[next[levels[row]]++] = row;
  }
};

} // namespace viennacl_ext::linalg::detail

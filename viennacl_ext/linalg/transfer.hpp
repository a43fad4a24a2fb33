#pragma once
/// \file
/// Sparse and dense matrices, and vectors, to and from the host. All of these wait.

#include <viennacl_ext/linalg/detail/sparse_operand.hpp>
#include <viennacl_ext/linalg/matrix_vector.hpp>

namespace viennacl_ext::linalg {

/// A sparse matrix on the host. Row i has the entries from `starts[i]` up to `starts[i + 1]`, in
/// any order; entries in one place add up.
template <typename T>
struct compressed_rows {
  std::size_t width = 0;
  std::vector<cl_uint> starts{0}, columns{};
  std::vector<T> values{};

  std::size_t rows() const { return starts.empty() ? 0 : starts.size() - 1; }
};

namespace detail {

/// Indices have 32 bits, of which multigrid's aggregation keeps three for itself.
inline void require_sparse_size(std::size_t rows, std::size_t width, std::size_t entries) {
  constexpr std::size_t most_rows = (1U << 29) - 1;
  if (std::max(rows, width) > most_rows || entries >= CL_UINT_MAX)
    throw argument_error(concat("the matrix is ", rows, 'x', width, " with ", entries,
                                " entries; at most ", most_rows, " rows and columns and ",
                                CL_UINT_MAX - 1, " entries are possible"));
}

template <typename Start>
void require_rising(std::size_t rows, const Start* starts) {
  if (starts[0] != 0)
    throw argument_error(concat("the first row starts at ", starts[0], ": count from 0"));
  if (const Start* fall = std::is_sorted_until(starts, starts + rows + 1);
      fall != starts + rows + 1)
    throw argument_error(concat("row ", fall - starts - 1, " ends before it starts"));
}

template <typename Index>
void require_within(std::size_t width, const Index* columns, std::size_t entries) {
  const Index* end = columns + entries;
  const Index* outside = std::find_if(
      columns, end, [&](Index column) { return static_cast<std::size_t>(column) >= width; });
  if (outside != end)
    throw argument_error(concat("entry ", outside - columns, " is in column ", *outside,
                                ", but the matrix has ", width, ", counted from 0"));
}

/// Without values.
template <typename T, typename Start, typename Index>
compressed_rows<T> checked_pattern(std::size_t rows, std::size_t width, const Start* starts,
                                   const Index* columns) {
  require_rising(rows, starts);
  const auto entries = static_cast<std::size_t>(starts[rows]);
  require_sparse_size(rows, width, entries);
  require_within(width, columns, entries);
  return {width, {starts, starts + rows + 1}, {columns, columns + entries}};
}

template <typename T>
void require_complete(const compressed_rows<T>& a) {
  if (a.starts.empty() || a.columns.size() != a.starts.back() ||
      a.values.size() != a.columns.size())
    throw argument_error("the columns and the values must be as many as the last start says");
}

/// With these `values` in place of the matrix's own.
template <typename T>
sparse_operand<T> uploaded(const context& ctx, const compressed_rows<T>& a, const T* values) {
  sparse_operand<T> made;
  made.rows = static_cast<cl_long>(a.rows());
  made.width = static_cast<cl_long>(a.width);
  made.entries = a.starts.back();
  made.starts = uploaded(ctx, a.starts);
  made.columns = uploaded(ctx, a.columns);
  made.values = array_of<T>(ctx, made.entries);
  write_array(ctx, made.values.handle(), values, made.entries);
  return made;
}

template <typename T>
sparse_operand<T> uploaded(const context& ctx, const compressed_rows<T>& a) {
  return uploaded(ctx, a, a.values.data());
}

template <typename T>
compressed_rows<T> downloaded(const context& ctx, const sparse_operand<T>& a) {
  return {static_cast<std::size_t>(a.width), downloaded<cl_uint>(ctx, a.starts, a.rows + 1),
          downloaded<cl_uint>(ctx, a.columns, a.entries), downloaded<T>(ctx, a.values, a.entries)};
}

template <typename T>
std::vector<T> downloaded(const vector_operand<T>& x) {
  if (x.size == 0)
    return {};
  const safe_input<T> dense(x, vector_operand<T>(), /*always_copy=*/x.layout.stride != 1);
  return downloaded<T>(context(*x.owner), buffer(dense.memory), x.size,
                       static_cast<cl_long>(dense.layout.start));
}

} // namespace detail

/// From arrays as SciPy, PETSc and AMGCL keep them, counted from 0, with indices of any integer
/// type. Throws argument_error for starts that fall, and for a column outside the matrix.
template <typename T, typename Start, typename Index>
viennacl::compressed_matrix<T> to_device(const context& ctx, std::size_t rows, std::size_t width,
                                         const Start* starts, const Index* columns,
                                         const T* values) {
  static_assert(std::is_integral_v<Start> && std::is_integral_v<Index>,
                "starts and columns are integers");
  detail::require_precision<T>(ctx.device());
  const compressed_rows<T> pattern = detail::checked_pattern<T>(rows, width, starts, columns);
  return detail::as_viennacl(ctx, detail::uploaded(ctx, pattern, values));
}

/// A copy of the same arrays on the host, with the same checks.
template <typename T, typename Start, typename Index>
compressed_rows<T> to_compressed_rows(std::size_t rows, std::size_t width, const Start* starts,
                                      const Index* columns, const T* values) {
  compressed_rows<T> made = detail::checked_pattern<T>(rows, width, starts, columns);
  made.values.assign(values, values + made.columns.size());
  return made;
}

template <typename T>
viennacl::compressed_matrix<T> to_device(const context& ctx, const compressed_rows<T>& a) {
  detail::require_complete(a);
  return to_device(ctx, a.rows(), a.width, a.starts.data(), a.columns.data(), a.values.data());
}

template <typename T>
viennacl::vector<T> to_device(const context& ctx, const std::vector<T>& values) {
  detail::require_precision<T>(ctx.device());
  viennacl::vector<T> made(values.size(), viennacl::context(ctx.viennacl()));
  detail::write_array(ctx, detail::vector_operand<T>(made).memory, values.data(), values.size());
  return made;
}

/// A dense matrix from its columns, one after the other. It is not padded, so that a few long
/// columns take no more memory than they need.
template <typename T>
viennacl::matrix_base<T> to_device(const context& ctx, std::size_t rows, std::size_t columns,
                                   const T* values) {
  detail::require_precision<T>(ctx.device());
  const detail::buffer memory = detail::array_of<T>(ctx, static_cast<cl_long>(rows * columns));
  detail::write_array(ctx, memory.handle(), values, rows * columns);
  return viennacl::matrix_base<T>(memory.handle(), rows, columns, /*is_row_major=*/false,
                                  viennacl::context(ctx.viennacl()));
}

/// Its columns, one after the other.
template <typename T>
std::vector<T> to_host(const viennacl::matrix_base<T>& a) {
  const detail::matrix_operand<T> given(a);
  if (given.memory == nullptr)
    return {};
  detail::buffer copy;
  detail::kernels_for<detail::matrix_kernels<T>>(*given.owner).copy(given.transposed(), copy);
  return detail::downloaded<T>(context(*given.owner), copy,
                               given.layout.rows * given.layout.columns);
}

template <typename T, unsigned Alignment>
compressed_rows<T> to_host(const viennacl::compressed_matrix<T, Alignment>& a) {
  const context ctx = detail::context_of(a);
  return detail::downloaded(ctx, detail::sparse_operand<T>::counted(ctx, a));
}

template <typename T>
std::vector<T> to_host(const viennacl::vector_base<T>& x) {
  return detail::downloaded<T>(detail::vector_operand<T>(x));
}

/// Gives `a` new values in its pattern, in the order of its entries. Then update() what was made
/// from it.
template <typename T, unsigned Alignment>
void set_values(viennacl::compressed_matrix<T, Alignment>& a, const T* values, std::size_t count) {
  const context ctx = detail::context_of(a);
  const auto target = detail::sparse_operand<T>::counted(ctx, a);
  detail::require_size("the list of values", static_cast<cl_long>(count), target.entries);
  detail::write_array(ctx, target.values.handle(), values, count);
}

template <typename T, unsigned Alignment>
void set_values(viennacl::compressed_matrix<T, Alignment>& a, const std::vector<T>& values) {
  set_values(a, values.data(), values.size());
}

/// A view of them, for a code that assembles on the device.
template <typename T, unsigned Alignment>
viennacl::vector_base<T> values_of(viennacl::compressed_matrix<T, Alignment>& a) {
  return viennacl::vector_base<T>(a.handle(), a.nnz(), 0, 1);
}

} // namespace viennacl_ext::linalg

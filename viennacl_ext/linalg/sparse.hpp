#pragma once
/// \file
/// Products with a viennacl::compressed_matrix, and its transpose. The time does not depend on how
/// the entries are spread over the rows.

#include <viennacl_ext/linalg/detail/pattern_kernels.hpp>
#include <viennacl_ext/linalg/matrix_vector.hpp>

namespace viennacl_ext::linalg {

namespace detail {

template <typename T>
void multiply_sparse(const vector_operand<T>& y, const sparse_operand<T>& a,
                     const vector_operand<T>& x, T alpha, T beta) {
  require_size("the factor", x.size, a.width);
  require_size("the product", y.size, a.rows);
  require_apart(y, {a.values.handle(), a.starts.handle(), a.columns.handle()});
  // The kernel's offsets into x are unsigned.
  const bool backwards = x.layout.stride < 0;
  if (y.size > 0)
    kernels_for<sparse_kernels<T>>(*y.owner).multiply(y, a, safe_input<T>(x, y, backwards),
                                                      {alpha, beta});
}

template <typename T>
void multiply_sparse(const matrix_operand<T>& y, const sparse_operand<T>& a, matrix_operand<T> x,
                     T alpha, T beta) {
  if (a.width != x.layout.rows || y.layout.rows != a.rows || y.layout.columns != x.layout.columns)
    throw argument_error(
        concat("matrices of ", a.shape(), " and ", x.shape(), " have no product of ", y.shape()));
  require_apart(y, {a.values.handle(), a.starts.handle(), a.columns.handle()});
  if (y.memory == nullptr)
    return;
  buffer copy;
  if (may_overlap(x, y) || x.layout.row_step < 0)
    x = kernels_for<matrix_kernels<T>>(*y.owner).copy(x, copy);
  auto& kernels = kernels_for<sparse_kernels<T>>(*y.owner);
  if (a.entries > 0)
    kernels.multiply(
        y.column(0), a, x.column(0), {alpha, beta}, nullptr,
        {static_cast<cl_int>(x.layout.columns), x.layout.column_step, y.layout.column_step});
  else
    for (cl_long column = 0; column < y.layout.columns; ++column)
      kernels.multiply(y.column(column), a, {}, {alpha, beta});
}

/// `rows_for(ctx)` gives the matrix, which is or comes from `a`.
template <typename Out, typename T, unsigned Alignment, typename X, typename Rows>
void checked_sparse_product(Out& y, const viennacl::compressed_matrix<T, Alignment>& a, const X& x,
                            T alpha, T beta, const Rows& rows_for) {
  constexpr operand_kind kind = vector_or_matrix<X>;
  if constexpr (accepted<of_precision<T>, operand_slot<kind, Out>, operand_slot<kind, X>>()) {
    using dense =
        std::conditional_t<kind == operand_kind::matrix, matrix_operand<T>, vector_operand<T>>;
    const dense out(y), in(x);
    if (out.owner == nullptr && in.owner == nullptr && a.size1() + a.size2() == 0)
      return;
    const context& ctx =
        kernels_for<sparse_kernels<T>>(common_owner({out, placement_of(&a), in})).ctx();
    multiply_sparse<T>(out, rows_for(ctx), in, alpha, beta);
  }
}

} // namespace detail

/// y = alpha A x + beta y, for vectors, or for the columns of dense matrices at once. Enqueues and
/// returns; `x` and `y` may overlap, and with a `beta` of 0 the old values are never read.
template <typename Out, typename T, unsigned Alignment, typename X>
void multiply(Out&& y, const viennacl::compressed_matrix<T, Alignment>& a, const X& x,
              detail::element_t<Out> alpha = 1, detail::element_t<Out> beta = 0) {
  detail::checked_sparse_product(
      y, a, x, static_cast<T>(alpha), static_cast<T>(beta),
      [&](const context& ctx) { return detail::sparse_operand<T>(ctx, a); });
}

/// The same with viennacl::trans(A). Each call transposes A and waits: for many, keep transpose(A).
template <typename Out, typename T, unsigned Alignment, typename X>
void multiply(Out&& y, const detail::transposed_sparse<T, Alignment>& a, const X& x,
              detail::element_t<Out> alpha = 1, detail::element_t<Out> beta = 0) {
  detail::checked_sparse_product(y, a.lhs(), x, static_cast<T>(alpha), static_cast<T>(beta),
                                 [&](const context& ctx) {
                                   return detail::pattern_kernels<T>(ctx).transposed(
                                       detail::sparse_operand<T>::counted(ctx, a.lhs()));
                                 });
}

/// Aᵀ, with sorted rows. Made on the device; waits.
template <typename T, unsigned Alignment>
viennacl::compressed_matrix<T> transpose(const viennacl::compressed_matrix<T, Alignment>& a) {
  const context ctx = detail::context_of(a);
  return detail::as_viennacl(
      ctx, detail::pattern_kernels<T>(ctx).transposed(detail::sparse_operand<T>::counted(ctx, a)));
}

/// A B, with sorted rows. Made on the device; waits. Entries that cancel stay, as zeros.
template <typename T, unsigned Left, unsigned Right>
viennacl::compressed_matrix<T> product(const viennacl::compressed_matrix<T, Left>& a,
                                       const viennacl::compressed_matrix<T, Right>& b) {
  const context ctx = detail::context_of(a);
  detail::common_owner({detail::placement_of(&a), detail::placement_of(&b)});
  const auto first = detail::sparse_operand<T>::counted(ctx, a),
             second = detail::sparse_operand<T>::counted(ctx, b);
  if (first.width != second.rows)
    throw argument_error(
        concat("matrices of ", first.shape(), " and ", second.shape(), " have no product"));
  const detail::pattern_kernels<T> kernels(ctx);
  return detail::as_viennacl(ctx, kernels.product(first, kernels.sorted(second)));
}

} // namespace viennacl_ext::linalg

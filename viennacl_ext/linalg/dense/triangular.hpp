#pragma once

#include <viennacl_ext/linalg/dense/factor_kernels.hpp>

namespace viennacl_ext::linalg {

/// b = T⁻¹ b, for a vector or a matrix's columns, where T is that `half` of `a` or of
/// viennacl::trans(a): BLAS's trsm. Enqueues and returns; a zero on the diagonal gives infinities.
template <typename Matrix, typename Out>
void solve_triangular(const Matrix& a, triangle half, Out&& b) {
  using real = detail::element_t<Matrix>;
  if constexpr (detail::accepted<detail::as_matrix<Matrix>,
                                 detail::operand_slot<detail::vector_or_matrix<Out>, Out>>()) {
    detail::matrix_operand<real> t(a);
    const detail::matrix_operand<real> sides(b);
    detail::require_size("a row of the triangle", t.layout.columns, t.layout.rows);
    detail::require_size("the right-hand side", sides.layout.rows, t.layout.rows);
    if (sides.memory == nullptr)
      return;
    viennacl::ocl::context& owner = detail::common_owner({t, sides});
    detail::buffer copy;
    if (may_overlap(t, sides))
      t = detail::kernels_for<detail::matrix_kernels<real>>(owner).copy(t, copy);
    detail::kernels_for<detail::factor_kernels<real>>(owner).solve(t, half, sides);
  }
}

} // namespace viennacl_ext::linalg

#pragma once

#include <viennacl_ext/linalg/detail/row_kernels.hpp>
#include <viennacl_ext/linalg/scaled_sum.hpp>

namespace viennacl_ext::linalg {

/// The inverse of a matrix's diagonal, as an object. The solvers have it built in, which is faster.
template <typename T>
class jacobi {
public:
  template <unsigned Alignment>
  explicit jacobi(const viennacl::compressed_matrix<T, Alignment>& a)
      : map_(detail::context_of(a)), rows_(map_.ctx()) {
    update(a);
  }

  /// For new values. Waits.
  template <unsigned Alignment>
  void update(const viennacl::compressed_matrix<T, Alignment>& a) {
    detail::require_square(a);
    map_.require_here({detail::placement_of(&a)});
    size_ = 0;
    rows_.survey(detail::sparse_operand<T>(map_.ctx(), a), survey_);
    size_ = a.size1();
  }

  /// z = D⁻¹ r; the two may overlap. Enqueues and returns.
  void apply(const viennacl::vector_base<T>& r, viennacl::vector_base<T>& z) const {
    const detail::vector_operand<T> out = map_.checked(z, size_);
    rows_.scale(out, survey_.inverse_diagonal.handle(),
                detail::safe_input<T>(map_.checked(r, size_), out));
  }

private:
  detail::pack_mapping<T> map_;
  detail::row_kernels<T> rows_;
  detail::row_survey survey_;
  std::size_t size_ = 0;
};

} // namespace viennacl_ext::linalg

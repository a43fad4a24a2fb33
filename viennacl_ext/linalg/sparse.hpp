#pragma once
/// \file
/// Products with a viennacl::compressed_matrix.

#include <viennacl_ext/linalg/scaled_sum.hpp>

#include <viennacl/compressed_matrix.hpp>

namespace viennacl_ext::linalg {

namespace detail {

template <typename T>
struct sparse_operand : placement {
  cl_mem starts, columns;
  cl_long rows, nonzeros;

  template <unsigned Alignment>
  explicit sparse_operand(const viennacl::compressed_matrix<T, Alignment>& matrix)
      : placement(matrix.handle(), matrix.nnz() == 0),
        starts(placement(matrix.handle1(), matrix.nnz() == 0).memory),
        columns(placement(matrix.handle2(), matrix.nnz() == 0).memory),
        rows(static_cast<cl_long>(matrix.size1())), nonzeros(static_cast<cl_long>(matrix.nnz())) {}
};

template <typename T>
class sparse_kernels {
public:
  explicit sparse_kernels(const context& ctx) : map_(ctx) {}

  /// Returns how many partial sums of x . y it leaves in `partials`, if that is not null.
  int multiply(const vector_operand<T>& y, const sparse_operand<T>& a, const vector_operand<T>& x,
               cl_mem partials) {
    const int groups = map_.reducing_groups(a.rows + a.nonzeros);
    const auto launch = [&](const kernel& product, auto... own) {
      product(map_.groups(groups), starts_of(a), a.columns, a.memory, a.rows, x.memory, x.layout,
              y.memory, y.layout, partials, own...);
    };
    const cl_uint lanes = map_.lanes_for(long_rows_, a.nonzeros / a.rows, 6);
    if (lanes == 1)
      launch(short_rows_);
    else
      launch(long_rows_, lanes);
    return groups;
  }

  void diagonal(const vector_operand<T>& out, const sparse_operand<T>& a) {
    diagonal_(map_.elementwise(a.rows), starts_of(a), a.columns, a.memory, a.rows, out.memory,
              out.layout);
  }

private:
  /// A matrix with no entries need not have any memory.
  cl_mem starts_of(const sparse_operand<T>& a) {
    if (a.nonzeros > 0)
      return a.starts;
    if (const std::size_t bytes = (a.rows + 1) * sizeof(cl_uint); zeros_.bytes() < bytes) {
      const buffer grown(map_.ctx(), bytes);
      grown.fill(map_.ctx(), 0);
      zeros_ = grown; // only now, as the fill may fail
    }
    return zeros_.handle();
  }

  pack_mapping<T> map_;
  program program_ = map_.build("sparse", {
#include <viennacl_ext/linalg/kernels/sparse.cl>
                                          });
  kernel short_rows_ = program_["multiply_short_rows"];
  kernel long_rows_ = program_["multiply_long_rows"];
  kernel diagonal_ = program_["sparse_diagonal"];
  buffer zeros_;
};

template <typename T>
void multiply_sparse(const vector_operand<T>& y, const sparse_operand<T>& a, cl_long columns,
                     const vector_operand<T>& x) {
  require_size("the factor", x.size, columns);
  require_size("the product", y.size, a.rows);
  require_apart(y, {a.memory, a.starts, a.columns});
  // The kernel's offsets into x are unsigned.
  const bool backwards = x.layout.stride < 0;
  if (y.size > 0)
    kernels_for<sparse_kernels<T>>(common_owner({y, a, x}))
        .multiply(y, a, safe_input<T>(x, y, backwards), nullptr);
}

} // namespace detail

/// y = A x. Enqueues and returns; `x` and `y` may overlap.
template <typename Out, typename T, unsigned Alignment, typename X>
void multiply(Out&& y, const viennacl::compressed_matrix<T, Alignment>& a, const X& x) {
  if constexpr (detail::accepted<detail::of_precision<T>, detail::as_vector<Out>,
                                 detail::as_vector<X>>())
    detail::multiply_sparse<T>(y, detail::sparse_operand<T>(a), static_cast<cl_long>(a.size2()), x);
}

} // namespace viennacl_ext::linalg

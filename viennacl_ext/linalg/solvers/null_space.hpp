#pragma once

#include <viennacl_ext/linalg/detail/halo.hpp>
#include <viennacl_ext/linalg/detail/host_algebra.hpp>
#include <viennacl_ext/linalg/detail/row_kernels.hpp>
#include <viennacl_ext/linalg/scaled_sum.hpp>
#include <viennacl_ext/linalg/transfer.hpp>

#include <cmath>

namespace viennacl_ext::linalg::detail {

/// Vectors that a matrix and its transpose take to 0.
template <typename T>
class null_space {
public:
  /// `columns` are orthonormal, over all `parts`.
  null_space(const context& ctx, sparse_operand<T> columns, team parts = {})
      : ctx_(ctx), parts_(std::move(parts)), kernels_(ctx), columns_(std::move(columns)),
        rows_(pattern_kernels<T>(ctx).transposed(columns_)) {
    kernels_.prepare(columns_);
    kernels_.prepare(rows_);
    shares_.resize(ctx, columns_.width);
    is_disjoint_ = parts_.least(columns_.entries <= columns_.rows ? 1 : 0) == 1;
  }

  /// From any vectors that span it.
  static null_space spanned_by(const context& ctx, const matrix_operand<T>& vectors,
                               const team& parts = {}) {
    const cl_long size = vectors.layout.rows;
    host_vectors basis;
    for (cl_long j = 0; j < vectors.layout.columns; ++j) {
      const std::vector<T> given = downloaded(vectors.column(j));
      if (std::vector<double> own(given.begin(), given.end());
          orthonormalise(own, basis, std::sqrt(std::numeric_limits<T>::epsilon()), parts))
        basis.push_back(std::move(own));
    }
    if (basis.empty())
      throw argument_error("the null space's vectors are all zero or not finite");
    require_sparse_size(size, basis.size(), size * basis.size());
    compressed_rows<T> made{basis.size()};
    for (cl_long i = 0; i < size; ++i) {
      for (cl_uint j = 0; j < basis.size(); ++j) {
        made.columns.push_back(j);
        made.values.push_back(static_cast<T>(basis[j][i]));
      }
      made.starts.push_back(made.columns.size());
    }
    return {ctx, uploaded(ctx, made), parts};
  }

  cl_long size() const { return columns_.rows; }
  cl_long dimension() const { return columns_.width; }

  /// Takes away the part of `x` that lies in it.
  void remove_from(const vector_operand<T>& x) {
    project(shares_, x);
    kernels_.multiply(x, columns_, shares_, {-1, 1});
  }

  /// Whether no two of its vectors share a row.
  bool is_disjoint() const { return is_disjoint_; }

  /// Of disjoint vectors N: makes `x` orthogonal to them by the change that is least in a norm with
  /// the weights W. That is W⁻² N G⁻¹ Nᵀ x, with the diagonal G = Nᵀ W⁻² N.
  void remove_least_from(const vector_operand<T>& x, cl_mem inverse_weights,
                         const row_kernels<T>& diagonals, const vector_operand<T>& work) {
    const auto spread = [&](const own_vector<T>& shares) {
      kernels_.multiply(work, columns_, shares);
      for (int power = 0; power < 2; ++power)
        diagonals.scale(work, inverse_weights, work);
    };
    own_vector<T> probe, inverse;
    for (own_vector<T>* each : {&probe, &inverse})
      each->resize(ctx_, dimension());
    diagonals.fill_randomly(probe, 0);
    spread(probe);
    project(inverse, work);
    diagonals.invert(buffer(inverse.handle()), dimension());
    diagonals.scale(probe, inverse.handle(), probe);
    project(shares_, x);
    diagonals.scale(shares_, probe.handle(), shares_);
    spread(shares_);
    sum_terms<T>(x, {{{1, x}, {-1, work}}}, 2);
  }

private:
  void project(const vector_operand<T>& shares, const vector_operand<T>& x) {
    kernels_.multiply(shares, rows_, x);
    add_over_parts(parts_, shares);
  }

  context ctx_;
  team parts_;
  sparse_kernels<T> kernels_;
  sparse_operand<T> columns_, rows_;
  own_vector<T> shares_;
  bool is_disjoint_ = false;
};

} // namespace viennacl_ext::linalg::detail

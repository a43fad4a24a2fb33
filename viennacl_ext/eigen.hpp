#pragma once
/// \file
/// Eigen's matrices and vectors to the device and back. Needs Eigen; the linear algebra itself does
/// not.

#include <viennacl_ext/linalg/transfer.hpp>

#include <Eigen/Dense>
#include <Eigen/SparseCore>

namespace viennacl_ext::linalg {

/// Of any sparse matrix or expression, in either order, compressed or not.
template <typename Derived>
viennacl::compressed_matrix<typename Derived::Scalar>
to_device(const context& ctx, const Eigen::SparseMatrixBase<Derived>& a) {
  Eigen::SparseMatrix<typename Derived::Scalar, Eigen::RowMajor, typename Derived::StorageIndex>
      rows = a;
  rows.makeCompressed();
  return to_device(ctx, rows.rows(), rows.cols(), rows.outerIndexPtr(), rows.innerIndexPtr(),
                   rows.valuePtr());
}

/// A viennacl::vector for a vector, and else a dense matrix.
template <typename Derived>
auto to_device(const context& ctx, const Eigen::MatrixBase<Derived>& a) {
  using real = typename Derived::Scalar;
  const Eigen::MatrixX<real> columns = a;
  if constexpr (Derived::IsVectorAtCompileTime)
    return to_device(ctx, std::vector<real>(columns.data(), columns.data() + columns.size()));
  else
    return to_device(ctx, columns.rows(), columns.cols(), columns.data());
}

template <typename T, unsigned Alignment>
Eigen::SparseMatrix<T> to_eigen(const viennacl::compressed_matrix<T, Alignment>& a) {
  const compressed_rows<T> rows = to_host(a);
  if (rows.values.size() > INT_MAX)
    throw argument_error(
        concat("the matrix has ", rows.values.size(), " entries, too many for Eigen's int"));
  // Triplets, as Eigen's own arrays must be sorted and have each place once.
  std::vector<Eigen::Triplet<T>> entries;
  entries.reserve(rows.values.size());
  for (std::size_t row = 0; row < rows.rows(); ++row)
    for (std::size_t k = rows.starts[row]; k < rows.starts[row + 1]; ++k)
      entries.emplace_back(row, rows.columns[k], rows.values[k]);
  Eigen::SparseMatrix<T> made(a.size1(), a.size2());
  made.setFromTriplets(entries.begin(), entries.end());
  return made;
}

template <typename T>
Eigen::VectorX<T> to_eigen(const viennacl::vector_base<T>& x) {
  return Eigen::VectorX<T>::Map(to_host(x).data(), x.size());
}

template <typename T>
Eigen::MatrixX<T> to_eigen(const viennacl::matrix_base<T>& a) {
  return Eigen::MatrixX<T>::Map(to_host(a).data(), a.size1(), a.size2());
}

} // namespace viennacl_ext::linalg

#pragma once
/// \file
/// Sparse systems on the host, as Eigen holds and solves them.

#include <linalg/operands.hpp>

#include <viennacl_ext/eigen.hpp>
#include <viennacl_ext/linalg.hpp>
#include <viennacl_ext/synthetic/systems.hpp>

namespace test {

using sparse = Eigen::SparseMatrix<double, Eigen::RowMajor>;
using triplets = std::vector<Eigen::Triplet<double>>;

inline sparse from_triplets(Eigen::Index rows, Eigen::Index columns, const triplets& entries) {
  sparse made(rows, columns);
  made.setFromTriplets(entries.begin(), entries.end());
  return made;
}

inline void add_block(triplets& entries, const sparse& block, int top, int left) {
  for (int row = 0; row < block.rows(); ++row)
    for (sparse::InnerIterator each(block, row); each; ++each)
      entries.emplace_back(top + row, left + each.col(), each.value());
}

inline sparse as_sparse(const viennacl_ext::synthetic::sparse_system& system) {
  triplets entries;
  for (std::size_t row = 0; row < system.rows(); ++row)
    for (std::size_t k = system.starts[row]; k < system.starts[row + 1]; ++k)
      entries.emplace_back(row, system.columns[k], system.values[k]);
  return from_triplets(system.rows(), system.rows(), entries);
}

inline sparse diffusion(viennacl_ext::synthetic::grid_point size,
                        const viennacl_ext::synthetic::diffusion_params& prm = {}) {
  return as_sparse(viennacl_ext::synthetic::diffusion(size, prm));
}

inline sparse side_by_side(const std::vector<sparse>& parts) {
  triplets entries;
  int size = 0;
  for (const sparse& part : parts) {
    add_block(entries, part, size, size);
    size += static_cast<int>(part.rows());
  }
  return from_triplets(size, size, entries);
}

inline Eigen::MatrixXd random_matrix(Eigen::Index rows, Eigen::Index columns) {
  return Eigen::MatrixXd::Map(eighths(rows * columns).data(), rows, columns);
}

inline Eigen::VectorXd wavy(Eigen::Index size) {
  const Eigen::ArrayXd i = Eigen::ArrayXd::LinSpaced(size, 0, static_cast<double>(size - 1));
  return 5 + (0.01 * i).sin() + 0.1 * (1.7 * i).sin();
}

template <typename T>
viennacl::compressed_matrix<T> uploaded(const sparse& a) {
  return viennacl_ext::linalg::to_device(device(),
                                         Eigen::SparseMatrix<T, Eigen::RowMajor>(a.cast<T>()));
}

template <typename T>
viennacl::matrix_base<T> uploaded(const Eigen::MatrixXd& a) {
  return viennacl_ext::linalg::to_device(device(), Eigen::MatrixX<T>(a.cast<T>()));
}

template <typename T>
arena<T> uploaded(const Eigen::VectorXd& x) {
  return arena<T>(doubles(x.begin(), x.end()));
}

template <typename T>
Eigen::VectorXd fetched(const arena<T>& x) {
  return Eigen::VectorXd::Map(x.held().data(), x.expected.size());
}

template <typename T>
Eigen::MatrixXd fetched(const viennacl::matrix_base<T>& a) {
  return viennacl_ext::linalg::to_eigen(a).template cast<double>();
}

inline double largest(const Eigen::MatrixXd& a) {
  return a.size() == 0 ? 0 : a.cwiseAbs().maxCoeff<Eigen::PropagateNaN>();
}

/// The greater of the residuals with the rows as they are, and scaled.
inline double true_residual(const sparse& a, const Eigen::VectorXd& x, const Eigen::VectorXd& b) {
  Eigen::ArrayXd scales = Eigen::ArrayXd::Zero(a.rows());
  for (int row = 0; row < a.rows(); ++row)
    for (sparse::InnerIterator each(a, row); each; ++each)
      scales[row] = std::max(scales[row], std::abs(each.value()));
  scales = (scales > 0).select(1 / scales, 0);
  const Eigen::VectorXd r = b - a * x;
  return std::max(r.norm() / b.norm(),
                  (scales * r.array()).matrix().norm() / (scales * b.array()).matrix().norm());
}

/// The tests of the solvers' reach ask for more than float has.
inline bool has_double() {
  return !lacks_precision<double>();
}

} // namespace test

#define NEEDS_DOUBLE *test::only_if(test::has_double)

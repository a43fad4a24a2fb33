#pragma once

#include <viennacl_ext/synthetic/systems.hpp>

namespace benchmark {

using viennacl_ext::synthetic::sparse_system;

struct solver_run {
  int iterations = 0;
  double set_up_ms = NAN, solve_ms = NAN;
  std::vector<double> x;
};

/// A product is timed in a batch of so many, with one wait at its end.
inline constexpr int products_in_batch = 10;

/// Gives the milliseconds of one y = A x, and y.
double time_cusparse(const sparse_system& a, const std::vector<double>& x, std::vector<double>& y);

/// Smoothed aggregation, SPAI-0 and conjugate gradients on the CUDA back end. For elasticity,
/// where SPAI-0 does not converge, it smooths by Chebyshev's polynomial.
solver_run run_amgcl(const sparse_system& a, const std::vector<double>& b, double tolerance);

/// Of a symmetric, positive definite matrix, with the copy that keeps it.
double time_cusolver(const std::vector<double>& a, int size, bool is_cholesky);

} // namespace benchmark

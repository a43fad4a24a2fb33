#include "solver_peers.hpp"
#include "timing.hpp"

#define AMGCL_NO_BOOST
#include <amgcl/adapter/crs_tuple.hpp>
#include <amgcl/amg.hpp>
#include <amgcl/backend/cuda.hpp>
#include <amgcl/coarsening/smoothed_aggregation.hpp>
#include <amgcl/make_solver.hpp>
#include <amgcl/relaxation/chebyshev.hpp>
#include <amgcl/relaxation/spai0.hpp>
#include <amgcl/solver/cg.hpp>
#include <cusolverDn.h>

#include <optional>

namespace benchmark {

namespace {

template <typename Status>
void check(Status status) {
  if (status != Status{})
    throw std::runtime_error("CUDA failed with status " + std::to_string(status));
}

template <typename T>
T* raw(thrust::device_vector<T>& values) {
  return thrust::raw_pointer_cast(values.data());
}

cusparseHandle_t sparse_handle() {
  static cusparseHandle_t handle = nullptr;
  if (handle == nullptr)
    check(cusparseCreate(&handle));
  return handle;
}

} // namespace

double time_cusparse(const sparse_system& a, const std::vector<double>& x, std::vector<double>& y) {
  thrust::device_vector<std::uint32_t> starts(a.starts), columns(a.columns);
  thrust::device_vector<double> values(a.values), in(x), out(a.rows());
  cusparseSpMatDescr_t matrix;
  cusparseDnVecDescr_t from, to;
  check(cusparseCreateCsr(&matrix, a.rows(), a.rows(), values.size(), raw(starts), raw(columns),
                          raw(values), CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I,
                          CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  check(cusparseCreateDnVec(&from, a.rows(), raw(in), CUDA_R_64F));
  check(cusparseCreateDnVec(&to, a.rows(), raw(out), CUDA_R_64F));
  const double one = 1, zero = 0;
  const auto call = [&](auto function, auto last) {
    check(function(sparse_handle(), CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, from, &zero, to,
                   CUDA_R_64F, CUSPARSE_SPMV_ALG_DEFAULT, last));
  };
  std::size_t bytes = 0;
  call(cusparseSpMV_bufferSize, &bytes);
  thrust::device_vector<char> scratch(bytes);
  const double batch_ms = median_milliseconds([&] {
    for (int i = 0; i < products_in_batch; ++i)
      call(cusparseSpMV, raw(scratch));
    check(cudaDeviceSynchronize());
  });
  y.resize(a.rows());
  thrust::copy(out.begin(), out.end(), y.begin());
  cusparseDestroySpMat(matrix);
  cusparseDestroyDnVec(from);
  cusparseDestroyDnVec(to);
  return batch_ms / products_in_batch;
}

template <template <class> class Smoother>
static solver_run run_with(const sparse_system& a, const std::vector<double>& b, double tolerance) {
  using backend = amgcl::backend::cuda<double>;
  using solver =
      amgcl::make_solver<amgcl::amg<backend, amgcl::coarsening::smoothed_aggregation, Smoother>,
                         amgcl::solver::cg<backend>>;
  typename solver::params prm;
  prm.solver.tol = tolerance;
  prm.solver.maxiter = 500;
  const std::size_t rows = a.rows(), vectors = a.near_null_space.size() / rows;
  if (vectors > 0) {
    // As its tutorial on elasticity has it.
    prm.precond.coarsening.aggr.eps_strong = 0;
    prm.precond.coarsening.nullspace.cols = static_cast<int>(vectors);
    for (std::size_t i = 0; i < rows * vectors; ++i)
      prm.precond.coarsening.nullspace.B.push_back(
          a.near_null_space[i % vectors * rows + i / vectors]);
  }
  const std::vector<int> starts(a.starts.begin(), a.starts.end()),
      columns(a.columns.begin(), a.columns.end());
  thrust::device_vector<double> known(b), x(rows);
  const backend::params on_device(sparse_handle());

  solver_run done;
  std::optional<solver> solve;
  done.set_up_ms = milliseconds([&] {
    solve.emplace(std::tie(rows, starts, columns, a.values), prm, on_device);
    check(cudaDeviceSynchronize());
  });
  done.solve_ms = median_milliseconds([&] {
    thrust::fill(x.begin(), x.end(), 0);
    done.iterations = static_cast<int>(std::get<0>((*solve)(known, x)));
    check(cudaDeviceSynchronize());
  });
  done.x.resize(rows);
  thrust::copy(x.begin(), x.end(), done.x.begin());
  return done;
}

solver_run run_amgcl(const sparse_system& a, const std::vector<double>& b, double tolerance) {
  return a.near_null_space.empty() ? run_with<amgcl::relaxation::spai0>(a, b, tolerance)
                                   : run_with<amgcl::relaxation::chebyshev>(a, b, tolerance);
}

double time_cusolver(const std::vector<double>& a, int size, bool is_cholesky) {
  cusolverDnHandle_t handle;
  check(cusolverDnCreate(&handle));
  thrust::device_vector<double> given(a), factors(given);
  thrust::device_vector<int> pivots(size), info(1);
  int count = 0;
  check(is_cholesky ? cusolverDnDpotrf_bufferSize(handle, CUBLAS_FILL_MODE_LOWER, size,
                                                  raw(factors), size, &count)
                    : cusolverDnDgetrf_bufferSize(handle, size, size, raw(factors), size, &count));
  thrust::device_vector<double> work(count);
  const double time = median_milliseconds([&] {
    thrust::copy(given.begin(), given.end(), factors.begin());
    check(is_cholesky ? cusolverDnDpotrf(handle, CUBLAS_FILL_MODE_LOWER, size, raw(factors), size,
                                         raw(work), count, raw(info))
                      : cusolverDnDgetrf(handle, size, size, raw(factors), size, raw(work),
                                         raw(pivots), raw(info)));
    check(cudaDeviceSynchronize());
  });
  check(static_cast<int>(info[0]));
  cusolverDnDestroy(handle);
  return time;
}

} // namespace benchmark

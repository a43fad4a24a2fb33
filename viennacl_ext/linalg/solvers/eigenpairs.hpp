#pragma once

#include <viennacl_ext/linalg/matrix_product.hpp>
#include <viennacl_ext/linalg/solvers/krylov_solver.hpp>

namespace viennacl_ext::linalg {

enum class spectrum_end { lowest, highest };

struct eigen_params {
  spectrum_end end = spectrum_end::lowest;
  /// Converged means ‖A x - λ x‖ ≤ tolerance |λ| for each pair, or as little as rounding allows.
  double tolerance = 1e-5;
  int max_iterations = 2000;
};

/// Throws argument_error for what eigenpairs() would refuse.
inline void validate(const eigen_params& prm) {
  viennacl_ext::detail::require_between("tolerance", prm.tolerance, 0.0, 1.0);
  viennacl_ext::detail::require_between("max_iterations", prm.max_iterations, 0, 1 << 30);
}

struct [[nodiscard]] eigen_report {
  solver_status status = solver_status::converged;
  int iterations = 0;
  /// From the end of the spectrum inwards, each with its ‖A x - λ x‖. Empty after a failure.
  std::vector<double> values, residuals;

  bool converged() const { return status == solver_status::converged; }
};

namespace detail {

/// Knyazev's LOBPCG, with an orthonormal basis of the approximations X, their last changes P and
/// their preconditioned residuals W.
template <typename T>
class lobpcg {
public:
  lobpcg(const context& ctx, const linear_system<T>& system, cl_long wanted,
         const eigen_params& prm)
      : context_(ctx), system_(system), params_(prm), wanted_(wanted),
        block_(std::min(wanted + guards, system.size)), basis_(ctx, system.size, 3 * block_),
        spare_(ctx, system.size, 3 * block_), shares_(ctx, 3 * block_, 3 * block_ + 1) {
    in_.resize(ctx, system.size);
    out_.resize(ctx, system.size);
  }

  /// Leaves the vectors in `vectors`, unless it fails.
  eigen_report operator()(const matrix_operand<T>& vectors) {
    const row_kernels<T> rows(context_);
    for (cl_uint seed = 0; used_ < block_; ++seed) {
      rows.fill_randomly(out_, seed);
      append();
    }
    for (eigen_report report;; ++report.iterations) {
      if (!rayleigh_ritz())
        return {solver_status::not_finite, report.iterations, {}, {}};
      const std::vector<double> residuals = find_residuals();
      const auto is_open = [&](cl_long j) {
        return residuals[j] > std::max(params_.tolerance * std::abs(values_[j]),
                                       rounding_growth * epsilon * largest_);
      };
      cl_long done = 0;
      while (done < wanted_ && !is_open(done))
        ++done;
      if (done == wanted_ || report.iterations == params_.max_iterations) {
        kernels_for<matrix_kernels<T>>(*basis_.owner)
            .assign(vectors, basis_.first_columns(wanted_));
        return {done == wanted_ ? solver_status::converged : solver_status::iteration_limit,
                report.iterations,
                {values_.begin(), values_.begin() + wanted_},
                {residuals.begin(), residuals.begin() + wanted_}};
      }
      for (cl_long j = 0; j < block_; ++j)
        if (is_open(j)) {
          copy_vector<T>(system_.precondition ? in_ : out_, spare_.column(j));
          if (system_.precondition)
            system_.precondition(*in_, *out_);
          append();
        }
    }
  }

private:
  /// Further vectors keep the last wanted one from being slowed by the next eigenvalue.
  static constexpr cl_long guards = 2;
  static constexpr double epsilon = std::numeric_limits<T>::epsilon(), rounding_growth = 32;

  /// Adds out_ to the basis, unless that spans it already.
  void append() {
    constexpr double clear_share = 0.5;
    constexpr int most_passes = 3;
    const matrix_operand<T> known = basis_.first_columns(used_);
    const vector_operand<T> shares = shares_.block(0, 3 * block_, used_, 1).column(0);
    double length = norm_of<T>(out_);
    for (int pass = 0; pass < most_passes && length > 0 && used_ < system_.size; ++pass) {
      if (used_ > 0) {
        multiply_vector<T>(shares, known.transposed(), out_, 1, 0);
        multiply_vector<T>(out_, known, shares, -1, 1);
      }
      if (const double before = std::exchange(length, norm_of<T>(out_));
          length > clear_share * before)
        return copy_vector<T>(basis_.column(used_++), out_, 1 / length);
    }
  }

  /// out_ = A times a column of the basis, which is left in in_.
  void apply_to(cl_long column) {
    copy_vector<T>(in_, basis_.column(column));
    system_.apply(*in_, *out_, nullptr);
  }

  /// Makes the basis the best X within it, and P. Returns false if a NaN turned up.
  bool rayleigh_ritz() {
    for (cl_long j = 0; j < used_; ++j) {
      apply_to(j);
      multiply_vector<T>(shares_.block(0, j, j + 1, 1).column(0),
                         basis_.first_columns(j + 1).transposed(), out_, 1, 0);
    }
    const cl_long pitch = shares_.layout.column_step;
    std::vector<T> table = downloaded<T>(context_, buffer(shares_.memory), pitch * used_);
    const double sign = params_.end == spectrum_end::lowest ? 1 : -1;
    host_vectors projected(used_, std::vector<double>(used_));
    for (cl_long j = 0; j < used_; ++j)
      for (cl_long i = 0; i <= j; ++i)
        if (!std::isfinite(projected[i][j] = projected[j][i] = sign * table[j * pitch + i]))
          return false;
    const host_eigenpairs ritz = symmetric_eigenpairs(projected);
    largest_ = std::max({largest_, std::abs(ritz.values.front()), std::abs(ritz.values.back())});
    values_.clear();
    host_vectors kept(ritz.vectors.begin(), ritz.vectors.begin() + block_);
    for (cl_long j = 0; j < block_; ++j) {
      values_.push_back(sign * ritz.values[j]);
      std::vector<double> change = ritz.vectors[j];
      std::fill_n(change.begin(), block_, 0);
      if (orthonormalise(change, kept, std::sqrt(std::numeric_limits<double>::epsilon())))
        kept.push_back(change);
    }

    for (std::size_t j = 0; j < kept.size(); ++j)
      std::copy(kept[j].begin(), kept[j].end(), table.begin() + j * pitch);
    write_array(context_, shares_.memory, table.data(), table.size());
    const auto count = static_cast<cl_long>(kept.size());
    multiply_matrices<T>(spare_.first_columns(count), basis_.first_columns(used_),
                         shares_.block(0, 0, used_, count), 1, 0);
    // Rounding would wear the basis down over many iterations, so it is made orthonormal anew.
    used_ = 0;
    for (cl_long j = 0; j < count; ++j) {
      copy_vector<T>(out_, spare_.column(j));
      append();
    }
    return used_ >= block_;
  }

  /// Leaves those of X in spare_, and gives their norms.
  std::vector<double> find_residuals() {
    std::vector<double> norms;
    for (cl_long j = 0; j < block_; ++j) {
      apply_to(j);
      values_[j] = linalg::dot(*in_, *out_);
      sum_terms<T>(spare_.column(j), {{{1, out_}, {-values_[j], in_}}}, 2);
      norms.push_back(norm_of(spare_.column(j)));
    }
    return norms;
  }

  context context_;
  const linear_system<T>& system_;
  eigen_params params_;
  cl_long wanted_, block_, used_ = 0;
  own_matrix<T> basis_, spare_, shares_;
  own_vector<T> in_, out_;
  std::vector<double> values_;
  double largest_ = 0; ///< of the eigenvalues seen, in size
};

} // namespace detail

/// The eigenvalues at one end of a symmetric operator's spectrum, as many as `vectors` has columns,
/// which get their unit eigenvectors. Waits. For the lowest of a definite matrix, a preconditioner
/// such as amg saves most of the iterations.
template <typename Operator, typename Out, typename Preconditioner,
          typename = std::enable_if_t<!std::is_convertible_v<Preconditioner, eigen_params>>>
eigen_report eigenpairs(const Operator& a, Out&& vectors, Preconditioner&& m,
                        const eigen_params& prm = {}) {
  using real = detail::element_t<Out>;
  if constexpr (detail::accepted_system<real, Operator, Out, Out>()) {
    validate(prm);
    const detail::matrix_operand<real> out(vectors);
    detail::require_size("an eigenvector", out.layout.rows, static_cast<cl_long>(a.size1()));
    if (out.layout.columns > out.layout.rows)
      throw argument_error(concat(
          out.layout.columns, " eigenpairs are asked of an operator of size ", out.layout.rows));
    if (out.memory == nullptr)
      return {};
    const context ctx(*out.owner);
    detail::system_maker<real> describe(ctx);
    detail::linear_system<real> system = describe(a);
    system.pinned = nullptr; // here their columns count too
    if (system.is_matrix && !detail::is_symmetric(ctx, system))
      return {solver_status::not_symmetric, 0, {}, {}};
    if constexpr (!std::is_same_v<std::decay_t<Preconditioner>, detail::named_preconditioner>)
      system.precondition = detail::applying<real>(m, ctx, a.size1());
    return detail::lobpcg<real>(ctx, system, out.layout.columns, prm)(out);
  } else {
    return {};
  }
}

template <typename Operator, typename Out>
eigen_report eigenpairs(const Operator& a, Out&& vectors, const eigen_params& prm = {}) {
  return eigenpairs(a, vectors, detail::named_preconditioner(), prm);
}

} // namespace viennacl_ext::linalg

#pragma once

#include <viennacl_ext/linalg/matrix_vector.hpp>
#include <viennacl_ext/linalg/solvers/refinement.hpp>

namespace viennacl_ext::linalg {

namespace detail {

/// For a matrix of right-hand sides, a report for each column.
template <typename Known>
using reports_for = std::conditional_t<vector_or_matrix<Known> == operand_kind::matrix,
                                       std::vector<solver_report>, solver_report>;

template <typename T>
void require_sides(const matrix_operand<T>& b, const matrix_operand<T>& x, std::size_t size) {
  require_size("the right-hand side", b.layout.rows, static_cast<cl_long>(size));
  require_size("the solution", x.layout.rows, b.layout.rows);
  if (x.layout.columns != b.layout.columns)
    throw argument_error(
        concat("the right-hand sides are ", b.shape(), ", but the solutions ", x.shape()));
}

/// Calls `solve(b, x)` for each column, unless they are empty.
template <typename Known, typename T, typename Solve>
reports_for<Known> solve_columns(matrix_operand<T> b, const matrix_operand<T>& x,
                                 const Solve& solve) {
  std::vector<solver_report> reports(b.layout.columns);
  buffer copy;
  if (reports.size() > 1 && may_overlap(b, x))
    b = kernels_for<matrix_kernels<T>>(*b.owner).copy(b, copy);
  for (cl_long j = 0; j < b.layout.columns && b.layout.rows > 0; ++j)
    reports[j] = solve(b.column(j), x.column(j));
  if constexpr (vector_or_matrix<Known> == operand_kind::matrix)
    return reports;
  else
    return std::move(reports.front());
}

/// Where conjugate gradients fail, the likeliest cause is worth two products to find out.
template <typename T>
solver_status with_cause(solver_status status, krylov_method method, const context& ctx,
                         const linear_system<T>& system) {
  const bool has_failed = status == solver_status::breakdown ||
                          status == solver_status::iteration_limit ||
                          status == solver_status::stalled || status == solver_status::stagnated;
  return has_failed && method == krylov_method::cg && system.is_matrix && !is_symmetric(ctx, system)
             ? solver_status::not_symmetric
             : status;
}

/// Stands for the preconditioner that the params name.
struct named_preconditioner {};

} // namespace detail

/// A Krylov method that keeps its vectors between solves: linalg::cg, bicgstab or gmres.
///
/// The operator is a viennacl::compressed_matrix, or an object as ViennaCL's solvers take it, with
/// `size1()` and `apply(x, y)` for y = A x; `diagonal(d)` is optional. The host only looks at the
/// device after a batch of iterations.
template <typename T, typename Steps>
class krylov_solver {
public:
  using params = solver_params;

  explicit krylov_solver(const context& ctx, const params& prm = {})
      : params_(checked(prm)), map_(ctx), describe_(ctx), refine_(ctx),
        steps_(std::make_unique<Steps>(ctx)) {}

  const params& get_params() const { return params_; }
  void set_params(const params& prm) { params_ = checked(prm); }

  /// Takes a vector, or a matrix's columns, that A and Aᵀ take to 0. Solutions get no part along
  /// them, and the part of b along them is left out and reported.
  template <typename Vectors>
  void set_null_space(const Vectors& vectors) {
    const detail::matrix_operand<T> columns(vectors);
    map_.require_here({columns});
    null_ = detail::null_space<T>::spanned_by(map_.ctx(), columns);
  }

  /// Solves A x = b and waits. `x` and `b` may be ranges or slices, and may overlap. If they are
  /// matrices, each column is solved for, and has a report.
  template <typename Operator, typename Known, typename Out>
  detail::reports_for<Known> operator()(const Operator& a, const Known& b, Out&& x) {
    return (*this)(a, b, x, detail::named_preconditioner());
  }

  /// The same with any preconditioner that has `apply(r, z)` for z = M⁻¹ r.
  template <typename Operator, typename Known, typename Out, typename Preconditioner>
  detail::reports_for<Known> operator()(const Operator& a, const Known& b, Out&& x,
                                        Preconditioner&& m) {
    if constexpr (detail::accepted_system<T, Operator, Known, Out>()) {
      const detail::matrix_operand<T> known(b), unknown(x);
      detail::require_sides(known, unknown, a.size1());
      map_.require_here({known, unknown});
      detail::linear_system<T> system;
      preconditioner used = preconditioner::automatic;
      if (known.memory != nullptr) {
        system = describe_(a);
        if constexpr (std::is_same_v<std::decay_t<Preconditioner>, detail::named_preconditioner>)
          used = choose_preconditioner(system);
        else
          system.precondition = detail::applying<T>(m, map_.ctx(), a.size1());
      }
      return detail::solve_columns<Known>(known, unknown, [&](const auto& column, const auto& out) {
        return solve(system, used, column, out);
      });
    } else {
      return {};
    }
  }

private:
  static const params& checked(const params& prm) {
    if (viennacl_ext::detail::validated(prm).precondition > preconditioner::jacobi)
      throw argument_error(concat("only linalg::solve makes the preconditioner ", prm.precondition,
                                  " itself: call that, or pass one as an object"));
    return prm;
  }

  preconditioner choose_preconditioner(detail::linear_system<T>& system) const {
    if (params_.precondition == preconditioner::jacobi && system.inverse_diagonal == nullptr)
      throw argument_error("Jacobi preconditioning needs an operator with a diagonal() member");
    system.jacobi =
        params_.precondition == preconditioner::none ? nullptr : system.inverse_diagonal;
    return system.jacobi != nullptr ? preconditioner::jacobi : preconditioner::none;
  }

  solver_report solve(detail::linear_system<T>& system, preconditioner used,
                      const detail::vector_operand<T>& b, const detail::vector_operand<T>& x) {
    if (null_) {
      detail::require_size("a vector of the null space", null_->size(), system.size);
      system.null = &*null_;
    }
    refine_.start(system, params_, b, params_.warm_start ? &x : nullptr);
    const solver_status status = refine_.run(system, *steps_, params_, params_.progress);
    solver_report report = refine_.finish(
        system, detail::with_cause(status, steps_->method(), map_.ctx(), system), params_, x);
    report.precondition = used;
    return report;
  }

  params params_;
  detail::pack_mapping<T> map_;
  detail::system_maker<T> describe_;
  detail::refinement<T> refine_;
  std::unique_ptr<Steps> steps_;
  std::optional<detail::null_space<T>> null_;
};

namespace detail {

template <typename Preconditioner>
using if_preconditioner = std::enable_if_t<!std::is_convertible_v<Preconditioner, solver_params>>;

template <template <typename> class Steps, typename Operator, typename Known, typename Out,
          typename Preconditioner>
reports_for<Known> solve_once(const Operator& a, const Known& b, Out& x, Preconditioner&& m,
                              const solver_params& prm) {
  using real = element_t<Known>;
  if constexpr (accepted_system<real, Operator, Known, Out>()) {
    const matrix_operand<real> known(b), unknown(x);
    require_sides(known, unknown, a.size1());
    // An empty vector has no context to make a solver in.
    if (known.owner != nullptr)
      return krylov_solver<real, Steps<real>>(context(*known.owner), prm)(a, b, x, m);
    return solve_columns<Known>(known, unknown, [](const auto&...) { return solver_report(); });
  } else {
    return {};
  }
}

} // namespace detail
} // namespace viennacl_ext::linalg

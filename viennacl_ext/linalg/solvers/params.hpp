#pragma once
/// \file
/// What the iterative solvers take and give.

#include <viennacl_ext/core/parameter.hpp>
#include <viennacl_ext/linalg/solver_status.hpp>

#include <functional>
#include <limits>
#include <vector>

namespace viennacl_ext::linalg {

enum class preconditioner {
  automatic, ///< for linalg::solve, what suits the matrix; else Jacobi if there is a diagonal
  none,
  jacobi,
  incomplete, ///< Cholesky or LU
  amg,
  dense_lu ///< the last resort, for small systems
};

inline const char* to_string(preconditioner kind) {
  return viennacl_ext::detail::name_of(
      kind, {"automatic", "none", "jacobi", "incomplete", "amg", "dense_lu"});
}

enum class krylov_method { automatic, cg, bicgstab, gmres };

inline const char* to_string(krylov_method method) {
  return viennacl_ext::detail::name_of(method, {"automatic", "cg", "bicgstab", "gmres"});
}

/// What most systems can reach in this precision.
template <typename T>
inline constexpr double usual_tolerance = std::is_same_v<T, float> ? 1e-5 : 1e-8;

struct solver_params {
  /// Converged means ‖b - A x‖ ≤ tolerance ‖b‖, and the same with each row scaled to size 1.
  double tolerance = usual_tolerance<float>;
  int max_iterations = 10000;
  preconditioner precondition = preconditioner::automatic;
  /// Starts from the given x rather than from 0.
  bool warm_start = false;
  /// If this is more than tolerance ‖b‖, it takes its place.
  double absolute_tolerance = 0;
  /// Writes the best iterate to x even after a failure.
  bool keep_best = false;
  /// For linalg::solve.
  krylov_method method = krylov_method::automatic;
  /// Of GMRES, which keeps twice as many vectors.
  int restart = 50;
  /// Gets the iterations and the residual so far after each batch, and returns whether to go on.
  std::function<bool(int, double)> progress{};
};

inline constexpr std::tuple solver_parameters{
    parameter("method", &solver_params::method, "The Krylov method"),
    parameter("precondition", &solver_params::precondition, "The preconditioner"),
    parameter("tolerance", &solver_params::tolerance,
              "Of the residual, as a share of the right-hand side"),
    parameter("absolute_tolerance", &solver_params::absolute_tolerance,
              "A residual that will do whatever the right-hand side is"),
    parameter("max_iterations", &solver_params::max_iterations, "For each right-hand side; 10000"),
    parameter("restart", &solver_params::restart, "Of GMRES; 50"),
    parameter("keep_best", &solver_params::keep_best,
              "Give the best iterate even if it has not converged"),
};

/// Throws argument_error for what a solver would refuse.
inline void validate(const solver_params& prm) {
  using viennacl_ext::detail::require_between;
  require_between("tolerance", prm.tolerance, 0.0, 1.0);
  require_between("max_iterations", prm.max_iterations, 0, 1 << 30);
  require_between("precondition", prm.precondition, preconditioner::automatic,
                  preconditioner::dense_lu);
  require_between("absolute_tolerance", prm.absolute_tolerance, 0.0,
                  std::numeric_limits<double>::max());
  require_between("method", prm.method, krylov_method::automatic, krylov_method::gmres);
  require_between("restart", prm.restart, 1, 1000);
}

/// The outcome in short, which is all that users of conjugate gradients such as the smoother give.
struct [[nodiscard]] cg_report {
  solver_status status = solver_status::converged;
  int iterations = 0;
  /// ‖b - A x‖ / ‖b‖, worked out afresh from x; NaN if there is no x.
  double residual = 0;

  bool converged() const { return status == solver_status::converged; }
};

struct [[nodiscard]] solver_report : cg_report {
  /// At least `residual`, and at least the same with the rows scaled. This is what must meet the
  /// tolerance, and what `history` has: at the start, and then as each iteration estimates it.
  double scaled_residual = 0;
  std::vector<double> history;
  /// The share of b that lies in the null space, where no solution can reach it.
  double inconsistency = 0;
  /// Those that ended the solve. A preconditioner that was passed as an object is `automatic`.
  krylov_method method = krylov_method::automatic;
  preconditioner precondition = preconditioner::automatic;
};

} // namespace viennacl_ext::linalg

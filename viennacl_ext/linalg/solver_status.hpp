#pragma once

#include <viennacl_ext/core/printing.hpp>

namespace viennacl_ext::linalg {

using viennacl_ext::operator<<;

/// How an iterative solver ended.
enum class solver_status {
  converged,
  iteration_limit,
  stalled,       ///< rounding allows no better than the unknowns now hold
  breakdown,     ///< the system is singular, or indefinite where the method needs a definite one
  not_finite,    ///< a NaN or an infinity turned up
  not_symmetric, ///< and the method needs that
  inconsistent,  ///< the system is singular, and its right-hand side is out of reach
  stagnated,     ///< the method makes no headway with this preconditioner
  stopped        ///< by the caller's progress function
};

inline const char* to_string(solver_status status) {
  return viennacl_ext::detail::name_of(
      status, {"converged", "reached the iteration limit", "stalled at the limit of its precision",
               "broke down: the system is singular or not positive definite",
               "met a NaN or an infinity", "failed: the matrix is not symmetric",
               "failed: the system is singular, and no solution fits its right-hand side",
               "stagnated: it needs a stronger preconditioner", "was stopped"});
}

/// After a failure the unknowns are left as they were given.
inline bool is_failure(solver_status status) {
  return status >= solver_status::breakdown && status <= solver_status::inconsistent;
}

} // namespace viennacl_ext::linalg

#pragma once

#include <viennacl_ext/core/printing.hpp>

namespace viennacl_ext::linalg {

using viennacl_ext::operator<<;

/// How an iterative solver ended. After the last two its unknowns are left as they were given.
enum class solver_status {
  converged,
  iteration_limit, ///< the unknowns hold the last iterate
  stalled,         ///< rounding allows no better than the unknowns now hold
  breakdown,       ///< the system is singular or not positive definite
  not_finite       ///< a NaN or an infinity turned up
};

inline const char* to_string(solver_status status) {
  switch (status) {
  case solver_status::converged:
    return "converged";
  case solver_status::iteration_limit:
    return "reached the iteration limit";
  case solver_status::stalled:
    return "stalled at the limit of its precision";
  case solver_status::breakdown:
    return "broke down: the system is singular or not positive definite";
  default:
    return "met a NaN or an infinity";
  }
}

} // namespace viennacl_ext::linalg

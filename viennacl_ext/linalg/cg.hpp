#pragma once

#include <viennacl_ext/linalg/detail/operator_traits.hpp>
#include <viennacl_ext/linalg/reductions.hpp>
#include <viennacl_ext/linalg/solver_status.hpp>

#include <cmath>
#include <limits>

namespace viennacl_ext::linalg {

enum class preconditioner {
  automatic, ///< Jacobi if the operator offers its diagonal
  none,
  jacobi
};

inline const char* to_string(preconditioner kind) {
  return viennacl_ext::detail::name_of(kind, {"automatic", "none", "jacobi"});
}

struct cg_params {
  /// Converged means ‖b - A x‖ ≤ tolerance ‖b‖.
  double tolerance = 1e-5;
  int max_iterations = 1000;
  preconditioner precondition = preconditioner::automatic;
  /// Starts from the given x rather than from 0.
  bool warm_start = false;
};

/// Throws argument_error for what a solver would refuse.
inline void validate(const cg_params& prm) {
  using viennacl_ext::detail::require_between;
  require_between("tolerance", prm.tolerance, 0.0, 1.0);
  require_between("max_iterations", prm.max_iterations, 0, 1 << 30);
  require_between("precondition", prm.precondition, preconditioner::automatic,
                  preconditioner::jacobi);
}

struct [[nodiscard]] cg_report {
  solver_status status = solver_status::converged;
  int iterations = 0;
  /// ‖b - A x‖ / ‖b‖, worked out afresh from x; NaN if there is no x.
  double residual = 0;

  bool converged() const { return status == solver_status::converged; }
};

/// Conjugate gradients for symmetric positive definite systems.
///
/// An iteration is three launches, and the host only looks at the device after a batch of them. The
/// operator is a viennacl::compressed_matrix, or an object as ViennaCL's solvers take it, with
/// `size1()` and `apply(x, y)` for y = A x; `diagonal(d)` is optional. The solver keeps six
/// vectors.
template <typename T>
class cg {
public:
  using params = cg_params;

  explicit cg(const context& ctx, const params& prm = {})
      : params_(viennacl_ext::detail::validated(prm)), map_(ctx) {}

  const params& get_params() const { return params_; }
  void set_params(const params& prm) { params_ = viennacl_ext::detail::validated(prm); }

  /// Solves A x = b and waits. `x` and `b` may be ranges or slices, and may overlap.
  template <typename Operator, typename Known, typename Out>
  cg_report operator()(const Operator& a, const Known& b, Out&& x) {
    if constexpr (detail::accepted_system<T, Operator, Known, Out>())
      return solve(a, b, x);
    else
      return {};
  }

private:
  template <typename Operator>
  cg_report solve(const Operator& a, const viennacl::vector_base<T>& b,
                  const viennacl::vector_base<T>& x) {
    const detail::vector_operand<T> known(b), unknown(x);
    if (detail::system_size(a, known, unknown) == 0)
      return {};
    map_.require_here({known, unknown});
    traits<Operator>::check(a, known);
    count_ = known.size;
    for (detail::own_vector<T>* each : {&solution_, &r_, &p_, &q_, &e_})
      each->resize(map_.ctx(), count_);

    cg_report report{prepare_preconditioner(a)};
    if (report.converged())
      report = refine(a, b, x);
    if (report.status >= solver_status::breakdown)
      report.residual = std::numeric_limits<double>::quiet_NaN();
    else
      scaled_sum(x, 1, *solution_);
    return report;
  }

  template <typename Operator>
  using traits = detail::operator_traits<T, Operator>;

  /// As in kernels/cg.cl.
  enum class phase : cl_int { running, converged, breakdown, not_finite };
  struct state {
    T rz = 0;
    T threshold = 0;
    cl_int iterations = 0;
    phase now = phase::running;
  };

  /// Gives `converged` if all is well.
  template <typename Operator>
  solver_status prepare_preconditioner([[maybe_unused]] const Operator& a) {
    inverse_diagonal_ = nullptr;
    if constexpr (traits<Operator>::has_diagonal) {
      if (params_.precondition == preconditioner::none)
        return solver_status::converged;
      diagonal_.resize(map_.ctx(), count_);
      traits<Operator>::diagonal(a, *diagonal_);
      inverse_diagonal_ = diagonal_.handle();
      invert_diagonal_(map_.elementwise(count_), inverse_diagonal_, count_);
      if (linalg::min(*diagonal_) < 0)
        return solver_status::breakdown;
    } else if (params_.precondition == preconditioner::jacobi) {
      throw argument_error("Jacobi preconditioning needs an operator with a diagonal() member");
    }
    return solver_status::converged;
  }

  /// The residual that the iteration carries along drifts from the true one, most of all in float.
  /// So the true one decides, and while it is too large but still falls, it is solved for in turn.
  template <typename Operator>
  cg_report refine(const Operator& a, const viennacl::vector_base<T>& b,
                   const viennacl::vector_base<T>& guess) {
    const double b_norm = linalg::norm_2(b);
    double r_norm = b_norm;
    if (params_.warm_start && b_norm > 0) {
      scaled_sum(*solution_, 1, guess);
      r_norm = true_residual(a, b);
    } else {
      viennacl_ext::detail::fill_memory(map_.ctx(), solution_.handle(), 0, count_ * sizeof(T), 0);
      scaled_sum(*r_, 1, b);
    }

    cg_report report;
    for (double previous = std::numeric_limits<double>::infinity();;) {
      report.residual = b_norm > 0 ? r_norm / b_norm : 0;
      const auto ending = [&](solver_status status) {
        return cg_report{status, report.iterations, report.residual};
      };
      if (!std::isfinite(r_norm) || !std::isfinite(b_norm))
        return ending(solver_status::not_finite);
      if (report.residual <= params_.tolerance)
        return ending(solver_status::converged);
      if (report.iterations >= params_.max_iterations)
        return ending(solver_status::iteration_limit);
      if (r_norm > 0.9 * previous)
        return ending(solver_status::stalled);

      // A round that started just short of the goal would otherwise gain too little to count.
      const double wanted = std::clamp<double>(params_.tolerance / report.residual,
                                               std::numeric_limits<T>::epsilon() / 16, 0.5);
      const state last = iterate(a, r_norm, wanted, params_.max_iterations - report.iterations);
      report.iterations += last.iterations;
      if (last.now == phase::breakdown || last.now == phase::not_finite)
        return ending(last.now == phase::breakdown ? solver_status::breakdown
                                                   : solver_status::not_finite);
      add_scaled(*solution_, r_norm, *e_);
      // A long first round can drift to a residual above its start, which the next one mends.
      if (report.iterations > last.iterations)
        previous = r_norm;
      r_norm = true_residual(a, b);
    }
  }

  template <typename Operator>
  double true_residual(const Operator& a, const viennacl::vector_base<T>& b) {
    traits<Operator>::apply(a, *solution_, *q_, nullptr);
    scaled_sum(*r_, 1, b, -1, *q_);
    return linalg::norm_2(*r_);
  }

  /// Solves A e = r / `r_norm` until its residual is `wanted`.
  template <typename Operator>
  state iterate(const Operator& a, double r_norm, double wanted, int most) {
    const int groups = map_.reducing_groups(count_);
    const launch_shape shape = map_.groups(groups);
    start_vectors_(shape, r_.handle(), static_cast<T>(r_norm), inverse_diagonal_, count_,
                   e_.handle(), p_.handle(), partials_);
    start_state_(map_.groups(1), partials_, groups, static_cast<T>(wanted * wanted), states_);

    state last;
    for (int enqueued = 0; enqueued < most && last.now == phase::running;) {
      // Products after the end are wasted, so a batch is a small part of the work so far.
      const int batch_end = std::min(most, enqueued + std::clamp(enqueued / 4, 8, 64));
      for (; enqueued < batch_end; ++enqueued) {
        int product_groups = traits<Operator>::apply(a, *p_, *q_, partials_.handle());
        if (product_groups == 0) {
          dot_partials_(shape, p_.handle(), q_.handle(), count_, partials_);
          product_groups = groups;
        }
        update_residual_(shape, states_, enqueued % 2, q_.handle(), inverse_diagonal_, count_,
                         product_groups, r_.handle(), partials_);
        update_direction_(shape, states_, enqueued % 2, r_.handle(), inverse_diagonal_, count_,
                          product_groups, partials_, e_.handle(), p_.handle());
      }
      map_.read(states_.handle(), enqueued % 2, 1, &last);
    }
    return last;
  }

  params params_;
  detail::pack_mapping<T> map_;
  program program_ = map_.build("cg", {
#include <viennacl_ext/linalg/kernels/cg.cl>
                                      });
  kernel invert_diagonal_ = program_["invert_diagonal"];
  kernel start_vectors_ = program_["start_vectors"];
  kernel start_state_ = program_["start_state"];
  kernel dot_partials_ = program_["dot_partials"];
  kernel update_residual_ = program_["update_residual"];
  kernel update_direction_ = program_["update_direction"];
  detail::buffer partials_{map_.ctx(), 3 * detail::pack_mapping<T>::most_groups * sizeof(T)};
  detail::buffer states_{map_.ctx(), 2 * sizeof(state)};
  cl_long count_ = 0;
  detail::own_vector<T> solution_, r_, p_, q_, e_, diagonal_;
  cl_mem inverse_diagonal_ = nullptr; ///< null without a preconditioner
};

/// Solves once, in the context of `b`. Keep a linalg::cg to solve many times.
template <typename Operator, typename Known, typename Out>
cg_report solve_cg(const Operator& a, const Known& b, Out&& x, const cg_params& prm = {}) {
  using real = detail::element_t<Known>;
  if constexpr (detail::accepted_system<real, Operator, Known, Out>()) {
    const detail::vector_operand<real> known(b);
    // An empty vector has no context to make a solver in.
    if (detail::system_size<real>(a, known, x) > 0)
      return cg<real>(context(*known.owner), prm)(a, b, x);
  }
  return {};
}

} // namespace viennacl_ext::linalg

#pragma once

#include <viennacl_ext/linalg/solvers/krylov_solver.hpp>

namespace viennacl_ext::linalg {

namespace detail {

template <typename T>
class cg_steps : public krylov_steps<T> {
public:
  explicit cg_steps(const context& ctx)
      : krylov_steps<T>(ctx, "cg",
#include <viennacl_ext/linalg/kernels/cg.cl>
        ) {
  }

  krylov_method method() const override {
    return krylov_method::cg;
  }

  int start(const krylov_round<T>& round, const solver_params& /*prm*/, int allowed) override {
    p_.resize(map_.ctx(), round.system.size);
    q_.resize(map_.ctx(), round.system.size);
    this->clear(round.e);
    this->precondition(round.system, round.r, p_);
    this->dot_partials(round, round.r, p_, rz);
    this->share_partials(round, rz, rz, this->groups(round));
    this->start_record(round, rz);
    return allowed;
  }

  void step(const krylov_round<T>& round, int iteration) override {
    const linear_system<T>& system = round.system;
    int product_groups = system.apply(*p_, *q_, partials_.handle());
    if (product_groups == 0) {
      this->dot_partials(round, p_, q_, pq);
      product_groups = this->groups(round);
    }
    this->share_partials(round, pq, pq, product_groups);
    update_residual_(this->shape(round), record_, iteration % 2, q_.handle(), system.jacobi,
                     round.weights, round.gain, system.size, product_groups, round.r.handle(),
                     partials_);
    own_vector<T>& z = q_; // which is free until the next product
    const bool needs_z = system.precondition || system.null != nullptr;
    if (needs_z) {
      this->precondition(system, round.r, z);
      this->dot_partials(round, round.r, z, rz);
    }
    this->share_partials(round, rz, rr, this->groups(round));
    update_direction_(this->shape(round), record_, iteration % 2, round.r.handle(),
                      needs_z ? z.handle() : nullptr, system.jacobi, system.size, product_groups,
                      partials_, round.e.handle(), p_.handle());
  }

private:
  using krylov_steps<T>::map_, krylov_steps<T>::partials_, krylov_steps<T>::record_;

  /// As in kernels/cg.cl.
  static constexpr cl_int pq = 0, rz = 1, rr = 2;

  kernel update_residual_ = this->program_["update_residual"];
  kernel update_direction_ = this->program_["update_direction"];
  own_vector<T> p_, q_;
};

} // namespace detail

/// Conjugate gradients, for symmetric systems that are positive or negative definite, with a
/// preconditioner that is so too. With Jacobi's an iteration is three launches.
template <typename T>
using cg = krylov_solver<T, detail::cg_steps<T>>;

/// Solves once, in the context of `b`. Keep a linalg::cg to solve many times.
template <typename Operator, typename Known, typename Out>
detail::reports_for<Known> solve_cg(const Operator& a, const Known& b, Out&& x,
                                    const solver_params& prm = {}) {
  return detail::solve_once<detail::cg_steps>(a, b, x, detail::named_preconditioner(), prm);
}

template <typename Operator, typename Known, typename Out, typename Preconditioner,
          typename = detail::if_preconditioner<Preconditioner>>
detail::reports_for<Known> solve_cg(const Operator& a, const Known& b, Out&& x, Preconditioner&& m,
                                    const solver_params& prm = {}) {
  return detail::solve_once<detail::cg_steps>(a, b, x, m, prm);
}

} // namespace viennacl_ext::linalg

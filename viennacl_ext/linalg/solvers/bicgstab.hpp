#pragma once

#include <viennacl_ext/linalg/solvers/krylov_solver.hpp>

namespace viennacl_ext::linalg {

namespace detail {

template <typename T>
class bicgstab_steps : public krylov_steps<T> {
public:
  explicit bicgstab_steps(const context& ctx)
      : krylov_steps<T>(ctx, "bicgstab",
#include <viennacl_ext/linalg/kernels/bicgstab.cl>
        ) {
  }

  krylov_method method() const override {
    return krylov_method::bicgstab;
  }

  int start(const krylov_round<T>& round, const solver_params& /*prm*/, int allowed) override {
    for (own_vector<T>* each : {&shadow_, &p_, &v_, &y_, &t_, &x_})
      each->resize(map_.ctx(), round.system.size);
    this->clear(round.e);
    this->clear(x_);
    scaled_sum(*p_, 1, *round.r);
    start_shadow_(this->shape(round), round.r.handle(), round.weights, round.gain,
                  round.system.size, shadow_.handle());
    this->start_record(round);
    return allowed;
  }

  void step(const krylov_round<T>& round, int iteration) override {
    const linear_system<T>& system = round.system;
    const launch_shape shape = this->shape(round);
    const auto take_half_step = [&](bool is_second, const own_vector<T>& product) {
      take_half_step_(shape, record_, iteration % 2, cl_int{is_second}, y_.handle(),
                      product.handle(), shadow_.handle(), round.weights, round.gain, system.size,
                      x_.handle(), round.r.handle(), partials_);
    };
    this->precondition(system, p_, y_);
    system.apply(*y_, *v_, nullptr);
    this->dot_partials(round, shadow_, v_, shadow_v);
    this->share_partials(round, shadow_v, shadow_v, this->groups(round));
    take_half_step(false, v_);

    this->precondition(system, round.r, y_);
    system.apply(*y_, *t_, nullptr);
    omega_partials_(shape, t_.handle(), round.r.handle(), round.weights, round.gain, system.size,
                    partials_);
    this->share_partials(round, ts, tt, this->groups(round));
    take_half_step(true, t_);
    this->share_partials(round, rho, rr, this->groups(round));
    turn_direction_(shape, record_, iteration % 2, round.r.handle(), v_.handle(), x_.handle(),
                    system.size, partials_, p_.handle(), round.e.handle());
  }

private:
  using krylov_steps<T>::map_, krylov_steps<T>::partials_, krylov_steps<T>::record_;

  /// As in kernels/bicgstab.cl.
  static constexpr cl_int shadow_v = 0, ts = 1, tt = 2, rho = 3, rr = 4;

  kernel start_shadow_ = this->program_["start_shadow"];
  kernel take_half_step_ = this->program_["take_half_step"];
  kernel omega_partials_ = this->program_["omega_partials"];
  kernel turn_direction_ = this->program_["turn_direction"];
  own_vector<T> shadow_, p_, v_, y_, t_, x_;
};

} // namespace detail

/// BiCGStab, for systems that are not symmetric. An iteration applies the operator and the
/// preconditioner twice each.
template <typename T>
using bicgstab = krylov_solver<T, detail::bicgstab_steps<T>>;

/// Solves once, in the context of `b`. Keep a linalg::bicgstab to solve many times.
template <typename Operator, typename Known, typename Out>
detail::reports_for<Known> solve_bicgstab(const Operator& a, const Known& b, Out&& x,
                                          const solver_params& prm = {}) {
  return detail::solve_once<detail::bicgstab_steps>(a, b, x, detail::named_preconditioner(), prm);
}

template <typename Operator, typename Known, typename Out, typename Preconditioner,
          typename = detail::if_preconditioner<Preconditioner>>
detail::reports_for<Known> solve_bicgstab(const Operator& a, const Known& b, Out&& x,
                                          Preconditioner&& m, const solver_params& prm = {}) {
  return detail::solve_once<detail::bicgstab_steps>(a, b, x, m, prm);
}

} // namespace viennacl_ext::linalg

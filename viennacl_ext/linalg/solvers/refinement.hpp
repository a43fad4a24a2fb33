#pragma once

#include <viennacl_ext/linalg/solvers/krylov_steps.hpp>

namespace viennacl_ext::linalg::detail {

/// Iterative refinement round a Krylov method. The residual that an iteration carries along drifts
/// from the true one, most of all in float. So the true one decides, and while it is too large but
/// still falls, it is solved for in turn. That also restarts GMRES, and BiCGStab after a breakdown.
template <typename T>
class refinement {
public:
  explicit refinement(const context& ctx) : map_(ctx), rows_(ctx) {}

  /// Takes a copy of `b`, and of the `guess` if there is one. Waits.
  void start(const linear_system<T>& system, const solver_params& prm, const vector_operand<T>& b,
             const vector_operand<T>* guess) {
    for (own_vector<T>* each : {&b_, &x_, &r_, &e_})
      each->resize(map_.ctx(), system.size);
    report_ = {};
    parts_ = system.parts;
    copy_vector<T>(b_, b);
    b_norm_ = norm(b_);
    weigh_rows(system);
    tolerance_ = b_norm_ > 0 ? std::max(prm.tolerance, prm.absolute_tolerance / b_norm_) : 0;
    unreached_ = {};
    is_inconsistent_ = false;
    if (system.null != nullptr && b_norm_ > 0)
      keep_reachable_part(*system.null, b);

    if (guess != nullptr && b_norm_ > 0)
      copy_vector<T>(x_, *guess);
    else
      viennacl_ext::detail::fill_memory(map_.ctx(), x_.handle(), 0, system.size * sizeof(T), 0);
    now_ = evaluate(system, x_);
    report_.history = {now_.weighted};
  }

  /// Goes on from where the last method ended. `goes_on` is asked after each batch.
  solver_status run(const linear_system<T>& system, krylov_steps<T>& steps,
                    const solver_params& prm, const std::function<bool(int, double)>& goes_on) {
    report_.method = steps.method();
    for (bool is_first = true;; is_first = false) {
      if (const std::optional<solver_status> status = ending(prm))
        return *status;
      if (!has_residual_)
        now_ = evaluate(system, x_);
      bool is_stopped = false;
      const krylov_state<T> last = solve_for_residual(system, steps, prm, goes_on, is_stopped);
      const residual_norms before = now_, reached = evaluate(system, e_);

      // A long first round can drift to a residual above its start, which the next one mends.
      const bool is_cut_short =
          report_.iterations >= prm.max_iterations && last.phase == krylov_phase::running;
      const bool has_drifted = is_first && last.phase == krylov_phase::converged;
      has_residual_ = reached.weighted < before.weighted ||
                      ((is_cut_short || has_drifted) && std::isfinite(reached.weighted));
      if (has_residual_) {
        std::swap(x_, e_);
        now_ = reached;
      }
      if (is_stopped && now_.weighted > tolerance_)
        return solver_status::stopped;
      const std::optional<solver_status> cause =
          failure_of(last, reached.weighted / before.weighted);
      if (cause && now_.weighted > tolerance_ && !(has_residual_ && (is_cut_short || has_drifted)))
        return *cause;
    }
  }

  /// Forgets an iterate that is worse than 0, so that another method need not undo it.
  void drop_if_worse(const linear_system<T>& system) {
    if (now_.weighted <= 1)
      return;
    viennacl_ext::detail::fill_memory(map_.ctx(), x_.handle(), 0, system.size * sizeof(T), 0);
    now_ = evaluate(system, x_);
  }

  /// Nothing while there is more to do.
  std::optional<solver_status> ending(const solver_params& prm) const {
    if (!std::isfinite(now_.weighted) || !std::isfinite(b_norm_))
      return solver_status::not_finite;
    if (now_.weighted <= tolerance_)
      return solver_status::converged;
    if (report_.iterations >= prm.max_iterations)
      return solver_status::iteration_limit;
    return std::nullopt;
  }

  /// About the residual that rounding the solution leaves, where no method can do better. Waits.
  double rounding_floor(const linear_system<T>& system) {
    constexpr double margin = 16;
    rows_.fill_randomly(spare(), 0);
    rows_.scale(e_, spare_.handle(), x_);
    system.apply(*e_, *r_, nullptr);
    has_residual_ = false;
    return margin * epsilon * norms_of_residual().weighted;
  }

  /// If rounding leaves this much, the solution has grown as only a singular matrix lets it.
  static bool shows_singularity(double rounding) { return rounding > std::pow(epsilon, 0.25); }

  int iterations() const { return report_.iterations; }
  double residual() const { return now_.weighted; }
  double tolerance() const { return tolerance_; }

  /// Writes `x`, unless the status says that there is nothing to write.
  solver_report finish(const linear_system<T>& system, solver_status status,
                       const solver_params& prm, const vector_operand<T>& x) {
    if (status == solver_status::converged && system.is_matrix && report_.iterations > 0)
      status = unless_lost_in_rounding(system);
    if (is_inconsistent_)
      status = solver_status::inconsistent;
    report_.status = status;
    report_.inconsistency = unreached_.weighted;
    report_.residual = std::hypot(now_.plain, unreached_.plain);
    report_.scaled_residual = std::hypot(now_.weighted, unreached_.weighted);
    if (!is_failure(status) || (prm.keep_best && std::isfinite(report_.residual)))
      copy_vector<T>(x, x_);
    else
      report_.residual = report_.scaled_residual = std::numeric_limits<double>::quiet_NaN();
    return std::move(report_);
  }

private:
  /// As shares of ‖b‖.
  struct residual_norms {
    double plain = 0, weighted = 0;
  };

  /// What rounding to float, or printing six digits, can leave of b in the null space.
  static constexpr double most_rounding = 2e-6;
  static constexpr double epsilon = std::numeric_limits<T>::epsilon();

  /// A singular matrix lets x grow until b vanishes in the rounding of A x, and the residual may
  /// then come out as 0.
  solver_status unless_lost_in_rounding(const linear_system<T>& system) {
    constexpr double most_luck = 1024;
    const double floor = rounding_floor(system);
    if (floor <= most_luck * std::max(tolerance_, epsilon))
      return solver_status::converged;
    now_ = {floor, floor};
    return shows_singularity(floor) ? solver_status::breakdown : solver_status::stalled;
  }

  /// Only the scaled rows show whether those of small entries are solved, as beside a penalty.
  void weigh_rows(const linear_system<T>& system) {
    weights_ = nullptr;
    if (system.scales == nullptr)
      return;
    rows_.scale(r_, system.scales, b_);
    const double ratio = b_norm_ / norm(r_);
    if (!(ratio < std::numeric_limits<T>::max()))
      return;
    own_weights_.resize(map_.ctx(), system.size);
    weights_ = own_weights_.handle();
    rows_.weigh(weights_, system.scales, system.size, static_cast<T>(ratio));
  }

  void keep_reachable_part(null_space<T>& null, const vector_operand<T>& given) {
    const double allowed = std::max(tolerance_, most_rounding);
    const auto take_away = [&] {
      null.remove_from(b_);
      sum_terms<T>(r_, {{{1, given}, {-1, b_}}}, 2);
      unreached_ = norms_of_residual();
    };
    take_away();
    // The rounding of large rows swamps the small ones if it is taken from all alike.
    if (unreached_.weighted > allowed && unreached_.plain <= allowed && null.is_disjoint()) {
      copy_vector<T>(b_, given);
      copy_vector<T>(spare(), own_weights_);
      rows_.invert(buffer(spare_.handle()), given.size);
      null.remove_least_from(b_, spare_.handle(), rows_, e_);
      take_away();
    }
    is_inconsistent_ = unreached_.weighted > allowed;
    // If the tolerance can be met with all of b, it is.
    constexpr double most_of_tolerance = 0.99;
    if (unreached_.weighted < most_of_tolerance * tolerance_)
      tolerance_ *= std::sqrt(1 - std::pow(unreached_.weighted / tolerance_, 2));
  }

  double norm(const own_vector<T>& x) const { return parts_.norm(norm_of<T>(x)); }

  own_vector<T>& spare() {
    spare_.resize(map_.ctx(), (*r_).size());
    return spare_;
  }

  double weighted_norm(const own_vector<T>& r) {
    if (weights_ == nullptr)
      return norm(r);
    rows_.scale(spare(), weights_, r);
    return norm(spare_);
  }

  residual_norms norms_of_residual() {
    const double unit = b_norm_ == 0 ? 1 : b_norm_;
    return {norm(r_) / unit, weighted_norm(r_) / unit};
  }

  /// Solves the pinned rows for `x`, and leaves its residual in r_.
  residual_norms evaluate(const linear_system<T>& system, own_vector<T>& x) {
    const auto find_residual = [&] {
      system.apply(*x, *r_, nullptr);
      scaled_sum(*r_, 1, *b_, -1, *r_);
    };
    find_residual();
    if (system.pinned != nullptr) {
      rows_.scale(x, system.pinned, r_, 1, 1);
      find_residual();
    }
    has_residual_ = true;
    return norms_of_residual();
  }

  /// Of a round that left this `share` of the residual; nothing if another is worth trying.
  static std::optional<solver_status> failure_of(const krylov_state<T>& last, double share) {
    constexpr double clear_gain = 0.9, least_gain = 0.999, clear_claim = 0.25;
    if (share < clear_gain)
      return std::nullopt;
    if (last.phase == krylov_phase::not_finite || !std::isfinite(share))
      return solver_status::not_finite;
    if (last.phase == krylov_phase::breakdown)
      return solver_status::breakdown;
    if (last.phase == krylov_phase::converged || last.rr < clear_claim)
      return solver_status::stalled;
    return share < least_gain ? std::nullopt : std::optional(solver_status::stagnated);
  }

  /// Leaves x plus the correction in e_.
  krylov_state<T> solve_for_residual(const linear_system<T>& system, krylov_steps<T>& steps,
                                     const solver_params& prm,
                                     const std::function<bool(int, double)>& goes_on,
                                     bool& is_stopped) {
    // What is left in these is rounding, which a penalty would make dwarf all else.
    if (system.pinned != nullptr)
      rows_.clear_pinned(r_, system.pinned);
    if (system.null != nullptr)
      system.null->remove_from(r_);
    // At length 1, no product of the method overflows or vanishes.
    const double length = norm(r_);
    krylov_state<T> last;
    if (!(length > 1 / static_cast<double>(std::numeric_limits<T>::max()))) {
      scaled_sum(*e_, 1, *x_);
      last.phase = krylov_phase::converged;
      return last;
    }
    scaled_sum(*r_, 1 / length, *r_);
    const double weighted = weighted_norm(r_), start = weighted * length / b_norm_;
    // A round that started just short of the goal would otherwise gain too little to count.
    const double wanted = std::clamp<double>(tolerance_ / start, epsilon / 16, 0.5);
    const krylov_round<T> round{
        system, r_, e_, weights_, static_cast<T>(1 / weighted), static_cast<T>(wanted * wanted)};

    const int most = steps.start(round, prm, prm.max_iterations - report_.iterations);
    for (int enqueued = 0; enqueued < most && last.phase == krylov_phase::running && !is_stopped;) {
      for (const int end = std::min(most, enqueued + batch_after(last, round)); enqueued < end;
           ++enqueued)
        steps.step(round, enqueued);
      const krylov_record<T> record = steps.record(parts_);
      for (int i = std::exchange(last, record.states[enqueued % 2]).iterations; i < last.iterations;
           ++i, ++report_.iterations)
        report_.history.push_back(start * std::sqrt(record.history[i % longest_batch]));
      is_stopped = goes_on && !goes_on(report_.iterations, report_.history.back());
    }
    steps.finish(round, last);
    scaled_sum(*e_, length, *e_, 1, *x_);
    return last;
  }

  /// Iterations after the end are wasted, so a batch is a part of what the rate so far says is
  /// left.
  static int batch_after(const krylov_state<T>& last, const krylov_round<T>& round) {
    constexpr double share_of_rest = 0.75;
    const int shortest = round.system.precondition ? 2 : 8;
    const double left = last.iterations * (std::log(round.threshold) / std::log(last.rr) - 1);
    const double wanted = last.rr < 1 ? std::min<double>(share_of_rest * left, last.iterations)
                                      : last.iterations / 4.0;
    return std::clamp(static_cast<int>(wanted),
                      last.iterations == 0 ? std::max(shortest, 4) : shortest, longest_batch);
  }

  pack_mapping<T> map_;
  row_kernels<T> rows_;
  team parts_;
  own_vector<T> b_, x_, r_, e_, own_weights_, spare_;
  cl_mem weights_ = nullptr;
  bool has_residual_ = false; ///< r_ is that of x_
  bool is_inconsistent_ = false;
  double b_norm_ = 0, tolerance_ = 0;
  residual_norms now_, unreached_;
  solver_report report_;
};

} // namespace viennacl_ext::linalg::detail

#pragma once

#include <viennacl_ext/linalg/normal_equations.hpp>
#include <viennacl_ext/linalg/solver_status.hpp>

#include <limits>
#include <numeric>

namespace viennacl_ext::linalg {

struct least_squares_params {
  loss kind = loss::cauchy;
  /// The size of residual at which the loss starts to disbelieve a row.
  double scale = 1;
  /// Starts with a scale that admits nearly all rows, and halves it at each step down to `scale`.
  /// Turn it off if the first estimate is already within `scale` of the answer.
  bool graduated = true;
  /// Converged means that a step moved the residuals by less than this times `scale`, in the
  /// weighted root mean square.
  double tolerance = 1e-3;
  int max_iterations = 50;
};

struct [[nodiscard]] least_squares_report {
  solver_status status = solver_status::iteration_limit;
  int iterations = 0;
  normal_system system; ///< from which the last step was taken

  bool converged() const { return status == solver_status::converged; }
  /// Whether the estimate was improved, if perhaps not to the end.
  bool has_estimate() const { return converged() || status == solver_status::iteration_limit; }
};

/// Robust fitting by Gauss-Newton steps on reweighted normal equations; see normal_equations for
/// the model. Each step is one pass over the observations and one wait. Steps are not damped, so a
/// model that is not linear needs a first estimate near the answer.
template <typename T>
class least_squares {
public:
  using params = least_squares_params;

  least_squares(const context& ctx, int unknowns, std::string_view model, const params& prm = {})
      : equations_(ctx, unknowns, model), params_(prm) {
    using viennacl_ext::detail::require_between;
    require_between<double>("scale", prm.scale, std::numeric_limits<T>::min(),
                            std::numeric_limits<T>::max());
    require_between("tolerance", prm.tolerance, 0.0, 1.0);
    require_between("max_iterations", prm.max_iterations, 1, 1 << 30);
  }

  /// Improves `estimate`, unless the fit breaks down or meets a NaN.
  template <typename... Data>
  least_squares_report operator()(std::size_t observations, std::vector<double>& estimate,
                                  const Data&... data) const {
    std::vector<double> x = estimate;
    double scale = params_.scale;
    if (params_.graduated && params_.kind != loss::squared) {
      const normal_system plain = equations_(observations, x, loss::squared, 1, data...);
      scale = std::max(scale, 3 * std::sqrt(plain.squares / plain.weight));
    }

    least_squares_report report;
    for (; report.iterations < params_.max_iterations && !report.converged();
         scale = std::max(scale / 2, params_.scale)) {
      ++report.iterations;
      report.system = equations_(observations, x, params_.kind, scale, data...);
      const normal_system& system = report.system;
      if (!std::isfinite(
              std::accumulate(system.matrix.begin(), system.matrix.end(), system.squares)))
        return {solver_status::not_finite, report.iterations, system};
      const auto step = system.solve(system.gradient, 16 * std::numeric_limits<T>::epsilon());
      if (!step)
        return {solver_status::breakdown, report.iterations, system};

      std::transform(x.begin(), x.end(), step->begin(), x.begin(), std::minus<>());
      const double moved =
          std::inner_product(step->begin(), step->end(), system.gradient.begin(), 0.0);
      if (scale == params_.scale && moved <= std::pow(params_.tolerance * scale, 2) * system.weight)
        report.status = solver_status::converged;
    }
    estimate = x;
    return report;
  }

private:
  normal_equations<T> equations_;
  params params_;
};

} // namespace viennacl_ext::linalg

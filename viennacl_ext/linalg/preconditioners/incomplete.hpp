#pragma once

#include <viennacl_ext/core/parameter.hpp>
#include <viennacl_ext/linalg/preconditioners/fill_pattern.hpp>

namespace viennacl_ext::linalg {

struct incomplete_params {
  /// The k of IC(k) and ILU(k). 0 keeps the matrix's own pattern; more is stronger, and dearer.
  int fill_levels = 0;
};

inline constexpr std::tuple incomplete_parameters{
    parameter("fill_levels", &incomplete_params::fill_levels, "The k of IC(k) and ILU(k)"),
};

/// Throws argument_error for what a preconditioner would refuse.
inline void validate(const incomplete_params& prm) {
  viennacl_ext::detail::require_between("fill_levels", prm.fill_levels, 0, 100);
}

/// Incomplete factors: linalg::incomplete_cholesky or incomplete_lu. The pattern is analysed on the
/// host; factoring and the triangular solves run on the device, a level of independent rows at a
/// time.
template <typename T, bool KeepsSigns>
class incomplete_factors {
public:
  using params = incomplete_params;

  /// Waits.
  template <unsigned Alignment>
  explicit incomplete_factors(const viennacl::compressed_matrix<T, Alignment>& a,
                              const params& prm = {})
      : map_(detail::context_of(a)) {
    validate(prm);
    detail::require_square(a);
    analysed_ = detail::sparse_operand<T>::counted(ctx(), a);
    const detail::fill_pattern f =
        detail::pattern_with_fill(detail::downloaded(ctx(), analysed_), prm.fill_levels);
    for (const auto& [to, from] : {std::pair(&starts_, &f.starts),
                                   {&columns_, &f.columns},
                                   {&diagonals_, &f.diagonals},
                                   {&order_, &f.order},
                                   {&ranks_, &f.ranks}})
      *to = detail::uploaded(ctx(), *from);
    values_ = detail::array_of<T>(ctx(), f.starts.back());
    between_ = detail::array_of<T>(ctx(), analysed_.rows);
    lower_ = plan({f, false});
    upper_ = plan({f, true});
    update(a);
  }

  /// Factors new values in the same pattern. Waits.
  template <unsigned Alignment>
  void update(const viennacl::compressed_matrix<T, Alignment>& a) {
    map_.require_here({detail::placement_of(&a)});
    const auto fresh = detail::sparse_operand<T>::counted(ctx(), a);
    detail::require_same_pattern(fresh, analysed_);
    const detail::buffer has_failed = detail::array_of<cl_uint>(ctx(), 1);
    for (shift_ = 0;; shift_ = std::max(first_shift, shift_ * shift_growth)) {
      has_failed.fill(ctx(), 0);
      take_values_(map_.tasks(fresh.rows), fresh.starts, fresh.columns, fresh.values, fresh.rows,
                   starts_, columns_, diagonals_, order_, ranks_, static_cast<T>(1 + shift_),
                   values_);
      run(factor_, lower_, cl_int{KeepsSigns}, has_failed);
      if (detail::downloaded<cl_uint>(ctx(), has_failed, 1).front() == 0 || shift_ > last_shift)
        return;
    }
  }

  /// The share that was added to the diagonal to get past bad pivots, after Manteuffel; mostly 0.
  double shift() const { return shift_; }

  /// z = U⁻¹ L⁻¹ r; the two may overlap. Enqueues and returns.
  void apply(const viennacl::vector_base<T>& r, viennacl::vector_base<T>& z) const {
    const detail::vector_operand<T> in = map_.checked(r, analysed_.rows),
                                    out = map_.checked(z, analysed_.rows);
    run(solve_lower_, lower_, between_, in.memory, in.layout);
    run(solve_upper_, upper_, between_, out.memory, out.layout);
  }

private:
  static constexpr double first_shift = 1.0 / 1024, shift_growth = 2, last_shift = 1024;

  struct launch {
    cl_uint first_level, end_level;
    cl_long rows; ///< of its one level, or 0 for a run of narrow ones
  };

  struct schedule {
    detail::buffer starts, rows;
    std::vector<launch> launches;
  };

  const context& ctx() const { return map_.ctx(); }

  schedule plan(const detail::level_schedule& levels) const {
    // One group does so many rows in the time that a launch takes.
    const cl_long narrow = map_.on_cpu() ? 4096 : solve_lower_.group_items();
    constexpr cl_uint longest_run = 1 << 14; // a display's watchdog would end a longer launch
    schedule made{detail::uploaded(ctx(), levels.starts), detail::uploaded(ctx(), levels.rows), {}};
    for (cl_uint level = 0; level + 1 < levels.starts.size(); ++level) {
      const cl_long rows = levels.starts[level + 1] - levels.starts[level];
      if (rows <= narrow && level % longest_run != 0 && made.launches.back().rows == 0)
        ++made.launches.back().end_level;
      else
        made.launches.push_back({level, level + 1, rows <= narrow ? 0 : rows});
    }
    return made;
  }

  template <typename... Arguments>
  void run(const kernel& work, const schedule& levels, const Arguments&... own) const {
    for (const launch& each : levels.launches)
      work(map_.tasks(std::max<cl_long>(each.rows, 1)), levels.starts, levels.rows,
           each.first_level, each.end_level, starts_, columns_, diagonals_, order_, values_,
           own...);
  }

  detail::pack_mapping<T> map_;
  program program_ = map_.build("incomplete", {
                                                  detail::compressed_rows_source,
#include <viennacl_ext/linalg/kernels/incomplete.cl>
                                              });
  kernel take_values_ = program_["take_values"];
  kernel factor_ = program_["factor_levels"];
  kernel solve_lower_ = program_["solve_lower"];
  kernel solve_upper_ = program_["solve_upper"];
  detail::sparse_operand<T> analysed_;
  detail::buffer starts_, columns_, diagonals_, order_, ranks_, values_, between_;
  schedule lower_, upper_;
  double shift_ = 0;
};

/// For a symmetric, definite matrix, as L D Lᵀ. It stays definite, as conjugate gradients need.
template <typename T>
using incomplete_cholesky = incomplete_factors<T, true>;

template <typename T>
using incomplete_lu = incomplete_factors<T, false>;

} // namespace viennacl_ext::linalg

#pragma once

#include <viennacl_ext/stereo/detail/path_pass.hpp>

namespace viennacl_ext::stereo::detail {

/// Runs a path_pass with the kernels shaped for CPUs.
class cpu_paths {
public:
  cpu_paths(const mapping& map, int disparities)
      : map_(map), range_(cpu_range(disparities)), bundle_(std::max(2, 2048 / range_)),
        program_(matching_program(
            map, "sgm_cpu", range_,
            {
                sgm_rules_source,
#include <viennacl_ext/stereo/kernels/sgm_cpu.cl>
            },
            build_options().define("BUNDLE", bundle_).define("ROWS_TOGETHER", rows_together))) {
  }

  /// The disparities that the kernels work on, padding included.
  int range() const {
    return range_;
  }

  void operator()(const sgm_params& prm, const path_pass& pass) {
    const context& ctx = map_.ctx();
    const int width = pass.guide.width();
    const int rows = pass.part.rows;
    const std::size_t volume = extent{width, rows}.pixels() * range_;
    sums_.reserve(ctx, (pass.families - 1) * volume);
    if (pass.costs == cost_use::feed_back)
      costs_.reserve(ctx, volume);
    cl_mem stored = pass.costs == cost_use::fed_back ? costs_.handle() : nullptr;

    const int workers = map_.workers(std::max(rows, divide_up(width, bundle_)));
    const cl_ulong scratch_bytes = std::max(
        extent{bundle_ * range_, 2 * rows + 4}.pixels(),
        rows_together * (extent{range_, 2 * width + 4}.pixels() + other_row_bytes(width, range_)));
    // A step reads, and discards, bytes that no step has written.
    if (scratch_.reserve(ctx, workers * scratch_bytes))
      scratch_.fill(ctx, 0);
    next_task_.reserve(ctx, sizeof(cl_uint));

    const auto run = [&](const kernel& sweep, const auto&... own_arguments) {
      next_task_.fill(ctx, 0);
      sweep({workers, 1}, pass.reference.handle(), pass.other.handle(), stored, pass.other.margin(),
            pass.guide, width, pass.part, pass.families, cost_rules_of(prm), path_rules_of(prm),
            next_task_, scratch_, scratch_bytes, sums_, own_arguments...);
    };
    const path_borders& borders = pass.borders;
    run(across_rows_, borders.from_above, borders.to_below, borders.from_below, borders.to_above);
    run(along_rows_, judging_of(prm, pass), pass.verdicts, pass.other_view,
        pass.costs == cost_use::feed_back ? costs_.handle() : nullptr);
  }

private:
  static constexpr int rows_together = 2;

  mapping map_;
  int range_;
  int bundle_; ///< lines swept side by side
  program program_;
  kernel across_rows_ = program_["sweep_across_rows"];
  kernel along_rows_ = program_["sweep_along_rows"];
  buffer sums_, costs_, scratch_, next_task_;
};

} // namespace viennacl_ext::stereo::detail

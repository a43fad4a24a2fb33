#pragma once

#include <viennacl_ext/stereo/detail/cpu_paths.hpp>
#include <viennacl_ext/stereo/detail/gpu_paths.hpp>
#include <viennacl_ext/stereo/matcher.hpp>

#include <variant>
#include <vector>

namespace viennacl_ext::stereo {

namespace detail {

/// The stages that are particular to semi-global matching.
class sgm_method {
public:
  using params = sgm_params;

  sgm_method(const mapping& map, const params& prm)
      : map_(map), paths_(map.for_cpu() ? either_paths(cpu_paths(map, prm.disparities))
                                        : either_paths(gpu_paths(map, prm.disparities))) {}

  /// Keeps the memory. If it throws, nothing has changed.
  void select_kernels(const params& prm) {
    std::visit([&](auto& paths) { paths.select_kernels(prm.disparities); }, paths_);
    left_.set_range(range());
    right_.set_range(range());
  }

  /// The algorithm, on a pair that is matched whole. band_run takes the same stages strip by strip.
  void execute(const request<params>& job, common_stages& common, result& out) {
    const params& prm = job.prm;
    const prepared_pair& pair = common.preprocess(prm, job.left, job.right, job.all_rows(),
                                                  stated_range(job.left, prm.input_bits));
    census_transform(pair);
    const strip_task whole{job.all_rows(), paths(prm).rounds - 1, {}, {}};
    // One pass, unless there is feedback or the right view is matched on its own.
    for (const path_pass& pass : passes(prm, pair, common.found, whole)) {
      compute_costs(prm, pass);
      aggregate_paths(prm, pass);
      winner_takes_all(prm, pass); // with the uniqueness check and the sub-pixel fit
    }
    // Medians, left-right check, speckles, filling.
    common.filters(prm, traits(prm), pair, common.found, out);
  }

  /// Feedback confirms whatever the first pass has made of the noise.
  static winner_traits traits(const params& prm) {
    constexpr int lead_weight = 8, noise_fed_back = 145;
    return prm.feedback ? winner_traits{lead_weight, noise_fed_back} : winner_traits{lead_weight};
  }

  /// The rows above and below a pixel that describe it.
  static int halo(const params& /*prm*/) { return 2; }

  static path_layout paths(const params& prm) {
    return {prm.feedback ? 2 : 1, prm.separate_right_view ? 2 : 1, prm.paths / 2, prm.disparities};
  }

  /// For strips of up to `rows` rows, within planes of the size `window`.
  void plan_memory(memory_plan& need, const params& prm, extent window, int rows) {
    left_.plan_memory(need, window);
    right_.plan_memory(need, window);
    std::visit([&](auto& paths) { paths.plan_memory(need, prm, {window.width, rows}); }, paths_);
  }

  void describe(const params& /*prm*/, const prepared_pair& pair) { census_transform(pair); }

  /// Does `task` on the strip that was described last.
  void match(const params& prm, const prepared_pair& pair, const winners& found,
             const strip_task& task) {
    for (const path_pass& pass : passes(prm, pair, found, task)) {
      compute_costs(prm, pass);
      if (pass.relay) {
        std::visit([&](auto& paths) { paths.relay(prm, pass); }, paths_);
      } else {
        aggregate_paths(prm, pass);
        winner_takes_all(prm, pass);
      }
    }
  }

private:
  using either_paths = std::variant<cpu_paths, gpu_paths>;

  void census_transform(const prepared_pair& pair) {
    const extent size = pair.size();
    left_.lay_out(map_.ctx(), size);
    right_.lay_out(map_.ctx(), size);
    describe_(map_.spans(size, 2), pair.left.blurred, pair.right.blurred, pair.left.guide,
              pair.right.guide, size.width, size.height, left_.margin(), left_.handle(),
              right_.handle());
  }

  /// The CPU's kernels keep no cost volume: they work each cost out as they reach it.
  void compute_costs(const params& prm, const path_pass& pass) {
    if (auto* on_gpu = std::get_if<gpu_paths>(&paths_))
      on_gpu->compute_costs(prm, pass);
  }

  void aggregate_paths(const params& prm, const path_pass& pass) {
    std::visit([&](auto& paths) { paths.aggregate(prm, pass); }, paths_);
  }

  void winner_takes_all(const params& prm, const path_pass& pass) {
    std::visit([&](auto& paths) { paths.winner_takes_all(prm, pass); }, paths_);
  }

  std::vector<path_pass> passes(const params& prm, const prepared_pair& pair, const winners& found,
                                const strip_task& task) const {
    const path_layout layout = paths(prm);
    std::vector<path_pass> all;
    for (int view = 0; view < layout.views; ++view)
      for (int round = 0; round <= task.last_round; ++round) {
        const bool feeds_back = round < layout.rounds - 1;
        const bool left = view == 0;
        all.push_back({left ? left_ : right_, left ? right_ : left_,
                       left ? pair.left.guide : pair.right.guide, left ? found.left : found.right,
                       feeds_back || prm.separate_right_view ? no_view_ : found.right,
                       layout.families(round),
                       feeds_back  ? cost_use::feed_back
                       : round > 0 ? cost_use::fed_back
                                   : cost_use::fresh,
                       task.part, task.borders[round][view],
                       round == task.last_round ? task.relay : std::nullopt});
      }
    return all;
  }

  int range() const {
    return std::visit([](const auto& paths) { return paths.range(); }, paths_);
  }

  mapping map_;
  either_paths paths_;
  kernel describe_ = describing_program(map_)["describe_census"];
  margined_plane left_{range(), sizeof(cl_uint), 0};
  margined_plane right_{range(), sizeof(cl_uint), 0};
  image<std::uint32_t> no_view_;
};

} // namespace detail

/// Semi-global matching; `sgm::params` is sgm_params.
///
/// Time and scratch memory grow with pixels times disparities: on a GPU, about 5.5 bytes for each
/// with 8 paths and 3.2 with 4, unless the memory budget is less.
using sgm = matcher<detail::sgm_method>;

} // namespace viennacl_ext::stereo

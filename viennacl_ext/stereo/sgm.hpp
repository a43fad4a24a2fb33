#pragma once

#include <viennacl_ext/stereo/detail/cpu_paths.hpp>
#include <viennacl_ext/stereo/detail/gpu_paths.hpp>
#include <viennacl_ext/stereo/matcher.hpp>

#include <variant>

namespace viennacl_ext::stereo {

namespace detail {

/// The stages that are particular to semi-global matching.
class sgm_method {
public:
  using params = sgm_params;

  sgm_method(const mapping& map, const params& prm)
      : map_(map), describe_(describing_program(map)["describe_census"]),
        paths_(map.for_cpu() ? either_paths(cpu_paths(map, prm.disparities))
                             : either_paths(gpu_paths(map, prm.disparities))) {}

  static bool same_kernels(const params& a, const params& b) {
    return a.disparities == b.disparities;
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

  void describe(const params& /*prm*/, const prepared_pair& pair) {
    const extent size = pair.size();
    for (auto [planes, features] : {std::pair(&pair.left, &left_), {&pair.right, &right_}}) {
      features->lay_out(map_.ctx(), size);
      describe_(map_.spans(size), planes->blurred, planes->guide, size.width, size.height,
                planes->rightwards, features->margin(), features->handle());
    }
  }

  /// Does `task` on the pair that was described last.
  void match(const params& prm, const prepared_pair& pair, const winners& found,
             const strip_task& task) {
    const path_layout layout = paths(prm);
    const image<std::uint32_t> none;
    for (int view = 0; view < layout.views; ++view)
      for (int round = 0; round <= task.last_round; ++round) {
        const bool feeds_back = round < layout.rounds - 1;
        const bool left = view == 0;
        const path_pass pass{left ? left_ : right_,
                             left ? right_ : left_,
                             left ? pair.left.guide : pair.right.guide,
                             left ? found.left : found.right,
                             feeds_back || prm.separate_right_view ? none : found.right,
                             layout.families(round),
                             feeds_back  ? cost_use::feed_back
                             : round > 0 ? cost_use::fed_back
                                         : cost_use::fresh,
                             task.part,
                             task.borders[round][view],
                             round == task.last_round ? task.relay : std::nullopt};
        std::visit([&](auto& paths) { paths(prm, pass); }, paths_);
      }
  }

private:
  using either_paths = std::variant<cpu_paths, gpu_paths>;

  margined_plane feature_plane() const {
    return {std::visit([](const auto& paths) { return paths.range(); }, paths_), 4, 0};
  }

  mapping map_;
  kernel describe_;
  either_paths paths_;
  margined_plane left_ = feature_plane();
  margined_plane right_ = feature_plane();
};

} // namespace detail

/// Semi-global matching; `sgm::params` is sgm_params.
///
/// Time and scratch memory grow with pixels times disparities: on a GPU, about 5.5 bytes for each
/// with 8 paths and 3.2 with 4, unless the memory budget is less.
using sgm = matcher<detail::sgm_method>;

} // namespace viennacl_ext::stereo

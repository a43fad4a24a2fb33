#pragma once

#include <viennacl_ext/stereo/detail/cpu_paths.hpp>
#include <viennacl_ext/stereo/detail/gpu_paths.hpp>
#include <viennacl_ext/stereo/matcher.hpp>

#include <variant>

namespace viennacl_ext::stereo {

namespace detail {

/// From a prepared pair to verdicts, by semi-global matching.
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

  void operator()(const params& prm, const prepared_pair& pair, const verdicts& found) {
    const image<std::uint32_t> none;
    const strip whole{0, pair.size().height};
    describe(pair);
    match(prm, {left_,
                right_,
                pair.left.guide,
                found.left,
                prm.separate_right_view ? none : found.right,
                prm.paths / 2,
                cost_use::fresh,
                whole,
                {}});
    if (prm.separate_right_view)
      match(prm, {right_,
                  left_,
                  pair.right.guide,
                  found.right,
                  none,
                  prm.paths / 2,
                  cost_use::fresh,
                  whole,
                  {}});
  }

  /// Matches some rows of the left view, in one pass, continuing paths across their borders.
  void match_strip(const params& prm, const prepared_pair& pair, const verdicts& found, strip part,
                   const path_borders& borders) {
    describe(pair);
    run(prm, {left_, right_, pair.left.guide, found.left, found.right, prm.paths / 2,
              cost_use::fresh, part, borders});
  }

private:
  using either_paths = std::variant<cpu_paths, gpu_paths>;

  void describe(const prepared_pair& pair) {
    const extent size = pair.size();
    for (auto [planes, features] : {std::pair(&pair.left, &left_), {&pair.right, &right_}}) {
      features->ensure(map_.ctx(), size);
      describe_(map_.spans(size), planes->blurred, planes->guide, size.width, size.height,
                planes->rightwards, features->margin(), features->handle());
    }
  }

  void match(const params& prm, path_pass pass) {
    if (prm.feedback) {
      const image<std::uint32_t> none;
      run(prm, {pass.reference,
                pass.other,
                pass.guide,
                pass.verdicts,
                none,
                2,
                cost_use::feed_back,
                pass.part,
                {}});
      pass.costs = cost_use::fed_back;
    }
    run(prm, pass);
  }

  void run(const params& prm, const path_pass& pass) {
    std::visit([&](auto& paths) { paths(prm, pass); }, paths_);
  }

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
/// with 8 paths and 3.2 with 4.
using sgm = matcher<detail::sgm_method>;

} // namespace viennacl_ext::stereo

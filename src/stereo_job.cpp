#include "stereo_job.hpp"

#include "smooth.hpp"

#include <viennacl_ext/parallel/split_matcher.hpp>
#include <viennacl_ext/stereo.hpp>

namespace vclx {

namespace {

namespace vx = viennacl_ext;
using vx::detail::concat;
using vx::stereo::matching_params;

template <typename Params>
using matcher_for = std::conditional_t<std::is_same_v<Params, vx::stereo::sgm_params>,
                                       vx::stereo::sgm, vx::stereo::bm>;

vx::stereo::input left_of(const stereo_pair& pair) {
  return {pair.left, pair.left_mask};
}
vx::stereo::input right_of(const stereo_pair& pair) {
  return {pair.right, pair.right_mask};
}

std::uint64_t budget_of(const vx::context& ctx, const matching_params& prm) {
  return prm.memory_budget != 0 ? prm.memory_budget
                                : vx::stereo::detail::default_budget(ctx.device());
}

/// Completes `prm`, and gives an outcome that lacks only the result.
stereo_outcome look_over(const vx::context& ctx, const stereo_task& task, const stereo_pair& pair,
                         matching_params& prm) {
  prm.fill = prm.fill || task.smooths;
  if (task.smooths)
    require_budget_to_smooth(left_of(pair).size(), budget_of(ctx, prm));
  stereo_outcome outcome;
  try {
    const vx::stereo::survey survey(ctx, left_of(pair), right_of(pair), prm.variant,
                                    prm.memory_budget);
    if (!task.has_disparities) {
      task.has_min_disparity ? survey.choose_disparities(prm) : survey.choose_range(prm);
      outcome.estimated_range =
          concat("--min-disparity ", prm.min_disparity, " --disparities ", prm.disparities);
    }
    outcome.warnings = survey.warnings(prm);
  } catch (const vx::budget_error& refusal) {
    const std::string need = concat("needs a memory budget of ", refusal.needed_bytes(), " bytes");
    if (!task.has_disparities)
      throw vx::error("estimating the range " + need + "; or give --disparities");
    outcome.warnings = {"the pair was not checked, which " + need};
  }
  return outcome;
}

} // namespace

stereo_outcome match_split(vx::parallel::device_group& group, const stereo_task& task,
                           const stereo_pair& pair) {
  const auto on_first_device = [&](auto work) { return group.submit(0, work).get(); };
  return std::visit(
      [&](auto prm) {
        stereo_outcome outcome = on_first_device(
            [&](const vx::context& ctx) { return look_over(ctx, task, pair, prm); });
        vx::parallel::split_matcher<matcher_for<decltype(prm)>>(group, prm)(
            left_of(pair), right_of(pair), outcome.result);
        if (task.smooths)
          on_first_device([&](const vx::context& ctx) {
            smooth(ctx, pair.left, outcome.result, budget_of(ctx, prm));
          });
        return outcome;
      },
      task.method);
}

struct stereo_job::kept_matcher {
  std::tuple<std::optional<vx::stereo::sgm>, std::optional<vx::stereo::bm>> either;
};

stereo_job::stereo_job(vx::context ctx, const stereo_task& task)
    : context_(std::move(ctx)), task_(task), kept_(std::make_unique<kept_matcher>()) {}

stereo_job::~stereo_job() = default;

stereo_outcome stereo_job::operator()(const stereo_pair& pair) {
  return std::visit(
      [&](auto prm) {
        stereo_outcome outcome = look_over(context_, task_, pair, prm);
        auto& kept = std::get<std::optional<matcher_for<decltype(prm)>>>(kept_->either);
        auto match = std::exchange(kept, std::nullopt);
        match ? match->set_params(prm) : void(match.emplace(context_, prm));
        (*match)(left_of(pair), right_of(pair), outcome.result);
        // Under a budget, its memory must be free for the smoother and the next survey.
        if (prm.memory_budget == 0)
          std::swap(kept, match);
        match.reset();
        if (task_.smooths)
          smooth(context_, pair.left, outcome.result, budget_of(context_, prm));
        return outcome;
      },
      task_.method);
}

} // namespace vclx

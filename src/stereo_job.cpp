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

/// The user's mask, which is over the raw image, joined with that of the black borders.
vx::host_image<std::uint8_t> joint_mask(rig_stage& stage, const sized_calibration& rig, side which,
                                        const vx::host_image<std::uint8_t>& given) {
  vx::host_image<std::uint8_t> mask = stage.mask(rig, which);
  if (given.empty())
    return mask;
  vx::detail::require_same_size("a mask", given.size(), "its image", rig.raw_size());
  const vx::host_image<std::uint8_t> moved = stage.rectified(rig, which, given);
  std::transform(mask.begin(), mask.end(), moved.begin(), mask.begin(),
                 [](std::uint8_t inside, std::uint8_t kept) { return kept == 255 ? inside : 0; });
  return mask;
}

/// Rectifying and measuring work on whole images.
void require_budget_for_rig(const stereo_pair& pair, const matching_params& prm) {
  const std::uint64_t needed = pair.rig ? device_bytes_for(*pair.rig) : 0;
  if (prm.memory_budget != 0 && needed > prm.memory_budget)
    throw vx::error(concat("--calib needs a memory budget of ", needed, " bytes"));
}

void rectify(rig_stage& stage, stereo_pair& pair) {
  if (!pair.rig || !pair.rig->needs_rectifying())
    return;
  const sized_calibration& rig = *pair.rig;
  pair.left = stage.rectified(rig, side::left, pair.left);
  pair.right = stage.rectified(rig, side::right, pair.right);
  pair.left_mask = joint_mask(stage, rig, side::left, pair.left_mask);
  pair.right_mask = joint_mask(stage, rig, side::right, pair.right_mask);
  if (!pair.left_colours.empty())
    pair.left_colours = stage.rectified(rig, side::left, pair.left_colours);
}

void add_metres(const vx::context& ctx, const stereo_task& task, const stereo_pair& pair,
                stereo_outcome& outcome) {
  if (pair.rig)
    outcome.metric =
        measure(ctx, *pair.rig, task.wanted, outcome.result.disparity, pair.left_colours);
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
                           stereo_pair pair) {
  const auto on_first_device = [&](auto work) { return group.submit(0, work).get(); };
  return std::visit(
      [&](auto prm) {
        stereo_outcome outcome = on_first_device([&](const vx::context& ctx) {
          require_budget_for_rig(pair, prm);
          {
            rig_stage stage(ctx);
            rectify(stage, pair);
          }
          return look_over(ctx, task, pair, prm);
        });
        vx::parallel::split_matcher<matcher_for<decltype(prm)>>(group, prm)(
            left_of(pair), right_of(pair), outcome.result);
        if (task.smooths)
          on_first_device([&](const vx::context& ctx) {
            smooth(ctx, pair.left, outcome.result, budget_of(ctx, prm));
          });
        on_first_device([&](const vx::context& ctx) { add_metres(ctx, task, pair, outcome); });
        return outcome;
      },
      task.method);
}

struct stereo_job::kept_matcher {
  std::tuple<std::optional<vx::stereo::sgm>, std::optional<vx::stereo::bm>> either;
};

stereo_job::stereo_job(vx::context ctx, const stereo_task& task)
    : context_(std::move(ctx)), task_(task), kept_(std::make_unique<kept_matcher>()),
      rig_(context_) {}

stereo_job::~stereo_job() = default;

stereo_outcome stereo_job::operator()(stereo_pair pair) {
  return std::visit(
      [&](auto prm) {
        require_budget_for_rig(pair, prm);
        rectify(rig_, pair);
        if (prm.memory_budget != 0)
          rig_ = rig_stage(context_);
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
        add_metres(context_, task_, pair, outcome);
        return outcome;
      },
      task_.method);
}

} // namespace vclx

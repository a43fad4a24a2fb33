#include "flow_job.hpp"

#include <viennacl_ext/flow/estimator.hpp>

namespace vclx {

namespace vx = viennacl_ext;

struct flow_job::state {
  state(const vx::context& ctx, const vx::flow::params& prm) : estimate(ctx, prm) {}

  vx::flow::estimator estimate;
  vx::flow::result result;
  shared_frame held;
};

flow_job::flow_job(const vx::context& ctx, const vx::flow::params& prm)
    : state_(std::make_unique<state>(ctx, prm)) {}

flow_job::~flow_job() = default;

flow_outcome flow_job::operator()(const flow_pair& pair) {
  auto& [estimate, result, held] = *state_;
  if (std::exchange(held, nullptr) == pair.first)
    estimate.next(*pair.second, result);
  else
    estimate(*pair.first, *pair.second, result);
  held = pair.second;
  return {result.forward.download(), result.backward.download(), result.cost.download(),
          result.occlusion.download()};
}

} // namespace vclx

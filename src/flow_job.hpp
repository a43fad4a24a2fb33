#pragma once

#include <viennacl_ext/core/context.hpp>
#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/flow/params.hpp>

namespace vclx {

using shared_frame = std::shared_ptr<const viennacl_ext::grey_image>;

struct flow_pair {
  shared_frame first, second;
};

/// What the params do not ask for is empty.
struct flow_outcome {
  viennacl_ext::host_image<viennacl_ext::flow_vector> forward, backward;
  viennacl_ext::host_image<std::uint8_t> cost, occlusion;
};

/// One pair after another on one device. A pair that starts with the last one's second frame goes
/// on with its sequence.
class flow_job {
public:
  flow_job(const viennacl_ext::context& ctx, const viennacl_ext::flow::params& prm);
  ~flow_job();

  flow_outcome operator()(const flow_pair& pair);

private:
  struct state;
  std::unique_ptr<state> state_;
};

} // namespace vclx

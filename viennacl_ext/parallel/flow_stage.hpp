#pragma once

#include <viennacl_ext/flow/estimator.hpp>
#include <viennacl_ext/parallel/frame_transfer.hpp>

namespace viennacl_ext::parallel {

/// The stage of a frame_stream from pairs to their forward flow. Pairs are independent, so that it
/// does not matter which worker gets which.
class flow_stage {
public:
  struct frame {
    grey_image first, second;
  };

  explicit flow_stage(const context& ctx, const flow::params& prm = {}) : estimate_(ctx, prm) {}

  host_view<const flow_vector> operator()(const frame& pair, frame_transfer& transfer) {
    std::visit(
        [&](const auto& first, const auto& second) {
          estimate_(transfer.upload(first), transfer.upload(second), result_);
        },
        pair.first, pair.second);
    return transfer.download(result_.forward);
  }

private:
  flow::estimator estimate_;
  flow::result result_;
};

} // namespace viennacl_ext::parallel

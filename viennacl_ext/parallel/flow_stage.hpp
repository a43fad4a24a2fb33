#pragma once

#include <viennacl_ext/flow/estimator.hpp>
#include <viennacl_ext/parallel/frame_transfer.hpp>
#include <viennacl_ext/parallel/kept_frame.hpp>

namespace viennacl_ext::parallel {

/// The stage of a frame_stream from pairs to their forward flow. Pairs are independent, so that it
/// does not matter which worker gets which.
class flow_stage {
public:
  struct frame {
    kept_frame first, second;
  };

  explicit flow_stage(const context& ctx, const flow::params& prm = {}) : estimate_(ctx, prm) {}

  host_view<const flow_vector> operator()(const frame& pair, frame_transfer& transfer) {
    const imgproc::frame first = transfer.upload(pair.first);
    estimate_(first, transfer.upload(pair.second), result_);
    return transfer.download(result_.forward);
  }

private:
  flow::estimator estimate_;
  flow::result result_;
};

} // namespace viennacl_ext::parallel

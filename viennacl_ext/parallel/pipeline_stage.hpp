#pragma once

#include <viennacl_ext/parallel/frame_transfer.hpp>
#include <viennacl_ext/parallel/kept_frame.hpp>

namespace viennacl_ext::parallel {

/// The stage of a frame_stream that runs a stereo::pipeline or a geometry::depth_pipeline, made
/// from the stream's arguments. A pipeline that gives poses needs a group of one worker.
template <typename Pipeline>
class pipeline_stage {
public:
  struct frame {
    kept_frame left, right;
  };

  /// Views of the wanted outputs.
  using result = typename Pipeline::result_views;

  template <typename... Arguments>
  explicit pipeline_stage(const context& ctx, const Arguments&... arguments)
      : pipeline_(ctx, arguments...) {}

  result operator()(const frame& pair, frame_transfer& transfer) {
    return (*this)(pair.left, pair.right, transfer);
  }

  /// The same, for a stage of your own that holds its frames in another way.
  result operator()(const imgproc::frame& left, const imgproc::frame& right,
                    frame_transfer& transfer) {
    result views;
    // A transfer's device memory lies outside a budget, so under one nothing overlaps.
    if (pipeline_.has_memory_budget() || !pipeline_.stays_on_device(left.size())) {
      typename Pipeline::host_result on_host;
      pipeline_(left, right, on_host);
      pipeline_.hand_over(on_host, views, [](const auto& from, auto& to) { to = from; });
      return views;
    }
    const imgproc::frame left_sent = transfer.upload(left);
    pipeline_(left_sent, transfer.upload(right), on_device_);
    pipeline_.hand_over(on_device_, views,
                        [&](const auto& from, auto& to) { to = transfer.download(from); });
    return views;
  }

private:
  Pipeline pipeline_;
  typename Pipeline::result on_device_;
};

} // namespace viennacl_ext::parallel

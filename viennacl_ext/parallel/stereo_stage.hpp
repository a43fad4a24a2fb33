#pragma once

#include <viennacl_ext/parallel/frame_transfer.hpp>
#include <viennacl_ext/parallel/kept_frame.hpp>
#include <viennacl_ext/stereo/bm.hpp>
#include <viennacl_ext/stereo/sgm.hpp>

namespace viennacl_ext::parallel {

/// The stage of a frame_stream from pairs to disparities. `Matcher` is stereo::sgm or stereo::bm.
template <typename Matcher>
class stereo_stage {
public:
  struct frame {
    kept_frame left, right;
  };

  explicit stereo_stage(const context& ctx, const typename Matcher::params& prm = {})
      : match_(ctx, prm) {}

  host_view<const float> operator()(const frame& pair, frame_transfer& transfer) {
    const imgproc::frame left = transfer.upload(pair.left);
    match_(left, transfer.upload(pair.right), result_);
    return transfer.download(result_.disparity);
  }

private:
  Matcher match_;
  stereo::result result_;
};

} // namespace viennacl_ext::parallel

#pragma once

#include <viennacl_ext/parallel/frame_transfer.hpp>
#include <viennacl_ext/stereo/bm.hpp>
#include <viennacl_ext/stereo/sgm.hpp>

namespace viennacl_ext::parallel {

/// The stage of a frame_stream from pairs to disparities. `Matcher` is stereo::sgm or stereo::bm.
template <typename Matcher>
class stereo_stage {
public:
  struct frame {
    grey_image left, right;
  };

  explicit stereo_stage(const context& ctx, const typename Matcher::params& prm = {})
      : match_(ctx, prm) {}

  host_view<const float> operator()(const frame& pair, frame_transfer& transfer) {
    std::visit(
        [&](const auto& left, const auto& right) {
          const auto left_on_device = transfer.upload(left);
          const auto right_on_device = transfer.upload(right);
          match_(left_on_device, right_on_device, result_);
        },
        pair.left, pair.right);
    return transfer.download(result_.disparity);
  }

private:
  Matcher match_;
  stereo::result result_;
};

} // namespace viennacl_ext::parallel

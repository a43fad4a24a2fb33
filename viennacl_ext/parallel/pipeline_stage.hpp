#pragma once

#include <viennacl_ext/imgproc/masked_frame.hpp>
#include <viennacl_ext/parallel/frame_transfer.hpp>

namespace viennacl_ext::parallel {

/// The stage of a frame_stream that runs a stereo::pipeline or a geometry::depth_pipeline, made
/// from the stream's arguments. A pipeline that gives poses needs a group of one worker.
template <typename Pipeline>
class pipeline_stage {
public:
  struct frame {
    any_image left, right;
    host_image<std::uint8_t> left_mask{}, right_mask{};
    /// Of images of bytes that are not plain grey.
    std::optional<imgproc::pixel_format> format{};
  };

  /// Views of the wanted outputs, which hold while the received frame lives.
  class result : public Pipeline::result_views {
    friend class pipeline_stage;
    std::shared_ptr<typename Pipeline::host_result> owned_;
  };

  template <typename... Arguments>
  explicit pipeline_stage(const context& ctx, const Arguments&... arguments)
      : pipeline_(ctx, arguments...) {}

  result operator()(const frame& pair, frame_transfer& transfer) {
    const auto masked = [&](const any_image& pixels, const host_image<std::uint8_t>& mask) {
      if (!pair.format)
        return imgproc::masked_frame(pixels, mask);
      const auto* bytes = std::get_if<host_image<std::uint8_t>>(&pixels);
      if (bytes == nullptr)
        throw argument_error("a frame with a pixel format must be an image of bytes");
      return imgproc::masked_frame(imgproc::frame(*bytes, *pair.format), mask);
    };
    return (*this)(masked(pair.left, pair.left_mask), masked(pair.right, pair.right_mask),
                   transfer);
  }

  /// The same, for a stage of your own that holds its frames in another way.
  result operator()(const imgproc::masked_frame& left, const imgproc::masked_frame& right,
                    frame_transfer& transfer) {
    result views;
    // A transfer's device memory lies outside a budget, so under one nothing overlaps.
    if (pipeline_.has_memory_budget() || !pipeline_.stays_on_device(left.size())) {
      views.owned_ = std::make_shared<typename Pipeline::host_result>();
      pipeline_(left, right, *views.owned_);
      pipeline_.hand_over(*views.owned_, views, [](const auto& from, auto& to) { to = from; });
      return views;
    }
    const uploaded left_sent(left, transfer), right_sent(right, transfer);
    pipeline_(left_sent.in_place_of(left), right_sent.in_place_of(right), on_device_);
    pipeline_.hand_over(on_device_, views,
                        [&](const auto& from, auto& to) { to = transfer.download(from); });
    return views;
  }

private:
  using access = imgproc::detail::masked_frame_access;

  /// The parts of a frame that were on the host.
  struct uploaded {
    uploaded(const imgproc::masked_frame& given, frame_transfer& transfer)
        : mask(transfer.upload(access::mask(given).on_host)) {
      std::visit([&](const auto& held) { pixels = transfer.upload(held.on_host); },
                 access::pixels(given));
    }

    imgproc::masked_frame in_place_of(const imgproc::masked_frame& given) const {
      return access::with_copies(given, pixels, mask);
    }

    imgproc::detail::of_any_pixel<image> pixels;
    image<std::uint8_t> mask;
  };

  Pipeline pipeline_;
  typename Pipeline::result on_device_;
};

} // namespace viennacl_ext::parallel

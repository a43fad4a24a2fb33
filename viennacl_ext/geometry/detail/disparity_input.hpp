#pragma once

#include <viennacl_ext/core/detail/mapping.hpp>
#include <viennacl_ext/core/detail/upload_slot.hpp>

namespace viennacl_ext::geometry::detail {

/// Brings a disparity to the device, and leaves out of it what its frames' masks do.
class disparity_input {
public:
  explicit disparity_input(viennacl_ext::detail::mapping map) : map_(std::move(map)) {}

  /// Enqueues the work. The masks have the disparity's size or none. The view holds until the next
  /// call.
  image<float> operator()(const image_ref<float>& disparity,
                          const image_ref<std::uint8_t>& left_mask = {},
                          const image_ref<std::uint8_t>& right_mask = {}) {
    const context& ctx = map_.ctx();
    image<float> sent = upload_(ctx, disparity);
    if (left_mask.empty() && right_mask.empty())
      return sent;
    if (!mask_)
      mask_ = program(ctx, "mask_disparity",
                      {
                          viennacl_ext::detail::span_source,
#include <viennacl_ext/geometry/kernels/mask_disparity.cl>
                      },
                      map_.span_options())["mask_disparity"];
    masked_.ensure(ctx, sent.size());
    (*mask_)(map_.pixels(sent.size()), sent, left_upload_(ctx, left_mask),
             right_upload_(ctx, right_mask), sent.size(), masked_);
    return masked_.view();
  }

private:
  viennacl_ext::detail::mapping map_;
  viennacl_ext::detail::upload_slot upload_, left_upload_, right_upload_;
  std::optional<kernel> mask_;
  image<float> masked_;
};

} // namespace viennacl_ext::geometry::detail

#pragma once

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/core/mapping.hpp>
#include <viennacl_ext/flow/params.hpp>

namespace viennacl_ext::flow {

/// Pulls an image of `uint8_t`, `uint16_t` or `float` back along a flow: warped(p) = source(p +
/// f(p)), sampled bilinearly. The second frame, warped by the forward flow, looks like the first.
template <typename T>
class warper {
public:
  explicit warper(const context& ctx)
      : map_(ctx, kernel_variant::automatic),
        warp_(program(ctx, "flow_warp",
                      {
                          viennacl_ext::detail::span_source,
#include <viennacl_ext/flow/kernels/warp.cl>
                      },
                      map_.span_options()
                          .define("PIXEL", pixel_type)
                          .define("ROUNDING", std::is_integral_v<T> ? "0.5f" : "0"))["warp"]) {
  }

  /// Enqueues the work. On a grid of 2, 4 or 8, a pixel takes its cell's vector. Where that is
  /// unknown or leaves the image, the pixel becomes `outside`. `warped` needs a buffer of its own.
  void operator()(const image<T>& source, const image<flow_vector>& vectors, image<T>& warped,
                  T outside = 0) const {
    const int grid = detail::grid_between(vectors.size(), "the image", source.size());
    if (!source.empty() && source.handle() == warped.handle())
      throw argument_error("an image cannot be warped into its own buffer");
    warped.ensure(map_.ctx(), source.size());
    warp_(map_.pixels(source.size()), source, vectors, detail::log2_of(grid), source.width(),
          source.height(), outside, warped);
  }

private:
  static_assert(std::is_same_v<T, std::uint8_t> || std::is_same_v<T, std::uint16_t> ||
                std::is_same_v<T, float>);
  static constexpr const char* pixel_type = sizeof(T) == 1   ? "uchar"
                                            : sizeof(T) == 2 ? "ushort"
                                                             : "float";

  viennacl_ext::detail::mapping map_;
  kernel warp_;
};

} // namespace viennacl_ext::flow

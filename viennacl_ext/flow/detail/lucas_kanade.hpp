#pragma once
/// \file
/// The host's side of kernels/lucas_kanade.cl, which point tracks and odometry share.

#include <viennacl_ext/core/pixels.hpp>
#include <viennacl_ext/core/program.hpp>

namespace viennacl_ext::flow::detail {

inline constexpr std::string_view lucas_kanade_source =
#include <viennacl_ext/flow/kernels/lucas_kanade.cl>
    ;

struct patch_form {
  int items = 1; ///< that share a patch: 1, or at least 8
  bool is_weighted = false;
  int grey_level = 1; ///< the step to which the camera rounded the pixels
};

template <typename Pixel>
build_options lucas_kanade_options(build_options options, const patch_form& form) {
  constexpr int radius = 4;
  return options.define("PIXEL", viennacl_ext::detail::pixel_traits<Pixel>::name())
      .define("RADIUS", radius)
      .define("PATCH_ITEMS", form.items)
      .define("WEIGHTED", form.is_weighted ? 1 : 0)
      .define("GREY_LEVEL", form.grey_level);
}

} // namespace viennacl_ext::flow::detail

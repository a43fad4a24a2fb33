#pragma once
/// \file
/// What all of stereo asks of a call's frames and outputs.

#include <viennacl_ext/core/detail/overlap.hpp>
#include <viennacl_ext/imgproc/frame.hpp>
#include <viennacl_ext/stereo/params.hpp>

namespace viennacl_ext::stereo {

using imgproc::frame;

namespace detail {

inline void check_pair(const frame& left, const frame& right, int input_bits = 0) {
  viennacl_ext::detail::require_same_size("the left image", left.size(), "the right image",
                                          right.size());
  viennacl_ext::detail::require_sides_up_to("the images are", left.size(), max_image_side);
  if (left.bits() != right.bits())
    throw argument_error(concat("the left image has ", left.bits(), " bits but the right has ",
                                right.bits(), "; they must have the same depth"));
  if (input_bits > left.bits())
    throw argument_error(
        concat("input_bits is ", input_bits, " but the images have only ", left.bits()));
}

/// A pair in strips is still being read while its first rows are written. `more` are further
/// outputs of the call.
template <typename Result, typename... Operands>
void require_own_memory(const Result& out, const frame& left, const frame& right,
                        const Operands&... more) {
  viennacl_ext::detail::require_apart({{"the disparity", out.disparity},
                                       {"the right disparity", out.right_disparity},
                                       {"the confidence", out.confidence},
                                       {"the image of filled pixels", out.filled},
                                       more...},
                                      {{"the left image", imgproc::detail::footprint_of(left)},
                                       {"the right image", imgproc::detail::footprint_of(right)},
                                       {"the left mask", left.mask()},
                                       {"the right mask", right.mask()}});
}

} // namespace detail
} // namespace viennacl_ext::stereo

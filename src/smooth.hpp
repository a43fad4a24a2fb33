#pragma once

#include <viennacl_ext/stereo/result.hpp>

namespace vclx {

/// Smooths a filled disparity, guided by the left image. Masked pixels stay unknown.
void smooth(const viennacl_ext::context& ctx, const viennacl_ext::grey_image& left,
            viennacl_ext::stereo::host_result& result);

} // namespace vclx

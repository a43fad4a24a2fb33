#pragma once

#include <viennacl_ext/stereo/result.hpp>

namespace vclx {

/// Throws budget_error if smooth() could not keep within `budget`.
void require_budget_to_smooth(viennacl_ext::extent size, std::uint64_t budget);

/// Smooths a filled disparity, guided by the left image; in overlapping strips if it does not fit
/// `budget` bytes. Masked pixels stay unknown.
void smooth(const viennacl_ext::context& ctx, const viennacl_ext::grey_image& left,
            viennacl_ext::stereo::host_result& result, std::uint64_t budget);

} // namespace vclx

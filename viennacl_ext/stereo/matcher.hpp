#pragma once

#include <viennacl_ext/stereo/detail/engine.hpp>

namespace viennacl_ext::stereo {

/// Matches rectified pairs of any size. Use it as stereo::sgm or stereo::bm.
///
/// A matcher keeps its programs and scratch memory, so a call like the last one allocates and
/// compiles nothing on the device. Host images may be changed or destroyed as soon as a call
/// returns. A pair that is too large for `memory_budget` is matched in strips; if even that is too
/// much, the call throws budget_error before any work.
template <typename Method>
class matcher {
public:
  using params = typename Method::params;

  /// Throws argument_error for parameters that cannot be honoured.
  explicit matcher(const context& ctx, const params& prm = {})
      : params_(detail::validated(prm)), engine_(ctx, prm) {}

  const params& get_params() const { return params_; }

  /// Takes effect from the next call. If it throws, nothing has changed. Scratch memory is kept and
  /// only grows, so going back to an earlier range compiles and allocates nothing, unless the
  /// budget is too small to hold what both ranges need.
  void set_params(const params& prm) {
    engine_.build_for(detail::validated(prm));
    params_ = prm;
  }

  /// The kernels in use; never `automatic`.
  kernel_variant variant() const { return engine_.variant(); }

  /// Enqueues the work and returns, though a pair in strips may wait for most of it. The result
  /// stays on the device, and counts towards the budget.
  void operator()(const frame& left, const frame& right, result& out) {
    detail::check_pair(left, right, params_.input_bits);
    detail::require_own_memory(out, left, right);
    engine_({params_, left, right, &out, {}});
  }

  /// Matches, waits and downloads into those of the views that are not empty.
  void operator()(const frame& left, const frame& right, const result_views& out) {
    detail::check_pair(left, right, params_.input_bits);
    detail::check_views(out, left.size());
    detail::require_own_memory(out, left, right);
    engine_({params_, left, right, nullptr, out});
  }

  /// Matches, waits and downloads the whole result.
  void operator()(const frame& left, const frame& right, host_result& out) {
    detail::check_pair(left, right, params_.input_bits);
    engine_.require_budget({params_, left, right, nullptr, {}}, false);
    (*this)(left, right, detail::views_of(out, left.size()));
  }

  /// Matches, waits and downloads the disparity alone.
  void operator()(const frame& left, const frame& right, const host_view<float>& disparity) {
    viennacl_ext::detail::require_same_size("the disparity image", disparity.size(),
                                            "the left image", left.size());
    (*this)(left, right, result_views{disparity, {}, {}, {}});
  }

  /// The same disparity in sixteenths of a pixel, as OpenCV and libSGM give it, which halves the
  /// download. Throws argument_error if the range goes beyond ±2047.
  void operator()(const frame& left, const frame& right,
                  const host_view<std::int16_t>& sixteenths) {
    using viennacl_ext::detail::require_between;
    constexpr int farthest = INT16_MAX / detail::sixteenths;
    detail::check_pair(left, right, params_.input_bits);
    viennacl_ext::detail::require_same_size("the disparity image", sixteenths.size(),
                                            "the left image", left.size());
    for (const int end : {0, params_.disparities - 1})
      require_between("for 16 bits, a disparity", params_.min_disparity + end, -farthest, farthest);
    detail::require_own_memory(result_views{}, left, right,
                               viennacl_ext::detail::operand{"the disparity", sixteenths});
    engine_({params_, left, right, nullptr, {}, sixteenths});
  }

private:
  params params_;
  detail::engine<Method> engine_;
};

namespace detail {

template <typename Matcher>
struct engine_of;

template <typename Method>
struct engine_of<matcher<Method>> {
  using type = engine<Method>;
};

} // namespace detail
} // namespace viennacl_ext::stereo

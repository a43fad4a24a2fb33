#pragma once

#include <viennacl_ext/stereo/detail/filters.hpp>
#include <viennacl_ext/stereo/detail/intake.hpp>
#include <viennacl_ext/stereo/result.hpp>

#include <memory>

namespace viennacl_ext::stereo {

/// Matches rectified pairs of any size. Use it as stereo::sgm or stereo::bm.
///
/// A matcher keeps its programs and scratch memory, so a call like the last one allocates and
/// compiles nothing. Host images may be changed or destroyed as soon as a call returns.
template <typename Method>
class matcher {
public:
  using params = typename Method::params;

  /// Throws argument_error for parameters that cannot be honoured.
  explicit matcher(const context& ctx, const params& prm = {})
      : params_(validated(prm)), stages_(std::make_unique<stages>(ctx, prm)) {}

  const params& get_params() const { return params_; }

  /// Takes effect from the next call. If it throws, nothing has changed.
  void set_params(const params& prm) {
    validate(prm);
    if (prm.variant != params_.variant || !Method::same_kernels(prm, params_))
      stages_ = std::make_unique<stages>(stages_->map.ctx(), prm);
    params_ = prm;
  }

  /// The kernels in use; never `automatic`.
  kernel_variant variant() const { return stages_->map.variant(); }

  /// Enqueues the work and returns; the result stays on the device.
  void operator()(const input& left, const input& right, result& out) {
    const detail::prepared_pair& pair = stages_->intake(left, right, params_.input_bits);
    detail::verdicts& found = stages_->found;
    found.left.ensure(stages_->map.ctx(), left.size());
    found.right.ensure(stages_->map.ctx(), left.size());
    stages_->method(params_, pair, found);
    stages_->filters(params_, pair, found, out);
  }

  /// Matches, waits and downloads the whole result.
  void operator()(const input& left, const input& right, host_result& out) {
    result& on_device = stages_->staged;
    (*this)(left, right, on_device);
    download(on_device.disparity, out.disparity);
    download(on_device.right_disparity, out.right_disparity);
    download(on_device.confidence, out.confidence);
    download(on_device.filled, out.filled);
  }

  /// Matches, waits and downloads the disparity alone.
  void operator()(const input& left, const input& right, host_view<float> disparity) {
    viennacl_ext::detail::require_same_size("the disparity image", disparity.size(),
                                            "the left image", left.size());
    (*this)(left, right, stages_->staged);
    stages_->staged.disparity.download(disparity);
  }

private:
  struct stages {
    stages(const context& ctx, const params& prm)
        : map(ctx, prm.variant), intake(map), method(map, prm), filters(map) {}

    detail::mapping map;
    detail::intake intake;
    Method method;
    detail::filters filters;
    detail::verdicts found;
    result staged;
  };

  static const params& validated(const params& prm) {
    validate(prm);
    return prm;
  }

  template <typename T>
  static void download(const image<T>& from, host_image<T>& to) {
    if (to.size() != from.size())
      to = host_image<T>(from.size());
    from.download(to);
  }

  params params_;
  std::unique_ptr<stages> stages_;
};

} // namespace viennacl_ext::stereo

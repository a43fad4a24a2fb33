#pragma once

#include <viennacl_ext/core/detail/mapping.hpp>

#include <cmath>
#include <cstdint>

namespace viennacl_ext::imgproc {

/// Filters of 8-bit images that go pixel by pixel. Each enqueues its work, and may write in place.
class point_filters {
public:
  using bytes = image<std::uint8_t>;

  explicit point_filters(const context& ctx, kernel_variant variant = kernel_variant::automatic)
      : map_(ctx, variant), program_(ctx, "point_filters",
                                     {
                                         viennacl_ext::detail::span_source,
#include <viennacl_ext/imgproc/kernels/point_filters.cl>
                                     },
                                     map_.span_options()) {
  }

  /// a - b, or 0 where that is negative.
  void subtract(const bytes& a, const bytes& b, bytes& out) const {
    viennacl_ext::detail::require_same_size("one image", a.size(), "the other", b.size());
    subtract_(shape_for(a, out), a, b, a.size(), out);
  }

  /// pixel² × level / 128, rounded and at most 255; `level` is from 1 to 32768.
  void amplify(const bytes& source, int level, bytes& out) const {
    viennacl_ext::detail::require_between("the amplification", level, 1, 32768);
    amplify_(shape_for(source, out), source, level, source.size(), out);
  }

  /// 255 where a pixel is above `level`, else 0.
  void threshold(const bytes& source, int level, bytes& out) const {
    threshold_(shape_for(source, out), source, level, source.size(), out);
  }

  /// Moves a running average by `rate`, from 0 to 1, of its way to `source`. `average` holds it in
  /// 65536ths and `rounded` in whole numbers. A new `average` starts as `source`.
  void accumulate(const bytes& source, double rate, image<cl_int>& average, bytes& rounded) const {
    viennacl_ext::detail::require_between("the rate", rate, 0.0, 1.0);
    const double share = average.size() == source.size() ? rate : 1;
    average.ensure(map_.ctx(), source.size());
    accumulate_(shape_for(source, rounded), source, static_cast<cl_int>(std::ceil(65536 * share)),
                source.size(), average, rounded);
  }

private:
  launch_shape shape_for(const bytes& source, bytes& out) const {
    out.ensure(map_.ctx(), source.size());
    return map_.pixels(source.size());
  }

  viennacl_ext::detail::mapping map_;
  program program_;
  kernel subtract_ = program_["subtract"];
  kernel amplify_ = program_["amplify"];
  kernel threshold_ = program_["threshold"];
  kernel accumulate_ = program_["accumulate"];
};

} // namespace viennacl_ext::imgproc

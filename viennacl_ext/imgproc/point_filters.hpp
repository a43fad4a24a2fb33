#pragma once

#include <viennacl_ext/core/detail/mapping.hpp>
#include <viennacl_ext/core/detail/overlap.hpp>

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
    require_same_or_apart(out, b);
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

  /// `source` where `mask` is not 0, and else `other`, or 0 if that is empty.
  void select(const bytes& mask, const bytes& source, const bytes& other, bytes& out) const {
    for (const extent size : {mask.size(), other.empty() ? mask.size() : other.size()})
      viennacl_ext::detail::require_same_size("one image", source.size(), "another", size);
    require_same_or_apart(out, mask);
    require_same_or_apart(out, other);
    select_(shape_for(source, out), mask, source, other, source.size(), out);
  }

  /// Moves a running average by `rate`, from 0 to 1, of its way to `source`. `average` holds it in
  /// 65536ths and `rounded` in whole numbers. A new `average` starts as `source`.
  void accumulate(const bytes& source, double rate, image<cl_int>& average, bytes& rounded) const {
    viennacl_ext::detail::require_between("the rate", rate, 0.0, 1.0);
    viennacl_ext::detail::require_apart({{"the average", average}},
                                        {{"the source", source}, {"the output", rounded}});
    const launch_shape shape = shape_for(source, rounded);
    const bool is_new =
        average.empty() || average.size() != source.size() || average.context() != map_.ctx();
    average.ensure(map_.ctx(), source.size());
    // Until it has been written, a new average must not pass for an old one.
    image<cl_int> moved = is_new ? std::move(average) : average.view();
    accumulate_(shape, source, static_cast<cl_int>(std::ceil(65536 * (is_new ? 1 : rate))),
                source.size(), moved, rounded);
    if (is_new)
      average = std::move(moved);
  }

private:
  static void require_same_or_apart(const bytes& out, const bytes& source) {
    viennacl_ext::detail::require_same_or_apart({"the output", out}, {{"a source", source}});
  }

  launch_shape shape_for(const bytes& source, bytes& out) const {
    require_same_or_apart(out, source);
    out.ensure(map_.ctx(), source.size());
    return map_.pixels(source.size());
  }

  viennacl_ext::detail::mapping map_;
  program program_;
  kernel subtract_ = program_["subtract"];
  kernel amplify_ = program_["amplify"];
  kernel threshold_ = program_["threshold"];
  kernel select_ = program_["select_by_mask"];
  kernel accumulate_ = program_["accumulate"];
};

} // namespace viennacl_ext::imgproc

#pragma once

#include <viennacl_ext/core/detail/mapping.hpp>
#include <viennacl_ext/core/detail/overlap.hpp>
#include <viennacl_ext/core/pixels.hpp>

namespace viennacl_ext::imgproc {

namespace detail {

/// The kernel behind remapper and flow::warper.
template <typename T>
class bilinear_sampler {
public:
  explicit bilinear_sampler(const context& ctx)
      : map_(ctx, kernel_variant::automatic),
        remap_(program(ctx, "remap",
                       {
                           viennacl_ext::detail::span_source,
#include <viennacl_ext/imgproc/kernels/remap.cl>
                       },
                       map_.span_options()
                           .define("SAMPLE", traits::name())
                           .define("CHANNELS", traits::channels)
                           .define("ROUNDING", std::is_same_v<T, float> ? "0" : "0.5f"))["remap"]) {
  }

  /// `places` are positions, or else offsets on a grid.
  template <typename Place>
  void operator()(const image<T>& source, const image<Place>& places, int grid, extent size,
                  image<T>& target, T outside) const {
    viennacl_ext::detail::require_apart({{"the target", target}},
                                        {{"the source", source}, {"the map", places}});
    target.ensure(map_.ctx(), size);
    remap_(map_.pixels(size), source, source.width(), source.height(), places,
           viennacl_ext::detail::log2_of(grid), cl_int{!std::is_same_v<Place, position>},
           size.width, size.height, outside, target);
  }

private:
  using traits = viennacl_ext::detail::pixel_traits<T>;

  viennacl_ext::detail::mapping map_;
  kernel remap_;
};

} // namespace detail

/// target(p) = source(map(p)), sampled bilinearly, for `uint8_t`, `uint16_t`, `float`, rgb and
/// rgb16.
template <typename T>
class remapper {
public:
  explicit remapper(const context& ctx) : sample_(ctx) {}

  /// Enqueues the work. Where the map is NaN or leaves the source, the pixel becomes `outside`.
  /// `target` gets the map's size, and must not overlap the others.
  void operator()(const image<T>& source, const image<position>& map, image<T>& target,
                  T outside = {}) const {
    sample_(source, map, 1, map.size(), target, outside);
  }

private:
  detail::bilinear_sampler<T> sample_;
};

} // namespace viennacl_ext::imgproc

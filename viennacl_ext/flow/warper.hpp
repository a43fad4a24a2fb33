#pragma once

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/flow/params.hpp>
#include <viennacl_ext/imgproc/remapper.hpp>

namespace viennacl_ext::flow {

/// Pulls an image of `uint8_t`, `uint16_t` or `float` back along a flow: warped(p) = source(p +
/// f(p)), sampled bilinearly. The second frame, warped by the forward flow, looks like the first.
template <typename T>
class warper {
public:
  explicit warper(const context& ctx) : sample_(ctx) {}

  /// Enqueues the work. On a grid of 2, 4 or 8, a pixel takes its cell's vector. Where that is
  /// unknown or leaves the image, the pixel becomes `outside`. `warped` must not overlap the
  /// others.
  void operator()(const image<T>& source, const image<flow_vector>& vectors, image<T>& warped,
                  T outside = 0) const {
    const int grid = detail::grid_between(vectors.size(), "the image", source.size());
    sample_(source, vectors, grid, source.size(), warped, outside);
  }

private:
  imgproc::detail::bilinear_sampler<T> sample_;
};

} // namespace viennacl_ext::flow

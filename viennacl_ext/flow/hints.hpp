#pragma once

#include <viennacl_ext/core/detail/borrowed_image.hpp>
#include <viennacl_ext/core/flow_vector.hpp>

namespace viennacl_ext::flow {

namespace detail {
class pipeline;
} // namespace detail

/// Predictions of the forward flow, as an argument. Each is tried beside the estimator's own, and
/// wins only where the frames bear it out. It refers to the vectors and does not keep them alive.
class hints {
public:
  /// None.
  hints() = default;

  /// A host or device image of flow_vector, of the frames' grid_extent(); NaN for no hint. The
  /// grid is 1, 2, 4 or 8, and no finer than the output's.
  template <typename Vectors>
  hints(const Vectors& vectors, int grid)
      : vectors_(viennacl_ext::detail::borrow(vectors)), grid_(grid), given_(true) {}

private:
  friend class detail::pipeline;

  viennacl_ext::detail::borrowed_image<flow_vector> vectors_;
  int grid_ = 1;
  bool given_ = false;
};

} // namespace viennacl_ext::flow

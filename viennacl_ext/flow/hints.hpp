#pragma once

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/core/image_ref.hpp>

namespace viennacl_ext::flow {

namespace detail {
class pipeline;
} // namespace detail

/// Predictions of the forward flow, as an argument. Each is tried beside the estimator's own, and
/// wins only where the frames bear it out. It shares the vectors and keeps them alive.
class hints {
public:
  /// None.
  hints() = default;

  /// A host or device image of flow_vector, of the frames' grid_extent(); NaN for no hint. The
  /// grid is 1, 2, 4 or 8, and no finer than the output's.
  hints(image_ref<flow_vector> vectors, int grid)
      : vectors_(std::move(vectors)), grid_(grid), given_(true) {}

private:
  friend class detail::pipeline;

  image_ref<flow_vector> vectors_;
  int grid_ = 1;
  bool given_ = false;
};

} // namespace viennacl_ext::flow

#pragma once

#include <cmath>

namespace viennacl_ext {

/// How far a pixel has moved, in pixels; x points right and y down. Kernels see a `float2`.
struct alignas(8) flow_vector {
  float x = 0;
  float y = 0;

  static flow_vector unknown() { return {NAN, NAN}; }
  bool is_known() const { return std::isfinite(x) && std::isfinite(y); }
  double length() const { return std::sqrt(double{x} * x + double{y} * y); }

  friend flow_vector operator+(flow_vector a, flow_vector b) { return {a.x + b.x, a.y + b.y}; }
  friend flow_vector operator-(flow_vector a, flow_vector b) { return {a.x - b.x, a.y - b.y}; }
};

} // namespace viennacl_ext

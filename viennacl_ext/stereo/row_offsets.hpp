#pragma once

#include <viennacl_ext/core/error.hpp>

#include <cmath>

namespace viennacl_ext::stereo {

/// How many pixels lower a point lies in the right image than in the left, as a polynomial in its
/// place in the right image. `x` and `y` run from -1 at the left and top edges to 1 at the others.
/// The terms are what a small tilt, roll, zoom and pan of one camera leave.
struct row_offsets {
  double centre = 0;
  double x = 0;
  double y = 0;
  double xy = 0;
  double yy = 0;

  double at(double across, double down) const {
    return centre + across * (x + down * xy) + down * (y + down * yy);
  }

  /// No offset in the image is larger; 0 only if all are 0.
  double bound() const {
    return std::abs(centre) + std::abs(x) + std::abs(y) + std::abs(xy) + std::abs(yy);
  }
};

/// Nowhere in the image do the two differ by more.
inline double distance(const row_offsets& a, const row_offsets& b) {
  return row_offsets{a.centre - b.centre, a.x - b.x, a.y - b.y, a.xy - b.xy, a.yy - b.yy}.bound();
}

inline constexpr double max_row_offset = 4096;

inline void validate(const row_offsets& offsets) {
  viennacl_ext::detail::require_between("the sum of the magnitudes of row_offsets", offsets.bound(),
                                        0.0, max_row_offset);
}

} // namespace viennacl_ext::stereo

#pragma once

#include <viennacl_ext/core/pixels.hpp>
#include <viennacl_ext/core/rectangle.hpp>

#include <vector>

namespace viennacl_ext::imgproc {

/// Pixels of a mask that touch at their sides or corners. Lengths are in pixels, whose centres are
/// at whole coordinates.
struct blob {
  int area = 0;
  double x = 0; ///< of the centroid
  double y = 0;
  rectangle box{};
  /// Of the ellipse with the same second moments. The angle goes from the x axis to the major one,
  /// clockwise on the screen, and is above -π/2 and at most π/2. The axes are whole lengths.
  double angle = 0;
  double major_axis = 0;
  double minor_axis = 0;
  /// On request: the pixels of its outer border, clockwise from its first.
  std::vector<position> outline{};
};

} // namespace viennacl_ext::imgproc

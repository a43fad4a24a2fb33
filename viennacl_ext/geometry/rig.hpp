#pragma once

#include <viennacl_ext/core/host_image.hpp>
#include <viennacl_ext/core/printing.hpp>

#include <algorithm>
#include <cmath>

namespace viennacl_ext::geometry {

using viennacl_ext::operator<<;

enum class side { left, right };

inline const char* to_string(side which) {
  return viennacl_ext::detail::name_of(which, {"left", "right"});
}

/// Two ideal cameras whose rows agree. Points are in the left one's frame: x right, y down and z
/// ahead, in metres. The rest is in pixels, whose centres are at whole coordinates.
struct rectified_rig {
  extent size; ///< 0x0 for any
  double focal_x = 0;
  double focal_y = 0;
  double centre_x = 0; ///< the left camera's
  double centre_y = 0;
  /// How far the right camera is to the right.
  double baseline = 0;
  /// The right camera's centre_x less the left's: Middlebury's `doffs`.
  double disparity_offset = 0;

  double depth_at(double disparity) const {
    return focal_x * baseline / (disparity + disparity_offset);
  }

  /// Farther off, a quarter of a pixel is over an eighth of the depth.
  double useful_depth() const {
    constexpr double least_parallax = 2;
    return focal_x * baseline / least_parallax;
  }

  /// Where a matcher's range should start: the disparity of infinity, rounded down.
  int least_disparity() const {
    constexpr double widest_image = 65535;
    return static_cast<int>(std::floor(std::clamp(-disparity_offset, -widest_image, widest_image)));
  }
};

namespace detail {

using viennacl_ext::detail::require_between;
using viennacl_ext::detail::require_same_size;

/// Beyond these, products of a rig's numbers leave the range of floats.
inline constexpr double least_length = 1e-9, most_length = 1e9;

inline const rectified_rig& checked(const rectified_rig& rig) {
  viennacl_ext::detail::checked(rig.size);
  require_between("the rig's focal_x", rig.focal_x, least_length, most_length);
  require_between("the rig's focal_y", rig.focal_y, least_length, most_length);
  require_between("the rig's centre_x", rig.centre_x, -most_length, most_length);
  require_between("the rig's centre_y", rig.centre_y, -most_length, most_length);
  require_between("the rig's baseline", rig.baseline, least_length, most_length);
  require_between("the rig's disparity_offset", rig.disparity_offset, -most_length, most_length);
  return rig;
}

inline void require_fit(const rectified_rig& rig, const char* name, extent size) {
  if (size.empty())
    throw argument_error(concat(name, " is empty"));
  if (!rig.size.empty())
    require_same_size(name, size, "the calibration's image", rig.size);
}

inline constexpr std::string_view rig_source =
#include <viennacl_ext/geometry/kernels/rig.cl>
    ;

/// As in kernels/rig.cl.
struct device_rig {
  explicit device_rig(const rectified_rig& rig)
      : focal_x(static_cast<float>(rig.focal_x)), focal_y(static_cast<float>(rig.focal_y)),
        centre_x(static_cast<float>(rig.centre_x)), centre_y(static_cast<float>(rig.centre_y)),
        baseline(static_cast<float>(rig.baseline)),
        disparity_offset(static_cast<float>(rig.disparity_offset)) {}

  float focal_x, focal_y, centre_x, centre_y, baseline, disparity_offset;
};

} // namespace detail

/// Throws argument_error, naming the first of the rig's numbers that cannot be used.
inline void validate(const rectified_rig& rig) {
  detail::checked(rig);
}

} // namespace viennacl_ext::geometry

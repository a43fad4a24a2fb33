#pragma once

#include <viennacl_ext/core/pixels.hpp>
#include <viennacl_ext/geometry/camera.hpp>

#include <string>
#include <vector>

namespace viennacl_ext::geometry {

/// Two cameras as they are mounted.
struct raw_rig {
  extent size; ///< 0x0 if it is not known
  camera first, second;
  /// From the first camera's frame to the second's, in metres: OpenCV's R and T.
  Eigen::Isometry3d first_to_second = Eigen::Isometry3d::Identity();
};

/// A camera, and the rotation from its frame to the rectified one.
struct rectified_camera {
  camera raw;
  Eigen::Matrix3d rotation = Eigen::Matrix3d::Identity();
};

/// How the images of a rig become those of an ideal one.
struct rectification {
  rectified_rig rig;
  extent raw_size;
  /// The left and the right camera; nothing if the images are rectified already.
  std::optional<std::array<rectified_camera, 2>> views{};
  /// The first camera is the right one.
  bool swapped = false;
  /// One sentence for each thing that had to be assumed.
  std::vector<std::string> warnings{};
  /// From the rectified left camera's frame to that of the body or the IMU, if there is one.
  std::optional<Eigen::Isometry3d> left_to_body{};
  /// Of a left and a right image that are rectified already: 0 where they show nothing.
  std::array<host_view<const std::uint8_t>, 2> masks{};
};

/// Turns each camera half-way to the other, and both so that their rows lie along the baseline.
/// Things at infinity get a disparity of 0. The middle of the images keeps its place and, at a
/// `zoom` of 1, its resolution; a lower one shows more of a wide lens's field. The images of
/// cameras above one another are turned by a quarter.
inline rectification rectify(const raw_rig& raw, double zoom = 1) {
  using namespace detail;
  using Eigen::Matrix3d, Eigen::Vector3d;
  require_between("the zoom", zoom, 0.05, 20.0);
  if (raw.size.empty())
    throw argument_error("rectifying needs the size of the images");
  if (!is_rotation(raw.first_to_second.linear()))
    throw argument_error("first_to_second must be a rotation and a translation");
  const Eigen::AngleAxisd turn(Eigen::Quaterniond(raw.first_to_second.linear()).normalized());
  const Matrix3d half(Eigen::AngleAxisd(turn.angle() / 2, turn.axis()));
  const Vector3d to_second = -(half.transpose() * raw.first_to_second.translation());
  require_between("the baseline", to_second.norm(), least_length, most_length);
  if (to_second.head<2>().norm() < std::abs(to_second.z()))
    throw argument_error("the cameras are more behind than beside one another, so they cannot be "
                         "rectified");

  // As the first camera sees it, whose images stay upright however the second is turned.
  const Vector3d seen = half.transpose() * to_second;
  const bool stacked = std::abs(seen.y()) > std::abs(seen.x());
  const bool swapped = !stacked && seen.x() < 0;
  Matrix3d common;
  common.row(0) = (swapped ? -1 : 1) * to_second.normalized();
  common.row(1) = Vector3d::UnitZ().cross(common.row(0).transpose()).normalized();
  common.row(2) = common.row(0).cross(common.row(1));
  std::array<rectified_camera, 2> views{
      {{raw.first, common * half}, {raw.second, common * half.transpose()}}};
  if (swapped)
    std::swap(views[0], views[1]);

  const double focal =
      zoom * (raw.first.matrix + raw.second.matrix).diagonal().head<2>().mean() / 2;
  const extent size = stacked ? extent{raw.size.height, raw.size.width} : raw.size;
  const Eigen::Vector2d raw_middle((raw.size.width - 1) / 2.0, (raw.size.height - 1) / 2.0);
  Eigen::Vector2d centre((size.width - 1) / 2.0, (size.height - 1) / 2.0);
  for (const rectified_camera& view : views)
    centre -= focal / 2 *
              (view.rotation * view.raw.matrix.inverse() * raw_middle.homogeneous()).hnormalized();

  return {checked(rectified_rig{size, focal, focal, centre.x(), centre.y(), to_second.norm()}),
          raw.size, views, swapped};
}

/// For each pixel of a rectified image, its place in the raw one, which it may lie outside; NaN
/// where the lens has no image of it.
inline host_image<position> rectification_map(const rectification& how, side which) {
  const rectified_rig& rig = detail::checked(how.rig);
  const double centre_x = rig.centre_x + (which == side::right ? rig.disparity_offset : 0);
  const rectified_camera view =
      how.views ? (*how.views)[static_cast<std::size_t>(which)] : rectified_camera();
  if (!detail::is_rotation(view.rotation))
    throw argument_error("a view's rotation is not one");
  const projection project(view.raw);
  const Eigen::Matrix3d to_raw = view.rotation.inverse();

  host_image<position> map(rig.size, {NAN, NAN});
  for (int y = 0; y < map.height(); ++y)
    for (int x = 0; x < map.width(); ++x) {
      const Eigen::Vector3d ray((x - centre_x) / rig.focal_x, (y - rig.centre_y) / rig.focal_y, 1);
      if (const auto seen = how.views ? project(to_raw * ray) : Eigen::Vector2d(x, y))
        map(x, y) = {static_cast<float>(seen->x()), static_cast<float>(seen->y())};
    }
  return map;
}

} // namespace viennacl_ext::geometry

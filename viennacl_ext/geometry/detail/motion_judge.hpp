#pragma once

#include <viennacl_ext/geometry/camera.hpp>

#include <optional>

namespace viennacl_ext::geometry::detail {

/// What the steps before suggest for this one.
struct expectation {
  std::optional<Eigen::Isometry3d> rig;
  /// What the features of a large moving thing would give. It is there only with `rig`.
  std::optional<Eigen::Isometry3d> passer_by;
};

/// Tells the rig's motion from that of a thing that passes it, as far as the past does.
class motion_judge {
public:
  using motion = Eigen::Isometry3d;

  motion_judge(const rectified_rig& rig, expectation past) : rig_(rig), past_(std::move(past)) {}

  const std::optional<motion>& expected() const { return past_.rig; }

  bool knows_passer_by() const { return past_.passer_by.has_value(); }

  bool differ(const motion& one, const motion& other) const {
    constexpr double least_difference = 1; // pixels
    return pixels_between(one, other) > least_difference;
  }

  /// Whether the past clearly has `one` as the rig's motion, and `other` as a moving thing's.
  bool prefers(const motion& one, const motion& other) const {
    constexpr double clear_ratio = 3;
    if (!past_.rig)
      return false;
    const double one_off = pixels_between(*past_.rig, one),
                 other_off = pixels_between(*past_.rig, other);
    return clear_ratio * one_off < other_off ||
           (past_.passer_by && passer_ratio * (one_off + pixels_between(*past_.passer_by, other)) <
                                   other_off + pixels_between(*past_.passer_by, one));
  }

  /// One that keeps its place in the image, as a bonnet does, cannot come to fill it.
  bool is_the_passer_by(const motion& found) const {
    return past_.rig && past_.passer_by && differ(*past_.passer_by, motion::Identity()) &&
           differ(*past_.rig, found) &&
           passer_ratio * pixels_between(*past_.passer_by, found) <
               pixels_between(*past_.rig, found);
  }

private:
  /// Two expectations say more than one, so a smaller lead will do.
  static constexpr double passer_ratio = 2;

  /// About how far apart two motions take a point at a usual depth.
  double pixels_between(const motion& one, const motion& other) const {
    constexpr double usual_depth_in_baselines = 20;
    const motion miss = one.inverse() * other;
    return rig_.focal_x * (Eigen::AngleAxisd(miss.linear()).angle() +
                           miss.translation().norm() / (usual_depth_in_baselines * rig_.baseline));
  }

  rectified_rig rig_;
  expectation past_;
};

} // namespace viennacl_ext::geometry::detail

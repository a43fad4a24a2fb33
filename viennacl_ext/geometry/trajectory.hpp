#pragma once

#include <Eigen/Geometry>

#include <algorithm>
#include <optional>
#include <vector>

namespace viennacl_ext::geometry {

/// For each frame the transform from its camera to the world, if it is known.
using trajectory = std::vector<std::optional<Eigen::Isometry3d>>;

struct timed_pose {
  double time = 0; ///< in seconds
  Eigen::Isometry3d pose = Eigen::Isometry3d::Identity();
};

/// Interpolates among poses in the order of time. Nothing beyond their ends, or where they are over
/// a quarter of a second apart.
inline std::optional<Eigen::Isometry3d> pose_at(const std::vector<timed_pose>& poses, double time) {
  constexpr double same_time = 1e-3, longest_step = 0.25;
  const auto after = std::partition_point(poses.begin(), poses.end(), [&](const timed_pose& each) {
    return each.time < time - same_time;
  });
  if (after != poses.end() && after->time <= time + same_time)
    return after->pose;
  if (after == poses.begin() || after == poses.end() || after->time - after[-1].time > longest_step)
    return std::nullopt;
  const timed_pose& before = after[-1];
  const double share = (time - before.time) / (after->time - before.time);
  return Eigen::Translation3d((1 - share) * before.pose.translation() +
                              share * after->pose.translation()) *
         Eigen::Quaterniond(before.pose.linear())
             .slerp(share, Eigen::Quaterniond(after->pose.linear()));
}

} // namespace viennacl_ext::geometry

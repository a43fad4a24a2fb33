#pragma once
/// \file
/// Scoring poses against the truth, as the TUM and KITTI benchmarks do.

#include <viennacl_ext/geometry/camera.hpp>
#include <viennacl_ext/geometry/trajectory.hpp>

namespace viennacl_ext::geometry {

struct pose_scores {
  std::size_t frames = 0; ///< that have truth
  double density = 0;     ///< the per cent of those that have a pose; the rest are not scored
  double length = 0;      ///< of the true path, in metres
  /// The absolute trajectory error: metres, root mean square, after the best rigid alignment.
  double ate = 0;
  /// The relative pose error from each pose to the next, root mean square: metres and degrees.
  double rpe_translation = 0, rpe_rotation = 0;
  /// Of the last position as seen from the first pose, in per cent of the length.
  double end_drift = 0;
  /// KITTI's means over stretches of 100 to 800 m: per cent, and degrees in 100 m. NaN if the path
  /// is shorter.
  double kitti_translation = NAN, kitti_rotation = NAN;
};

namespace detail {

/// The frames that have both a pose and the truth.
struct scored_path {
  std::vector<Eigen::Isometry3d> found, truth;
  std::vector<double> distances;

  /// Metres and degrees, of the motion between two of them.
  Eigen::Array2d error(std::size_t from, std::size_t to) const {
    const Eigen::Isometry3d miss =
        (found[from].inverse() * found[to]).inverse() * (truth[from].inverse() * truth[to]);
    return {miss.translation().norm(), Eigen::AngleAxisd(miss.linear()).angle() / degree};
  }

  double absolute_error() const {
    Eigen::Matrix3Xd from(3, found.size()), to(3, found.size());
    for (Eigen::Index i = 0; i < from.cols(); ++i) {
      from.col(i) = found[i].translation();
      to.col(i) = truth[i].translation();
    }
    const Eigen::Isometry3d aligned(Eigen::umeyama(from, to, /*with_scaling=*/false));
    return std::sqrt((aligned * from - to).colwise().squaredNorm().mean());
  }

  /// In 100 m.
  Eigen::Array2d error_over_stretches() const {
    constexpr int shortest = 100, longest = 800, frames_between_starts = 10;
    Eigen::Array2d sum = Eigen::Array2d::Zero();
    double count = 0;
    for (std::size_t from = 0; from < found.size(); from += frames_between_starts)
      for (int length = shortest; length <= longest; length += shortest)
        if (const auto to =
                std::upper_bound(distances.begin(), distances.end(), distances[from] + length);
            to != distances.end()) {
          sum += error(from, to - distances.begin()) * shortest / length;
          ++count;
        }
    return count > 0 ? Eigen::Array2d(sum / count) : Eigen::Array2d::Constant(NAN);
  }
};

} // namespace detail

/// Both are of the same frames, and of the same camera or body. Their origins may differ.
inline pose_scores score(const trajectory& poses, const trajectory& truth) {
  if (poses.size() != truth.size())
    throw argument_error(
        concat("the result has ", poses.size(), " frames but the truth has ", truth.size()));
  pose_scores scores;
  detail::scored_path path;
  for (std::size_t i = 0; i < poses.size(); ++i) {
    const std::optional<Eigen::Isometry3d>&found = poses[i], &right = truth[i];
    scores.frames += right ? 1 : 0;
    if (!found || !right)
      continue;
    scores.length +=
        path.truth.empty() ? 0 : (right->translation() - path.truth.back().translation()).norm();
    path.found.push_back(*found);
    path.truth.push_back(*right);
    path.distances.push_back(scores.length);
  }
  const std::size_t count = path.found.size();
  if (count < 2)
    throw argument_error("fewer than two frames have both a pose and the truth");
  Eigen::Array2d squares = Eigen::Array2d::Zero();
  for (std::size_t i = 1; i < count; ++i)
    squares += path.error(i - 1, i).square() / static_cast<double>(count - 1);
  const Eigen::Array2d stretches = path.error_over_stretches();
  return {scores.frames,
          100 * static_cast<double>(count) / static_cast<double>(scores.frames),
          scores.length,
          path.absolute_error(),
          std::sqrt(squares[0]),
          std::sqrt(squares[1]),
          100 * path.error(0, count - 1)[0] / scores.length,
          stretches[0],
          stretches[1]};
}

} // namespace viennacl_ext::geometry

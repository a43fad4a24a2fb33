#pragma once

#include <viennacl_ext/geometry/detail/ransac.hpp>
#include <viennacl_ext/geometry/ego_motion.hpp>
#include <viennacl_ext/linalg/least_squares.hpp>

namespace viennacl_ext::geometry::detail {

/// As in kernels/rigid.cl.
using rigid_motion = std::array<float, 12>;
inline constexpr std::size_t feature_bytes = 12 * sizeof(float);
inline constexpr std::string_view rigid_source =
#include <viennacl_ext/geometry/kernels/rigid.cl>
    ;

using rows_3x3 = Eigen::Matrix<float, 3, 3, Eigen::RowMajor>;

inline rigid_motion packed(const Eigen::Isometry3d& transform) {
  rigid_motion motion{};
  rows_3x3::Map(motion.data()) = transform.linear().cast<float>();
  Eigen::Vector3f::Map(&motion[9]) = transform.translation().cast<float>();
  return motion;
}

/// As take_step of kernels/rigid_rows.cl.
inline Eigen::Isometry3d after_step(const rigid_motion& motion, const std::vector<double>& step) {
  const Eigen::Quaterniond turn(1, step[3] / 2, step[4] / 2, step[5] / 2);
  const Eigen::Quaterniond base(rows_3x3::Map(motion.data()).cast<double>());
  return Eigen::Translation3d(Eigen::Vector3f(&motion[9]).cast<double>() +
                              Eigen::Vector3d(step.data())) *
         (turn * base).normalized();
}

using viennacl_ext::detail::buffer;

/// From tracked features to the rig's motion, if they tell it. Calls wait for the device.
class rigid_fitter {
public:
  rigid_fitter(const context& ctx, const rectified_rig& rig)
      : rig_(rig), map_(ctx), ransac_(ctx, 256,
                                      model_with(
#include <viennacl_ext/geometry/kernels/rigid_ransac.cl>
                                          )),
        refine_(ctx, 6,
                model_with(
#include <viennacl_ext/geometry/kernels/rigid_fit.cl>
                    ),
                {linalg::loss::tukey, inlier_limit, false, 1e-3, 20}),
        audit_(map_.build("rigid_audit", {model_with(
#include <viennacl_ext/geometry/kernels/rigid_audit.cl>
                                             )})),
        blocks_(ctx, sizeof(all_blocks)) {
  }

  /// `features` lie on `lattice`. `expected` decides between two motions that are both well
  /// supported.
  std::optional<ego_motion> operator()(const buffer& features, extent lattice,
                                       const ego_motion_params& prm,
                                       const std::optional<Eigen::Isometry3d>& expected) {
    const feature_set all{features.handle(), static_cast<int>(lattice.pixels())};
    std::optional<fit> best = all.count > 0 ? likeliest(all) : std::nullopt;
    if (!best)
      return std::nullopt;
    best->blocks = audited(all, lattice, *best, expected);
    if (auto rival = rival_of(*best, all)) {
      rival->blocks = audited(all, lattice, *rival, expected);
      best = winner_of(*best, *rival, expected);
    }
    if (!best || best->support() < prm.min_support || only_seems_still(best->blocks))
      return std::nullopt;
    const std::optional<matrix_6x6> covariance = covariance_of(*best);
    if (!covariance ||
        !(std::sqrt(covariance->diagonal().head<3>().sum()) <= prm.max_uncertainty * rig_.baseline))
      return std::nullopt;
    return ego_motion{best->transform, *covariance, best->support()};
  }

private:
  using matrix_6x6 = Eigen::Matrix<double, 6, 6>;

  /// In a feature's standard deviations.
  static constexpr float inlier_limit = 4.5F;
  /// The support that a rival needs among a motion's strangers, as a share of that motion's. Less
  /// will do if so many of them lean towards the motion that was expected.
  static constexpr double least_own = 0.25, least_own_if_expected = 0.1;
  /// In pixels; motions that differ by less are the same.
  static constexpr double least_difference = 2;
  /// A rival with less than this share of the support can win only by the past.
  static constexpr double contesting_share = 0.5;
  static constexpr int block_columns = 4, block_rows = 3;

  struct feature_set {
    cl_mem memory;
    int count;
  };

  /// As in kernels/rigid_audit.cl.
  struct block_sums {
    std::array<float, 6> gradient;
    float support, nearness, still, strangers, expectant, in_stereo;
  };
  using all_blocks = std::array<block_sums, std::size_t{block_columns} * block_rows>;

  struct fit {
    Eigen::Isometry3d transform;
    linalg::normal_system system;
    all_blocks blocks{};

    double support() const { return system.weight / 3; }
    /// The mean inverse depth of the inliers.
    double nearness() const {
      return total(blocks, &block_sums::nearness) / total(blocks, &block_sums::support);
    }
  };

  static double total(const all_blocks& blocks, float block_sums::*member) {
    double sum = 0;
    for (const block_sums& each : blocks)
      sum += each.*member;
    return sum;
  }

  static std::string model_with(std::string_view part) {
    return concat(rig_source, rigid_source,
#include <viennacl_ext/geometry/kernels/rigid_rows.cl>
                  , part);
  }

  std::optional<fit> likeliest(feature_set features) {
    const auto hypothesis =
        ransac_(viennacl_ext::detail::divide_up(features.count, 3), features.memory, features.count,
                device_rig(rig_), packed(Eigen::Isometry3d::Identity()));
    return hypothesis ? refined(features, *hypothesis) : std::nullopt;
  }

  std::optional<fit> refined(feature_set features, const rigid_motion& start) const {
    std::vector<double> step(6);
    const auto report =
        refine_(features.count, step, features.memory, features.count, device_rig(rig_), start);
    if (!report.has_estimate())
      return std::nullopt;
    return fit{after_step(start, step), report.system};
  }

  all_blocks audited(feature_set features, extent lattice, const fit& found,
                     const std::optional<Eigen::Isometry3d>& expected) const {
    sum_blocks_(map_.groups(block_columns, block_rows), features.memory, features.count,
                device_rig(rig_), packed(found.transform),
                packed(expected.value_or(found.transform)), lattice, inlier_limit, blocks_);
    all_blocks blocks{};
    map_.read(blocks_.handle(), 0, blocks.size(), blocks.data());
    return blocks;
  }

  /// Another motion, which many of the features that contradict `best` share.
  std::optional<fit> rival_of(const fit& best, feature_set features) {
    const bool is_expected =
        total(best.blocks, &block_sums::expectant) >= least_own_if_expected * best.support();
    const double least = (is_expected ? least_own_if_expected : least_own) * best.support();
    if (total(best.blocks, &block_sums::strangers) < least)
      return std::nullopt;
    strangers_.reserve(map_.ctx(), features.count * feature_bytes);
    keep_strangers_({features.count, map_.on_cpu() ? 1 : 32}, features.memory, features.count,
                    device_rig(rig_), packed(best.transform), inlier_limit, strangers_);
    std::optional<fit> rival = likeliest({strangers_.handle(), features.count});
    if (!rival || rival->support() < least)
      return std::nullopt;
    // A poor calibration leaves strangers too, but they lead back to the same motion.
    rival = refined(features, packed(rival->transform));
    return rival && pixels_between(best.transform, rival->transform) > least_difference
               ? rival
               : std::nullopt;
  }

  /// By the past if that tells; else the still scene must be both the larger and the farther.
  std::optional<fit> winner_of(const fit& best, const fit& rival,
                               const std::optional<Eigen::Isometry3d>& expected) const {
    if (expected && is_clearly_nearer(*expected, rival.transform, best.transform))
      return rival;
    if ((expected && is_clearly_nearer(*expected, best.transform, rival.transform)) ||
        rival.support() < contesting_share * best.support())
      return best;
    const bool has_more = best.support() > rival.support();
    if (has_more != (best.nearness() < rival.nearness()))
      return std::nullopt;
    return has_more ? best : rival;
  }

  /// About how far apart two motions take a point at a usual depth.
  double pixels_between(const Eigen::Isometry3d& one, const Eigen::Isometry3d& other) const {
    constexpr double usual_depth_in_baselines = 20;
    const Eigen::Isometry3d miss = one.inverse() * other;
    return rig_.focal_x * (Eigen::AngleAxisd(miss.linear()).angle() +
                           miss.translation().norm() / (usual_depth_in_baselines * rig_.baseline));
  }

  bool is_clearly_nearer(const Eigen::Isometry3d& expected, const Eigen::Isometry3d& one,
                         const Eigen::Isometry3d& other) const {
    constexpr double clear_ratio = 3;
    return clear_ratio * pixels_between(expected, one) < pixels_between(expected, other);
  }

  /// If the rig were still, much of what both cameras see would be found again.
  static bool only_seems_still(const all_blocks& blocks) {
    constexpr double least_share_found = 0.25;
    const double support = total(blocks, &block_sums::support);
    return 2 * total(blocks, &block_sums::still) > support &&
           support < least_share_found * total(blocks, &block_sums::in_stereo);
  }

  /// Neighbouring features share their errors, those of the calibration for one. So to what
  /// independent errors would give, this adds how much the blocks of the image disagree.
  static std::optional<matrix_6x6> covariance_of(const fit& found) {
    const Eigen::LLT<matrix_6x6> factor(matrix_6x6::Map(found.system.matrix.data()));
    if (factor.info() != Eigen::Success)
      return std::nullopt;
    // The fit has used up the disagreement of six of them.
    constexpr double count = std::tuple_size_v<all_blocks>,
                     blocks_per_free_one = count / (count - 6);
    matrix_6x6 covariance = factor.solve(matrix_6x6::Identity());
    for (const block_sums& each : found.blocks) {
      const Eigen::Matrix<double, 6, 1> pull =
          factor.solve(Eigen::Matrix<float, 6, 1>(each.gradient.data()).cast<double>());
      covariance += blocks_per_free_one * pull * pull.transpose();
    }
    return covariance;
  }

  rectified_rig rig_;
  linalg::detail::pack_mapping<float> map_;
  ransac<12> ransac_;
  linalg::least_squares<float> refine_;
  program audit_;
  kernel sum_blocks_ = audit_["sum_blocks"];
  kernel keep_strangers_ = audit_["keep_strangers"];
  buffer blocks_, strangers_;
};

} // namespace viennacl_ext::geometry::detail

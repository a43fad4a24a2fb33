#pragma once

#include <viennacl_ext/core/detail/overlap.hpp>
#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/core/pixels.hpp>
#include <viennacl_ext/flow/params.hpp>
#include <viennacl_ext/geometry/camera.hpp>
#include <viennacl_ext/geometry/detail/disparity_input.hpp>
#include <viennacl_ext/geometry/detail/ransac.hpp>
#include <viennacl_ext/imgproc/detail/frame_unpacker.hpp>
#include <viennacl_ext/linalg/least_squares.hpp>

namespace viennacl_ext::geometry {

/// A rectified pair and the left frame's disparity. A `Sample` of `uint8_t` or `uint16_t` insists
/// on frames of that depth.
template <typename Sample = void>
struct stereo_view {
  imgproc::frame left, right;
  image_ref<float> disparity;
};

/// How a rig has moved from one frame to a later one.
struct ego_motion {
  /// The later left camera in the earlier one's frame: it takes points from the later to that.
  Eigen::Isometry3d transform = Eigen::Isometry3d::Identity();
  /// Of x, y and z in metres, and then of a rotation vector in radians; all in the earlier frame.
  Eigen::Matrix<double, 6, 6> covariance = Eigen::Matrix<double, 6, 6>::Zero();
  /// A weighted count of the inliers: a feature that fits loosely counts for less than 1.
  double support = 0;
};

struct ego_motion_params {
  /// The error of a place in an image, in pixels, that remains however good its texture: that of
  /// the calibration, for one.
  double pixel_error = 0.15;
  /// A motion is rejected if its weighted count of inliers, ego_motion::support, is lower.
  double min_support = 30;
  /// So is one whose position has a larger standard deviation than this many baselines.
  double max_uncertainty = 0.2;
  /// A pixel moves on its own if its flow is this many pixels, and a tenth, off a still point's.
  double moving_tolerance = 1.5;
};

/// Throws argument_error, naming the first parameter that cannot be honoured.
inline void validate(const ego_motion_params& prm) {
  detail::require_between("pixel_error", prm.pixel_error, 0.01, 100.0);
  detail::require_between("min_support", prm.min_support, 6.0, 1e6);
  detail::require_between<double>("max_uncertainty", prm.max_uncertainty, 0, INFINITY);
  detail::require_between("moving_tolerance", prm.moving_tolerance, 0.0, 1e6);
}

namespace detail {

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

} // namespace detail

/// A rig's motion from two frames, their disparity and their flow; see odometry for a sequence.
///
/// Some thousand features are tracked through the four images by Lucas-Kanade, from where disparity
/// and flow put them. RANSAC on samples of four picks a motion, which is refined by robust
/// Gauss-Newton steps that weigh each feature by its covariance. `Sample` is as for stereo_view.
template <typename Sample = void>
class motion_estimator {
public:
  using params = ego_motion_params;

  motion_estimator(const context& ctx, const rectified_rig& rig, const params& prm = {})
      : rig_(detail::checked(rig)), params_(viennacl_ext::detail::validated(prm)),
        map_(ctx, kernel_variant::automatic), ransac_(ctx, 256,
                                                      model_with(
#include <viennacl_ext/geometry/kernels/rigid_ransac.cl>
                                                          )),
        refine_(ctx, 6,
                model_with(
#include <viennacl_ext/geometry/kernels/rigid_fit.cl>
                    ),
                {linalg::loss::tukey, 4.5, false, 1e-3, 20}) {
  }

  const params& get_params() const {
    return params_;
  }

  /// Takes effect from the next call. If it throws, nothing has changed.
  void set_params(const params& prm) {
    params_ = viennacl_ext::detail::validated(prm);
  }

  /// `flow` leads from the later left image back to the earlier one, on any grid. Waits for the
  /// device. Nothing if too little could be followed to fix the motion.
  template <typename T = Sample>
  std::optional<ego_motion> operator()(const stereo_view<T>& earlier, const stereo_view<T>& later,
                                       const image_ref<flow_vector>& flow) {
    return fit_motion(track_features(take(earlier, later, flow)));
  }

  /// Enqueues a mask over the later left image: 255 for what moves on its own, and 0 for the rest,
  /// what has no disparity or no texture included.
  template <typename T = Sample>
  void mark_moving(const stereo_view<T>& earlier, const stereo_view<T>& later,
                   const image_ref<flow_vector>& flow, const ego_motion& motion,
                   image<std::uint8_t>& moving) const {
    for (const stereo_view<T>* view : {&earlier, &later})
      for (const imgproc::frame* each : {&view->left, &view->right})
        viennacl_ext::detail::require_apart(
            {{"the mask of what moves", moving}},
            {{"a frame", imgproc::detail::footprint_of(*each)}, {"a frame's mask", each->mask()}});
    const inputs in = take(earlier, later, flow);
    moving.ensure(map_.ctx(), in.size);
    at_depth(in, [&](const kernels& own, auto samples) {
      own.mark_moving(map_.pixels(in.size), samples(in.earlier.left), samples(in.later.left),
                      samples(in.later.right), in.later.disparity.on_device(), in.flow,
                      in.grid_shift, in.size, detail::device_rig(rig_),
                      detail::packed(motion.transform),
                      static_cast<float>(params_.moving_tolerance), moving);
    });
  }

private:
  static constexpr int patch_radius = 4;
  /// Room for a patch's gradient, and for a cell of the coarsest flow.
  static constexpr int margin = 8;

  struct kernels {
    kernel track_features, mark_moving;
  };

  /// Brings a view to the device, in grey, with its masks applied to the disparity.
  struct view_input {
    explicit view_input(const viennacl_ext::detail::mapping& map)
        : left(map), right(map), disparity(map) {}

    template <typename T>
    stereo_view<> operator()(const stereo_view<T>& given) {
      using imgproc::detail::without_mask;
      return {left.grey(without_mask(given.left)), right.grey(without_mask(given.right)),
              disparity(given.disparity, given.left.mask(), given.right.mask())};
    }

    imgproc::detail::frame_unpacker left, right;
    detail::disparity_input disparity;
  };

  /// Of a call, on the device.
  struct inputs {
    stereo_view<> earlier, later;
    image<flow_vector> flow;
    int grid_shift; ///< the logarithm of the flow's grid
    extent size;
  };

  std::optional<ego_motion> fit_motion(int count) {
    if (count == 0)
      return std::nullopt;
    const detail::device_rig rig(rig_);
    const auto hypothesis = ransac_(viennacl_ext::detail::divide_up(count, 3), features_.handle(),
                                    count, rig, detail::packed(Eigen::Isometry3d::Identity()));
    if (!hypothesis)
      return std::nullopt;
    std::vector<double> step(6);
    const auto report = refine_(count, step, features_.handle(), count, rig, *hypothesis);
    if (!report.has_estimate())
      return std::nullopt;

    ego_motion found{detail::after_step(*hypothesis, step)};
    found.support = report.system.weight / 3;
    for (int i = 0; i < 6; ++i) {
      std::vector<double> unit(6);
      unit[i] = 1;
      const auto column = report.system.solve(unit, 0);
      if (!column)
        return std::nullopt;
      std::copy(column->begin(), column->end(), found.covariance.col(i).data());
    }
    const double uncertainty = std::sqrt(found.covariance.diagonal().head<3>().sum());
    if (!(found.support >= params_.min_support &&
          uncertainty <= params_.max_uncertainty * rig_.baseline))
      return std::nullopt;
    return found;
  }

  static std::string model_with(std::string_view part) {
    return concat(detail::rig_source, detail::rigid_source,
#include <viennacl_ext/geometry/kernels/rigid_rows.cl>
                  , part);
  }

  template <typename T>
  inputs take(const stereo_view<T>& earlier, const stereo_view<T>& later,
              const image_ref<flow_vector>& flow) const {
    const extent size = later.left.size();
    detail::require_fit(rig_, "the later left image", size);
    imgproc::detail::require_depth<Sample>(later.left, "this estimator");
    imgproc::detail::require_depth<T>(later.left, "this view");
    for (const stereo_view<T>* view : {&earlier, &later}) {
      for (const extent other : {view->left.size(), view->right.size(), view->disparity.size()})
        detail::require_same_size("an image of the views", other, "the later left image", size);
      if (view->left.bits() != later.left.bits() || view->right.bits() != later.left.bits())
        throw argument_error("the four images of the views must have the same depth");
    }
    const int grid = flow::detail::grid_between(flow.size(), "the image", size);
    return {take_earlier_(earlier), take_later_(later), take_flow_(map_.ctx(), flow),
            viennacl_ext::detail::log2_of(grid), size};
  }

  /// Calls `launch(kernels for the frames' depth, function from a frame to its samples)`.
  template <typename Launch>
  void at_depth(const inputs& in, Launch launch) const {
    imgproc::detail::visit_device_samples(in.later.left, [&](const auto& samples) {
      using pixel = typename std::decay_t<decltype(samples)>::value_type;
      launch(this->template kernels_for<pixel>(), &imgproc::detail::device_samples<pixel>);
    });
  }

  template <typename Pixel>
  const kernels& kernels_for() const {
    std::optional<kernels>& kept = kernels_[sizeof(Pixel) - 1];
    if (kept)
      return *kept;
    const program built(map_.ctx(), "ego_motion",
                        {
                            viennacl_ext::detail::span_source,
                            detail::rig_source,
                            detail::rigid_source,
#include <viennacl_ext/geometry/kernels/lucas_kanade.cl>
                            ,
#include <viennacl_ext/geometry/kernels/moving.cl>
                        },
                        map_.span_options()
                            .define("PIXEL", viennacl_ext::detail::pixel_traits<Pixel>::name)
                            .define("RADIUS", patch_radius)
                            .define("MARGIN", margin));
    return kept.emplace(kernels{built["track_features"], built["mark_moving"]});
  }

  /// Gives their number.
  int track_features(const inputs& in) {
    const extent size = in.size;
    const double wanted = 8000;
    const int spacing =
        std::max(4, static_cast<int>(std::sqrt(static_cast<double>(size.pixels()) / wanted)));
    const auto along = [&](int side) {
      return viennacl_ext::detail::divide_up(std::max(side - 2 * margin, 0), spacing);
    };
    const extent lattice{along(size.width), along(size.height)};
    features_.reserve(map_.ctx(), lattice.pixels() * detail::feature_bytes);
    at_depth(in, [&](const kernels& own, auto samples) {
      own.track_features({lattice.pixels(), map_.for_cpu() ? 1 : 32}, samples(in.earlier.left),
                         samples(in.earlier.right), in.earlier.disparity.on_device(),
                         samples(in.later.left), samples(in.later.right),
                         in.later.disparity.on_device(), in.flow, in.grid_shift, size, lattice,
                         spacing, detail::device_rig(rig_),
                         static_cast<float>(std::pow(params_.pixel_error, 2)), features_);
    });
    return static_cast<int>(lattice.pixels());
  }

  rectified_rig rig_;
  params params_;
  viennacl_ext::detail::mapping map_;
  mutable std::array<std::optional<kernels>, 2> kernels_; ///< by depth
  mutable view_input take_earlier_{map_}, take_later_{map_};
  mutable viennacl_ext::detail::upload_slot take_flow_;
  detail::ransac<12> ransac_;
  linalg::least_squares<float> refine_;
  viennacl_ext::detail::buffer features_;
};

} // namespace viennacl_ext::geometry

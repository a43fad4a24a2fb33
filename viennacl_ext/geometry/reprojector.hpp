#pragma once

#include <viennacl_ext/core/detail/overlap.hpp>
#include <viennacl_ext/geometry/detail/disparity_input.hpp>
#include <viennacl_ext/geometry/point_cloud.hpp>
#include <viennacl_ext/geometry/rig.hpp>
#include <viennacl_ext/imgproc/detail/frame_unpacker.hpp>

#include <climits>
#include <cmath>

namespace viennacl_ext::geometry {

struct reprojector_params {
  /// Pixels nearer or farther than these, in metres along z, count as unknown.
  double min_depth = 0;
  double max_depth = INFINITY;
  kernel_variant variant = kernel_variant::automatic;
};

/// Throws argument_error, naming the first parameter that cannot be honoured.
inline void validate(const reprojector_params& prm) {
  detail::require_between("min_depth", prm.min_depth, 0.0, detail::most_length);
  detail::require_between<double>("max_depth", prm.max_depth, prm.min_depth, INFINITY);
  validate(prm.variant);
}

/// From disparity to metres. Calls enqueue their work and return; inputs on the host may go at
/// once.
class reprojector {
public:
  using params = reprojector_params;

  reprojector(const context& ctx, const rectified_rig& rig, const params& prm = {})
      : rig_(detail::checked(rig)), params_(viennacl_ext::detail::validated(prm)),
        map_(ctx, prm.variant), program_(map_.group_program("reproject", row_items,
                                                            {
                                                                viennacl_ext::detail::span_source,
                                                                detail::rig_source,
#include <viennacl_ext/geometry/kernels/reproject.cl>
                                                            },
                                                            map_.span_options())) {
  }

  const params& get_params() const {
    return params_;
  }

  /// Takes effect from the next call. If it throws, nothing has changed.
  void set_params(const params& prm) {
    if (prm.variant != params_.variant)
      *this = reprojector(map_.ctx(), rig_, prm);
    params_ = viennacl_ext::detail::validated(prm);
  }

  /// Each pixel's z; NaN where it is unknown, out of range or at infinity. `depth` may be the
  /// disparity itself.
  void operator()(const image_ref<float>& disparity, image<float>& depth) const {
    const extent size = disparity.size();
    detail::require_fit(rig_, "the disparity", size);
    viennacl_ext::detail::require_same_or_apart({"the depth", depth},
                                                {{"the disparity", disparity}});
    depth.ensure(map_.ctx(), size);
    depths_(map_.pixels(size), take_(disparity), size.width, size.height, detail::device_rig(rig_),
            range(), depth);
  }

  /// A point for each pixel that has a depth.
  void operator()(const image_ref<float>& disparity, point_cloud& cloud) {
    gather(disparity, {}, cloud);
  }

  /// The same, coloured by the rectified left frame, and without the pixels that it masks. Deep
  /// frames give the top 8 bits of their range in use.
  void operator()(const image_ref<float>& disparity, const imgproc::frame& colours,
                  point_cloud& cloud) {
    detail::require_same_size("the colour image", colours.size(), "the disparity",
                              disparity.size());
    gather(disparity, colours, cloud);
  }

private:
  static constexpr int row_items = 128;

  cl_float2 range() const {
    constexpr double largest_float = 1e38;
    return {{static_cast<float>(params_.min_depth),
             static_cast<float>(std::min(params_.max_depth, largest_float))}};
  }

  imgproc::frame bytes_of(const imgproc::frame& sent) {
    if (sent.bits() == 8)
      return sent;
    unpack_.to_bytes(sent, narrowed_);
    return narrowed_;
  }

  void gather(const image_ref<float>& given, const imgproc::frame& colours, point_cloud& cloud) {
    const extent size = given.size();
    detail::require_fit(rig_, "the disparity", size);
    viennacl_ext::detail::require_apart(
        {{"the cloud", cloud.positions_}, {"the cloud", cloud.colours_}},
        {{"the disparity", given}, {"the colour image", imgproc::detail::footprint_of(colours)}});
    detail::require_between<std::size_t>("the number of pixels", size.pixels(), 1, INT_MAX);
    const context& ctx = map_.ctx();
    const auto room = static_cast<int>(size.pixels());
    cloud.size_ = 0;
    cloud.positions_.ensure(ctx, {3, room});
    cloud.pixels_.ensure(ctx, {1, room});
    cloud.count_.ensure(ctx, {1, 1});
    cloud.has_colours_ = !colours.size().empty();
    if (cloud.has_colours_)
      cloud.colours_.ensure(ctx, {1, room});
    row_counts_.reserve(ctx, size.height * sizeof(cl_uint));

    const auto rows = launch_shape::groups({1, size.height});
    const detail::device_rig rig(rig_);
    const imgproc::frame sent = unpack_.upload(colours), bytes = bytes_of(sent);
    const image<float> disparity = take_(given, sent.mask());
    const imgproc::detail::format_layout layout = imgproc::detail::frame_access::layout(bytes);
    count_points_(rows, disparity, size.width, rig, range(), row_counts_);
    write_points_(rows, disparity, size.width, rig, range(), row_counts_,
                  imgproc::detail::device_samples<std::uint8_t>(bytes), layout.step, layout.red,
                  cloud.positions_.handle(), cloud.colours_.handle(), cloud.pixels_.handle(),
                  cloud.count_.handle());
    cloud.size_.reset();
  }

  rectified_rig rig_;
  params params_;
  viennacl_ext::detail::mapping map_;
  program program_;
  kernel depths_ = program_["depths"];
  kernel count_points_ = program_["count_points"];
  kernel write_points_ = program_["write_points"];
  viennacl_ext::detail::buffer row_counts_;
  mutable detail::disparity_input take_{map_};
  imgproc::detail::frame_unpacker unpack_{map_};
  image<rgb> narrowed_;
};

} // namespace viennacl_ext::geometry

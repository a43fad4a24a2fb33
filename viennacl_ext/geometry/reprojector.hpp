#pragma once

#include <viennacl_ext/core/detail/mapping.hpp>
#include <viennacl_ext/geometry/point_cloud.hpp>
#include <viennacl_ext/geometry/rig.hpp>

#include <climits>
#include <cmath>

namespace viennacl_ext::geometry {

struct reprojector_params {
  /// Pixels nearer or farther than these, in metres along z, count as unknown.
  double min_depth = 0;
  double max_depth = INFINITY;
  kernel_variant variant = kernel_variant::automatic;
};

/// From disparity to metres. Calls enqueue their work and return.
class reprojector {
public:
  using params = reprojector_params;

  reprojector(const context& ctx, const rectified_rig& rig, const params& prm = {})
      : rig_(detail::checked(rig)), range_(range_of(prm)), map_(ctx, prm.variant),
        row_items_(map_.for_cpu() ? 1 : 128),
        program_(ctx, "reproject",
                 {
                     viennacl_ext::detail::span_source,
                     detail::rig_source,
#include <viennacl_ext/geometry/kernels/reproject.cl>
                 },
                 map_.span_options().define("ROW_ITEMS", row_items_)) {
  }

  /// Each pixel's z; NaN where it is unknown, out of range or at infinity.
  void operator()(const image<float>& disparity, image<float>& depth) const {
    detail::require_fit(rig_, "the disparity", disparity.size());
    depth.ensure(map_.ctx(), disparity.size());
    depths_(map_.pixels(disparity.size()), disparity, disparity.width(), disparity.height(),
            detail::device_rig(rig_), range_, depth);
  }

  /// A point for each pixel that has a depth.
  void operator()(const image<float>& disparity, point_cloud& cloud) {
    gather(disparity, image<std::uint8_t>(), cloud);
  }

  /// The same, coloured by the rectified left image, of `uint8_t` or rgb.
  template <typename Colour>
  void operator()(const image<float>& disparity, const image<Colour>& colours, point_cloud& cloud) {
    static_assert(std::is_same_v<Colour, std::uint8_t> || std::is_same_v<Colour, rgb>);
    detail::require_same_size("the colour image", colours.size(), "the disparity",
                              disparity.size());
    gather(disparity, colours, cloud);
  }

private:
  static cl_float2 range_of(const params& prm) {
    detail::require_between("min_depth", prm.min_depth, 0.0, detail::most_length);
    detail::require_between<double>("max_depth", prm.max_depth, prm.min_depth, INFINITY);
    return {{static_cast<float>(prm.min_depth), static_cast<float>(std::min(prm.max_depth, 1e38))}};
  }

  template <typename Colour>
  void gather(const image<float>& disparity, const image<Colour>& colours, point_cloud& cloud) {
    const extent size = disparity.size();
    detail::require_fit(rig_, "the disparity", size);
    detail::require_between<std::size_t>("the number of pixels", size.pixels(), 1, INT_MAX);
    const context& ctx = map_.ctx();
    const auto room = static_cast<int>(size.pixels());
    cloud.size_ = 0;
    cloud.positions_.ensure(ctx, {3, room});
    cloud.pixels_.ensure(ctx, {1, room});
    cloud.count_.ensure(ctx, {1, 1});
    cloud.has_colours_ = !colours.empty();
    if (cloud.has_colours_)
      cloud.colours_.ensure(ctx, {1, room});
    row_counts_.reserve(ctx, size.height * sizeof(cl_uint));

    const launch_shape rows{{row_items_, size.height}, row_items_};
    const detail::device_rig rig(rig_);
    count_points_(rows, disparity, size.width, rig, range_, row_counts_);
    write_points_(rows, disparity, size.width, rig, range_, row_counts_, colours,
                  cl_int{cloud.has_colours_ ? int{sizeof(Colour)} : 0}, cloud.positions_.handle(),
                  cloud.colours_.handle(), cloud.pixels_.handle(), cloud.count_.handle());
    cloud.size_.reset();
  }

  rectified_rig rig_;
  cl_float2 range_;
  viennacl_ext::detail::mapping map_;
  int row_items_;
  program program_;
  kernel depths_ = program_["depths"];
  kernel count_points_ = program_["count_points"];
  kernel write_points_ = program_["write_points"];
  viennacl_ext::detail::buffer row_counts_;
};

} // namespace viennacl_ext::geometry

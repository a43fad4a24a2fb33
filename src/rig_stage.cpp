#include "rig_stage.hpp"

#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/geometry/reprojector.hpp>

namespace vclx {

namespace vx = viennacl_ext;

vx::geometry::rectifier& rig_stage::rectifier_for(const sized_calibration& rig) {
  if (!rectifier_ || size_ != rig.raw_size()) {
    rectifier_.reset();
    rectifier_ = std::make_shared<vx::geometry::rectifier>(context_, rig.how());
    size_ = rig.raw_size();
  }
  return *rectifier_;
}

template <typename T>
vx::host_image<T> rig_stage::rectified(const sized_calibration& rig, side which,
                                       const vx::host_image<T>& raw) {
  vx::image<T> pixels;
  rectifier_for(rig)(which, raw, pixels);
  return pixels.download();
}

template vx::host_image<std::uint8_t> rig_stage::rectified(const sized_calibration&, side,
                                                           const vx::host_image<std::uint8_t>&);
template vx::host_image<std::uint16_t> rig_stage::rectified(const sized_calibration&, side,
                                                            const vx::host_image<std::uint16_t>&);
template vx::host_image<vx::rgb> rig_stage::rectified(const sized_calibration&, side,
                                                      const vx::host_image<vx::rgb>&);
template vx::host_image<vx::rgb16> rig_stage::rectified(const sized_calibration&, side,
                                                        const vx::host_image<vx::rgb16>&);

vx::host_image<std::uint8_t> rig_stage::mask(const sized_calibration& rig, side which) {
  const vx::geometry::rectifier& own = rectifier_for(rig);
  return (which == side::left ? own.left_mask() : own.right_mask()).download();
}

measurements measure(const vx::context& ctx, const sized_calibration& rig, const measures& wanted,
                     const vx::host_image<float>& disparity,
                     const vx::host_image<vx::rgb>& colours) {
  measurements found;
  if (!wanted.depth && !wanted.cloud)
    return found;
  vx::geometry::reprojector reproject(ctx, rig.rig(), {0, wanted.max_depth});
  const vx::image<float> on_device(ctx, disparity);
  if (wanted.depth) {
    vx::image<float> depth;
    reproject(on_device, depth);
    found.depth = depth.download();
  }
  if (wanted.cloud) {
    vx::geometry::point_cloud cloud;
    reproject(on_device, vx::image<vx::rgb>(ctx, colours), cloud);
    found.cloud = cloud.download();
  }
  return found;
}

std::uint64_t device_bytes_for(const sized_calibration& rig) {
  // Two maps, two masks, two raw images and a rectified one; a cloud takes less.
  return (2 * sizeof(vx::position) + 2 + 3 * sizeof(vx::rgb)) *
         std::max(rig.raw_size().pixels(), rig.rig().size.pixels());
}

} // namespace vclx

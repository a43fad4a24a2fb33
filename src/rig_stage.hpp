#pragma once
/// \file
/// What a calibration adds to a job: rectifying before it and measuring after, from host to host.

#include "calibration.hpp"

#include <viennacl_ext/geometry/point_cloud.hpp>

namespace viennacl_ext::geometry {
class rectifier;
} // namespace viennacl_ext::geometry

namespace vclx {

using viennacl_ext::geometry::side;

/// Keeps its maps while the images keep their size.
class rig_stage {
public:
  explicit rig_stage(viennacl_ext::context ctx) : context_(std::move(ctx)) {}

  /// For the pixels of any_image.
  template <typename T>
  viennacl_ext::host_image<T> rectified(const sized_calibration& rig, side which,
                                        const viennacl_ext::host_image<T>& raw);

  template <typename... Images>
  std::variant<Images...> rectified(const sized_calibration& rig, side which,
                                    const std::variant<Images...>& raw) {
    return std::visit(
        [&](const auto& held) { return std::variant<Images...>(rectified(rig, which, held)); },
        raw);
  }

  viennacl_ext::host_image<std::uint8_t> mask(const sized_calibration& rig, side which);

private:
  viennacl_ext::geometry::rectifier& rectifier_for(const sized_calibration& rig);

  viennacl_ext::context context_;
  viennacl_ext::extent size_;
  std::shared_ptr<viennacl_ext::geometry::rectifier> rectifier_;
};

struct measures {
  bool depth, cloud;
  double max_depth;
};

struct measurements {
  viennacl_ext::host_image<float> depth;
  viennacl_ext::geometry::host_point_cloud cloud;
};

measurements measure(const viennacl_ext::context& ctx, const sized_calibration& rig,
                     const measures& wanted, const viennacl_ext::host_image<float>& disparity,
                     const viennacl_ext::host_image<viennacl_ext::rgb>& colours);

/// The most that either of them holds on the device.
std::uint64_t device_bytes_for(const sized_calibration& rig);

} // namespace vclx

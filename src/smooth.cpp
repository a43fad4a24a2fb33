#include "smooth.hpp"

#include <viennacl_ext/imgproc/smoother.hpp>

namespace vclx {

namespace vx = viennacl_ext;

namespace {

/// The top 8 of the bits in use.
template <typename T>
vx::host_image<std::uint8_t> as_guide(const vx::host_image<T>& pixels) {
  int shift = 0;
  for (int brightest = *std::max_element(pixels.begin(), pixels.end()); brightest > 255;
       brightest /= 2)
    ++shift;
  vx::host_image<std::uint8_t> guide(pixels.size());
  std::transform(pixels.begin(), pixels.end(), guide.begin(),
                 [&](T pixel) { return pixel >> shift; });
  return guide;
}

} // namespace

void smooth(const vx::context& ctx, const vx::grey_image& left, vx::stereo::host_result& result) {
  vx::host_image<float>& disparity = result.disparity;
  if (std::all_of(disparity.begin(), disparity.end(),
                  [](float value) { return std::isnan(value); }))
    return;
  const auto guide = std::visit([](const auto& pixels) { return as_guide(pixels); }, left);
  vx::image<float> smoothed;
  vx::imgproc::smoother<float> smoother(ctx);
  const vx::linalg::cg_report report =
      smoother({ctx, disparity}, {ctx, result.confidence}, {ctx, guide}, smoothed);
  if (!report.converged() && report.status != vx::linalg::solver_status::stalled)
    throw vx::error(std::string("the smoother ") + to_string(report.status));

  // The exact answer lies between the extremes; just below 0, a KITTI PNG could not hold it.
  float lowest = INFINITY, highest = -INFINITY;
  for (float value : disparity) {
    lowest = std::fmin(lowest, value);
    highest = std::fmax(highest, value);
  }
  const vx::host_image<float> values = smoothed.download();
  std::transform(disparity.begin(), disparity.end(), values.begin(), disparity.begin(),
                 [&](float old, float now) {
                   return std::isnan(old) ? old : std::clamp(now, lowest, highest);
                 });
}

} // namespace vclx

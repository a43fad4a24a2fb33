#include "smooth.hpp"

#include <viennacl_ext/imgproc/smoother.hpp>
#include <viennacl_ext/stereo/detail/cut.hpp>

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

/// Rows by which strips overlap. A value's pull dies away within a few pixels.
constexpr int overlap = 32;

/// The images, the operator and the solver's vectors; and the partial sums of its reductions.
constexpr std::uint64_t bytes_per_pixel = 64, fixed_bytes = 1 << 18;

bool is_unknown(float value) {
  return std::isnan(value);
}

} // namespace

void require_budget_to_smooth(vx::extent size, std::uint64_t budget) {
  const vx::extent least{size.width, std::min(size.height, 3 * overlap)};
  if (const std::uint64_t needed = fixed_bytes + least.pixels() * bytes_per_pixel; needed > budget)
    throw vx::budget_error(vx::detail::concat("smoothing ", size, " pixels needs at least ", needed,
                                              " bytes, but the memory budget is ", budget),
                           needed);
}

void smooth(const vx::context& ctx, const vx::grey_image& left, vx::stereo::host_result& result,
            std::uint64_t budget) {
  using vx::stereo::detail::rows_of;
  const vx::host_image<float> matched = result.disparity;
  const auto [width, height] = matched.size();
  const auto guide = std::visit([](const auto& pixels) { return as_guide(pixels); }, left);
  // The exact answer lies between the extremes; just below 0, a KITTI PNG could not hold it.
  float lowest = INFINITY, highest = -INFINITY;
  for (float value : matched) {
    lowest = std::fmin(lowest, value);
    highest = std::fmax(highest, value);
  }

  const auto fitting = static_cast<int>(
      std::min<std::uint64_t>((budget - fixed_bytes) / bytes_per_pixel / width, height));
  const vx::stereo::detail::strips parts(
      {0, height}, fitting == height ? height : fitting - 2 * overlap, overlap, height);
  vx::imgproc::smoother<float> smoother(ctx);
  vx::image<float> smoothed;
  for (int i = 0; i < parts.count(); ++i) {
    const vx::stereo::detail::strip own = parts[i], window = parts.window(i);
    if (std::all_of(matched.row(own.first), matched.row(own.end()), is_unknown))
      continue;
    const vx::linalg::cg_report report = smoother({ctx, rows_of(matched.view(), window)},
                                                  {ctx, rows_of(result.confidence.view(), window)},
                                                  {ctx, rows_of(guide.view(), window)}, smoothed);
    if (!report.converged() && report.status != vx::linalg::solver_status::stalled)
      throw vx::error(std::string("the smoother ") + to_string(report.status));
    const vx::host_image<float> values = rows_of(smoothed, parts.within_window(i)).download();
    std::transform(values.begin(), values.end(), matched.row(own.first),
                   result.disparity.row(own.first), [&](float now, float old) {
                     return is_unknown(old) ? old : std::clamp(now, lowest, highest);
                   });
  }
}

} // namespace vclx

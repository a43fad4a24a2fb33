#pragma once
/// \file
/// Flat scenes whose motion is known exactly.

#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/core/image.hpp>
#include <viennacl_ext/core/rectangle.hpp>
#include <viennacl_ext/flow/params.hpp>
#include <viennacl_ext/synthetic/street.hpp>

namespace test {

namespace vx = viennacl_ext;
using vx::flow_vector;
using vx::flow::preset;
using bytes = vx::host_image<std::uint8_t>;
using vectors = vx::host_image<flow_vector>;

inline constexpr std::array all_presets{preset::fast, preset::medium, preset::slow};
/// The variants that have flow kernels of their own and that the device can run.
inline std::vector<vx::kernel_variant> flow_variants() {
  std::vector variants = shapes();
  if (device().device().has_sub_group_shuffles)
    variants.push_back(vx::kernel_variant::sub_groups);
  return variants;
}

/// An endless texture for each `pattern`, moved by `shift`.
inline bytes texture(vx::extent size, flow_vector shift = {}, double pattern = 0) {
  return vx::synthetic::detail::for_each_pixel<std::uint8_t>(size, [&](double x, double y) {
    double sum = 128;
    for (const double grain : {3.1, 8.3, 23.0})
      sum += 40 * vx::synthetic::detail::value_noise(
                      {(x - shift.x) / grain, (y - shift.y) / grain, 7 * pattern});
    return static_cast<std::uint8_t>(std::lround(sum));
  });
}

/// Paints a brighter patch that takes its texture with it.
inline bytes with_patch(bytes frame, vx::rectangle place) {
  const bytes patch = texture(place.size, {}, 1);
  for (int y = 0; y < patch.height(); ++y)
    for (int x = 0; x < patch.width(); ++x)
      frame(place.x + x, place.y + y) = 130 + patch(x, y) / 2;
  return frame;
}

/// The mean of `value` over a part of an image.
template <typename T, typename Value>
double mean_over(const vx::host_image<T>& pixels, vx::rectangle part, Value value) {
  double sum = 0;
  for (int y = 0; y < part.size.height; ++y)
    for (int x = 0; x < part.size.width; ++x)
      sum += value(pixels(part.x + x, part.y + y));
  return sum / static_cast<double>(part.size.pixels());
}

inline double mean_over(const vx::image<std::uint8_t>& pixels, vx::rectangle part) {
  return mean_over(pixels.download(), part, [](int value) { return value; });
}

inline double mean_error(const vx::image<flow_vector>& found, flow_vector truth,
                         vx::rectangle part) {
  return mean_over(found.download(), part,
                   [&](flow_vector each) { return (each - truth).length(); });
}

inline double mean_error(const vx::image<flow_vector>& found, flow_vector truth) {
  return mean_error(found, truth, {0, 0, found.size()});
}

} // namespace test

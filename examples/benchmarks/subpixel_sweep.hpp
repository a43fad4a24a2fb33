#pragma once

#include <viennacl_ext/stereo/result.hpp>
#include <viennacl_ext/synthetic.hpp>

namespace benchmark {

struct subpixel_errors {
  double worst_bias = 0; ///< the largest mean error of any shift
  double mean_error = 0;
};

/// Matches a textured wall at disparities from 8 to 9 in tenths of a pixel. The finest grain of its
/// texture is `grain` pixels, from 2 up.
template <typename Matcher>
subpixel_errors sweep_shifts(Matcher& match, double grain) {
  namespace synthetic = viennacl_ext::synthetic;
  const synthetic::camera eye{{200, 100}, 500};
  const double depth = 0.033 * eye.focal / grain;
  const synthetic::scene wall{{synthetic::shape::box, {0, 0, depth + 1}, {50, 50, 1}}};
  const auto left = synthetic::render(wall, eye);

  subpixel_errors errors;
  viennacl_ext::host_image<float> disparity(eye.size);
  for (int tenths = 80; tenths <= 90; ++tenths) {
    const double shift = tenths / 10.0;
    match(left, synthetic::render(wall, eye.moved({shift * depth / eye.focal, 0, 0})), disparity);
    double sum = 0, absolute_sum = 0, count = 0;
    for (int y = 0; y < eye.size.height; ++y)
      for (int x = 20; x < eye.size.width; ++x)
        if (!std::isnan(disparity(x, y))) {
          sum += disparity(x, y) - shift;
          absolute_sum += std::abs(disparity(x, y) - shift);
          ++count;
        }
    errors.worst_bias = std::max(count > 0 ? std::abs(sum / count) : INFINITY, errors.worst_bias);
    errors.mean_error += absolute_sum / count / 11;
  }
  return errors;
}

} // namespace benchmark

#pragma once
/// \file
/// OpenCV's lens models, term by term as its manual states them.

#include <array>
#include <cmath>

namespace reference {

struct lens {
  double fx, fy, cx, cy;
  std::array<double, 14> coefficients;

  std::array<double, 2> pinhole(double x, double y) const {
    const auto [k1, k2, p1, p2, k3, k4, k5, k6, s1, s2, s3, s4, tau_x, tau_y] = coefficients;
    const double r2 = x * x + y * y, r4 = r2 * r2, r6 = r4 * r2;
    const double radial = (1 + k1 * r2 + k2 * r4 + k3 * r6) / (1 + k4 * r2 + k5 * r4 + k6 * r6);
    const double u = x * radial + 2 * p1 * x * y + p2 * (r2 + 2 * x * x) + s1 * r2 + s2 * r4;
    const double v = y * radial + p1 * (r2 + 2 * y * y) + 2 * p2 * x * y + s3 * r2 + s4 * r4;
    // The two matrices of the sensor's tilt, multiplied out.
    const double cos_x = std::cos(tau_x), sin_x = std::sin(tau_x);
    const double cos_y = std::cos(tau_y), sin_y = std::sin(tau_y);
    const double w = sin_y * u - cos_y * sin_x * v + cos_y * cos_x;
    return {fx * cos_x * u / w + cx, fy * (cos_y * v - sin_y * sin_x * u) / w + cy};
  }

  std::array<double, 2> fisheye(double x, double y) const {
    const double r = std::hypot(x, y), theta = std::atan(r);
    double distorted = theta;
    for (int i = 0; i < 4; ++i)
      distorted += coefficients[i] * std::pow(theta, 2 * i + 3);
    return {fx * distorted / r * x + cx, fy * distorted / r * y + cy};
  }
};

} // namespace reference

#pragma once

#include <viennacl_ext/stereo/params.hpp>
#include <viennacl_ext/synthetic/street.hpp>

#include <cmath>
#include <string>
#include <vector>

namespace benchmark {

using viennacl_ext::synthetic::stereo_frame;

/// NaN stands for what was not measured.
struct stereo_run {
  std::string name;
  viennacl_ext::host_image<float> disparity;
  double resident_ms = NAN;
  double host_ms = NAN;
  double device_bytes = NAN;
};

/// From a peer's sixteenths, in which negative values are unknown.
inline viennacl_ext::host_image<float> from_sixteenths(const std::int16_t* values,
                                                       viennacl_ext::extent size) {
  viennacl_ext::host_image<float> disparity(size);
  for (float& pixel : disparity) {
    pixel = *values < 0 ? NAN : static_cast<float>(*values) / 16;
    ++values;
  }
  return disparity;
}

/// Census, paths, both winners, uniqueness, sub-pixel, median and the left-right check.
inline viennacl_ext::stereo::sgm_params libsgm_stages(int paths) {
  viennacl_ext::stereo::sgm_params prm;
  prm.paths = paths;
  prm.speckle_size = 0;
  prm.refine = prm.reject_plain = prm.reject_repeats = false;
  prm.weighted_median_stride = 0;
  return prm;
}

std::vector<stereo_run> run_libsgm(const stereo_frame& frame, int disparities);
std::vector<stereo_run> run_opencv_on_gpu(const stereo_frame& frame, int disparities);
std::vector<stereo_run> run_opencv_on_cpu(const stereo_frame& frame, int disparities, int threads);

/// One pair by OpenCV's SGBM in its fastest mode. Each calling thread keeps a matcher.
viennacl_ext::host_image<float> match_by_3way(const viennacl_ext::host_image<std::uint8_t>& left,
                                              const viennacl_ext::host_image<std::uint8_t>& right,
                                              int disparities, int threads);

} // namespace benchmark

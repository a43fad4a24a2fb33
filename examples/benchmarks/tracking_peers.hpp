#pragma once

#include <viennacl_ext/tracking/params.hpp>

namespace benchmark {

struct touch_run {
  double milliseconds;
  std::size_t blobs;
};

/// The same chain in OpenCV on one thread, for BGR frames.
touch_run run_opencv_touch(const viennacl_ext::host_image<std::uint8_t>& background,
                           const viennacl_ext::host_image<std::uint8_t>& frame,
                           const viennacl_ext::tracking::detector_params& prm, int threads);

} // namespace benchmark

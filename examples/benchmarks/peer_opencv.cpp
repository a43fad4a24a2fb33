#include "opencv.hpp"
#include "stereo_peers.hpp"
#include "timing.hpp"

#include <opencv2/calib3d.hpp>

#include <mutex>

namespace benchmark {

namespace {

stereo_run run_on_host(const char* name, cv::StereoMatcher& matcher, const stereo_frame& frame) {
  cv::Mat out;
  stereo_run result{name, {}};
  result.host_ms =
      median_milliseconds([&] { matcher.compute(as_mat(frame.left), as_mat(frame.right), out); });
  result.disparity = from_sixteenths(out.ptr<std::int16_t>(), frame.left.size());
  return result;
}

/// Block 3 with the documented penalties; the left-right check is on and the speckle filter off.
cv::Ptr<cv::StereoSGBM> sgbm(int disparities, int mode) {
  return cv::StereoSGBM::create(0, disparities, 3, 8 * 9, 32 * 9, 1, 63, 10, 0, 0, mode);
}

} // namespace

viennacl_ext::host_image<float> match_by_3way(const viennacl_ext::host_image<std::uint8_t>& left,
                                              const viennacl_ext::host_image<std::uint8_t>& right,
                                              int disparities, int threads) {
  static std::mutex setting;
  if (const std::lock_guard<std::mutex> lock(setting); cv::getNumThreads() != threads)
    cv::setNumThreads(threads);
  thread_local const auto matcher = sgbm(disparities, cv::StereoSGBM::MODE_SGBM_3WAY);
  thread_local cv::Mat out;
  matcher->setNumDisparities(disparities);
  matcher->compute(as_mat(left), as_mat(right), out);
  return from_sixteenths(out.ptr<std::int16_t>(), left.size());
}

std::vector<stereo_run> run_opencv_on_cpu(const stereo_frame& frame, int disparities, int threads) {
  cv::setNumThreads(threads);
  return {
      run_on_host("OpenCV SGBM 3WAY", *sgbm(disparities, cv::StereoSGBM::MODE_SGBM_3WAY), frame),
      run_on_host("OpenCV SGBM HH", *sgbm(disparities, cv::StereoSGBM::MODE_HH), frame),
      run_on_host("OpenCV BM", *cv::StereoBM::create(disparities, 9), frame)};
}

std::vector<stereo_run> run_opencv_on_gpu(const stereo_frame& frame, int disparities) {
  if (!opencv_has_gpu())
    return {};
  const cv::Ptr<cv::StereoBM> matcher = cv::StereoBM::create(disparities, 9);
  matcher->setTextureThreshold(0); // with any other, it quietly runs on the CPU
  cv::UMat left, right, out;
  cv::Mat values;
  stereo_run result{"OpenCV BM, OpenCL", {}};
  result.host_ms = median_milliseconds([&] {
    as_mat(frame.left).copyTo(left);
    as_mat(frame.right).copyTo(right);
    matcher->compute(left, right, out);
    out.copyTo(values);
  });
  result.resident_ms = median_milliseconds([&] {
    matcher->compute(left, right, out);
    cv::ocl::finish();
  });
  result.disparity = from_sixteenths(values.ptr<std::int16_t>(), frame.left.size());
  return {result};
}

} // namespace benchmark

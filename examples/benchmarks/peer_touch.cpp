#include "opencv.hpp"
#include "timing.hpp"
#include "tracking_peers.hpp"

#include <opencv2/imgproc.hpp>

namespace benchmark {

touch_run run_opencv_touch(const viennacl_ext::host_image<std::uint8_t>& background,
                           const viennacl_ext::host_image<std::uint8_t>& frame,
                           const viennacl_ext::tracking::detector_params& prm, int threads) {
  const auto& touch = std::get<viennacl_ext::tracking::touch_params>(prm.method);
  cv::setNumThreads(threads);
  cv::Mat empty, grey, difference, smoothed, wide, sharp, amplified, mask;
  cv::cvtColor(as_mat(background).reshape(3), empty, cv::COLOR_BGR2GRAY);
  const auto blur = [](const cv::Mat& source, cv::Mat& out, int radius) {
    cv::blur(source, out, {2 * radius + 1, 2 * radius + 1}, {-1, -1}, cv::BORDER_REPLICATE);
  };
  touch_run run{};
  std::vector<std::vector<cv::Point>> contours;
  run.milliseconds = median_milliseconds([&] {
    cv::cvtColor(as_mat(frame).reshape(3), grey, cv::COLOR_BGR2GRAY);
    cv::subtract(grey, empty, difference);
    blur(difference, smoothed, touch.smoothing_radius);
    blur(smoothed, wide, touch.high_pass_radius);
    cv::subtract(smoothed, wide, wide);
    blur(wide, sharp, touch.noise_radius);
    cv::multiply(sharp, sharp, amplified, touch.amplification / 128.0);
    cv::threshold(amplified, mask, touch.threshold, 255, cv::THRESH_BINARY);
    // Contours and their moments, as in CCV.
    cv::findContours(mask, contours, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
    run.blobs = std::count_if(contours.begin(), contours.end(), [&](const auto& contour) {
      return cv::moments(contour).m00 >= prm.blobs.min_area;
    });
  });
  return run;
}

} // namespace benchmark

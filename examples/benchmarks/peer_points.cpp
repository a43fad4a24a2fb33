#include "opencv.hpp"
#include "point_peers.hpp"

#include <opencv2/imgproc.hpp>
#include <opencv2/video/tracking.hpp>

namespace benchmark {

points opencv_corners(const frame_bytes& frame, int most) {
  std::vector<cv::Point2f> found;
  cv::goodFeaturesToTrack(as_mat(frame), found, most, /*qualityLevel=*/0.01, /*minDistance=*/7);
  points corners;
  for (const cv::Point2f& each : found)
    corners.push_back({each.x, each.y});
  return corners;
}

points opencv_tracks(const frame_bytes& first, const frame_bytes& second, const points& starts) {
  std::vector<cv::Point2f> from, there, back;
  for (const auto [x, y] : starts)
    from.emplace_back(x, y);
  std::vector<std::uint8_t> is_there, is_back;
  std::vector<float> errors;
  cv::calcOpticalFlowPyrLK(as_mat(first), as_mat(second), from, there, is_there, errors);
  cv::calcOpticalFlowPyrLK(as_mat(second), as_mat(first), there, back, is_back, errors);
  points ends(starts.size(), {NAN, NAN});
  for (std::size_t i = 0; i < ends.size(); ++i)
    if (is_there[i] != 0 && is_back[i] != 0 && cv::norm(back[i] - from[i]) < 1)
      ends[i] = {there[i].x, there[i].y};
  return ends;
}

} // namespace benchmark

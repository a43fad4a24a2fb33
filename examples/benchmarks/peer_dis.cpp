#include "flow_peers.hpp"
#include "opencv.hpp"
#include "timing.hpp"

#include <opencv2/video/tracking.hpp>

namespace benchmark {

std::vector<flow_run> run_dis(const frame_bytes& first, const frame_bytes& second, int threads) {
  if (threads > 0)
    cv::setNumThreads(threads);
  else if (!opencv_has_gpu())
    return {};
  std::vector<flow_run> runs;
  for (const auto& [name, level] :
       {std::pair("OpenCV DIS medium", cv::DISOpticalFlow::PRESET_MEDIUM),
        std::pair("OpenCV DIS fast", cv::DISOpticalFlow::PRESET_FAST)}) {
    const cv::Ptr<cv::DISOpticalFlow> dis = cv::DISOpticalFlow::create(level);
    flow_run run{name, {}};
    // DIS starts from whatever flow its output holds, so each call gets an empty one.
    cv::Mat vectors;
    if (threads > 0) {
      run.host_ms = median_milliseconds([&] {
        vectors.release();
        dis->calc(as_mat(first), as_mat(second), vectors);
      });
    } else {
      cv::UMat from, to, found;
      as_mat(first).copyTo(from);
      as_mat(second).copyTo(to);
      run.resident_ms = median_milliseconds([&] {
        found.release();
        dis->calc(from, to, found);
        cv::ocl::finish();
      });
      found.copyTo(vectors);
    }
    run.vectors = decltype(run.vectors)({vectors.ptr<viennacl_ext::flow_vector>(), first.size()});
    runs.push_back(std::move(run));
  }
  return runs;
}

std::function<flow_image(const frame_bytes&, const frame_bytes&)> fast_dis(int threads) {
  cv::setNumThreads(threads);
  return [dis = cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_FAST)](
             const frame_bytes& first, const frame_bytes& second) {
    cv::Mat vectors;
    dis->calc(as_mat(first), as_mat(second), vectors);
    return flow_image({vectors.ptr<viennacl_ext::flow_vector>(), first.size()});
  };
}

} // namespace benchmark

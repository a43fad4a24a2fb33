#pragma once

#include <viennacl_ext/core/host_image.hpp>

#include <opencv2/core/ocl.hpp>

namespace benchmark {

inline cv::Mat as_mat(const viennacl_ext::host_image<std::uint8_t>& pixels) {
  return {pixels.height(), pixels.width(), CV_8U, const_cast<std::uint8_t*>(pixels.data())};
}

inline bool opencv_has_gpu() {
  return cv::ocl::useOpenCL() &&
         (cv::ocl::Device::getDefault().type() & cv::ocl::Device::TYPE_GPU) != 0;
}

} // namespace benchmark

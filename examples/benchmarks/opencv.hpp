#pragma once

#include <viennacl_ext/opencv.hpp>

#include <opencv2/core/ocl.hpp>

namespace benchmark {

inline cv::Mat as_mat(const viennacl_ext::host_image<std::uint8_t>& pixels) {
  return viennacl_ext::as_mat(pixels.view());
}

inline bool opencv_has_gpu() {
  return cv::ocl::useOpenCL() &&
         (cv::ocl::Device::getDefault().type() & cv::ocl::Device::TYPE_GPU) != 0;
}

} // namespace benchmark

#include "stereo_peers.hpp"
#include "timing.hpp"

#include <cuda_runtime.h>
#include <libsgm.h>

#include <memory>
#include <stdexcept>

namespace benchmark {

namespace {

void check(cudaError_t status) {
  if (status != cudaSuccess)
    throw std::runtime_error(std::string("CUDA: ") + cudaGetErrorString(status));
}

std::shared_ptr<void> on_device(const void* from, std::size_t bytes) {
  void* memory = nullptr;
  check(cudaMalloc(&memory, bytes));
  std::shared_ptr<void> owned(memory, cudaFree);
  check(cudaMemcpy(memory, from, bytes, cudaMemcpyHostToDevice));
  return owned;
}

double free_device_bytes() {
  std::size_t free = 0, total = 0;
  check(cudaMemGetInfo(&free, &total));
  return static_cast<double>(free);
}

stereo_run run(const stereo_frame& frame, int disparities, int paths) {
  const viennacl_ext::extent size = frame.left.size();
  sgm::StereoSGM::Parameters prm;
  prm.subpixel = true;
  prm.path_type = paths == 4 ? sgm::PathType::SCAN_4PATH : sgm::PathType::SCAN_8PATH;
  std::vector<std::int16_t> values(size.pixels());
  stereo_run result{"libSGM, " + std::to_string(paths) + " paths", {}};
  {
    const auto left = on_device(frame.left.data(), size.pixels());
    const auto right = on_device(frame.right.data(), size.pixels());
    const double before = free_device_bytes();
    const auto out = on_device(values.data(), 2 * size.pixels());
    sgm::StereoSGM match(size.width, size.height, disparities, 8, 16, sgm::EXECUTE_INOUT_CUDA2CUDA,
                         prm);
    result.resident_ms = median_milliseconds([&] {
      match.execute(left.get(), right.get(), out.get());
      check(cudaDeviceSynchronize());
    });
    result.device_bytes = before - free_device_bytes();
  }
  sgm::StereoSGM match(size.width, size.height, disparities, 8, 16, sgm::EXECUTE_INOUT_HOST2HOST,
                       prm);
  result.host_ms = median_milliseconds(
      [&] { match.execute(frame.left.data(), frame.right.data(), values.data()); });
  result.disparity = from_sixteenths(values.data(), size);
  return result;
}

} // namespace

std::vector<stereo_run> run_libsgm(const stereo_frame& frame, int disparities) {
  if (disparities != 64 && disparities != 128 && disparities != 256)
    return {};
  return {run(frame, disparities, 8), run(frame, disparities, 4)};
}

} // namespace benchmark

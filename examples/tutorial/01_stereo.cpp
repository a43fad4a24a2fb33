// Matches a stereo pair, and uses the result both on the host and in ViennaCL.
//
//     g++ -std=c++17 -O2 -I. examples/tutorial/01_stereo.cpp -lOpenCL

#include <viennacl_ext/stereo.hpp>
#include <viennacl_ext/synthetic.hpp>

#include <viennacl/linalg/maxmin.hpp>

#include <iostream>

namespace vx = viennacl_ext;

int main() try {
  // 1. A rendered pair stands in for a camera. For pixels of your own, make a view of them:
  //    vx::host_view<const std::uint8_t>(first_row, {width, height}, stride_in_bytes).
  const auto frame = vx::synthetic::street_pair({640, 240}, 64);

  // 2. A matcher is made once, and keeps its programs and memory from frame to frame.
  const vx::context gpu = vx::context::best();
  vx::stereo::sgm::params prm;
  prm.disparities = 64;
  prm.fill = true;
  vx::stereo::sgm match(gpu, prm);

  // 3. A call enqueues the work and returns. The result is yours, and stays on the device.
  vx::stereo::result result;
  match(frame.left, frame.right, result);

  // 4. ViennaCL can work on it there, with no copy.
  const float nearest = viennacl::linalg::max(result.disparity.as_vector());

  // 5. A download waits for the work. Disparities are pixels, and NaN where unknown.
  const vx::host_image<float> disparity = result.disparity.download();
  const vx::stereo::scores found = vx::stereo::score(disparity, frame.truth);

  std::cout << gpu.device().name << ": the nearest point has a disparity of " << nearest
            << " px, and " << found.d1 << "% of the pixels are wrong\n";
  return found.d1 < 5 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

// Follows the motion in a sequence, finds how the camera pans, and makes frames in between.
//
//     g++ -std=c++17 -O2 -I. examples/tutorial/07_flow.cpp -lOpenCL

#include <viennacl_ext/flow.hpp>
#include <viennacl_ext/synthetic.hpp>

#include <iostream>

namespace vx = viennacl_ext;

int main() try {
  // 1. A rendered camera turns right by about 6 pixels a frame. For colour or NV12, pass
  //    {bytes, vx::flow::pixel_format::bgr} where a frame is due.
  const vx::synthetic::scene street = vx::synthetic::street();
  const vx::synthetic::camera ahead{{400, 200}, 600};

  // 2. One vector for each 4x4 pixels, and a cost that says how far to trust it.
  const vx::context gpu = vx::context::best();
  vx::flow::params prm;
  prm.grid = 4;
  prm.cost = true;
  vx::flow::estimator estimate(gpu, prm);
  const vx::flow::motion_fitter fit(gpu, vx::flow::motion_model::translation);

  vx::flow::result result;
  double pan = 0;
  for (int time = 0; time < 4; ++time) {
    // 3. next() keeps what it made of a frame for the following pair. The first gives no flow.
    if (!estimate.next(render(street, ahead.turned(0.01 * time), time), result))
      continue;

    // 4. The flow stays on the device, where the fit outvotes the things that move on their own.
    pan += fit(result.forward, prm.grid).shift.x;

    // 5. Vectors are in full-size pixels on every grid.
    const vx::flow_vector middle = result.forward.download()(50, 25);
    std::cout << "frame " << time << ": the middle moved by (" << middle.x << ", " << middle.y
              << "), give or take " << vx::flow::expected_error(result.cost.download()(50, 25))
              << " px\n";
  }
  std::cout << gpu.device().name << ": the picture moved by " << pan << " px in all\n";

  // 6. Slow motion: one flow serves any number of frames between two.
  const auto first = render(street, ahead, 0), second = render(street, ahead.turned(0.01), 1);
  vx::flow::interpolator interpolate(gpu);
  vx::image<std::uint8_t> between;
  interpolate.set_pair(first, second);
  for (const double time : {0.25, 0.5, 0.75}) {
    interpolate.at(time, between);
    std::cout << "at " << time << " the middle is " << +between.download()(200, 100) << '\n';
  }
  return std::abs(pan + 18) < 1.5 && !interpolate.at_scene_cut() ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

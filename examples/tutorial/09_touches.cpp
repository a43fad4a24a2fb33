// Follows fingers on a touch table.
//
//     g++ -std=c++17 -O2 -I. examples/tutorial/09_touches.cpp -lOpenCL

#include <viennacl_ext/synthetic.hpp>
#include <viennacl_ext/tracking.hpp>

#include <iostream>

namespace vx = viennacl_ext;
namespace tracking = vx::tracking;

int main() try {
  // 1. The preset's radii and areas are scaled to the camera's size.
  const vx::extent size{320, 240};
  const vx::context gpu = vx::context::best();
  tracking::detector detect(gpu, tracking::detector_params(tracking::preset::touch, size));
  tracking::tracker follow{tracking::tracker_params(size)};

  // 2. Where the camera sees the screen's corners. vx::io::tuio_sender takes this map too.
  const tracking::homography to_screen(
      {{{20, 15}, {0, 0}}, {{300, 10}, {1, 0}}, {{310, 230}, {1, 1}}, {{10, 225}, {0, 1}}});

  // 3. A camera's driver would fill this buffer. For colour or YUV, pass
  //    {frame, vx::imgproc::pixel_format::bgr} below.
  vx::host_buffer<std::uint8_t> frame(gpu, size);

  int downs = 0, ups = 0;
  for (int i = 0; i < 30; ++i) {
    // 4. The first frame is the background. Then two fingers cross, and lift.
    const float way = 10 * static_cast<float>(i);
    std::vector<vx::position> fingers;
    if (i >= 1 && i < 25)
      fingers = {{40 + way, 60 + way / 2}, {280 - way, 60 + way / 2}};
    const auto rendered = vx::synthetic::touch_table(size, fingers, 5, i);
    std::copy(rendered.begin(), rendered.end(), frame.view().row(0));

    // 5. Only the list of blobs comes back from the device. The time is yours, in seconds.
    for (const tracking::track& touch : follow(detect(frame), i / 30.0)) {
      const bool down = touch.state == tracking::track_state::down;
      if (!down && touch.state != tracking::track_state::up)
        continue;
      ++(down ? downs : ups);
      const auto [x, y] = to_screen(touch.x, touch.y);
      std::cout << "frame " << i << ": " << touch.id << ' ' << to_string(touch.state) << " at ("
                << x << ", " << y << ")\n";
    }
  }
  return downs == 2 && ups == 2 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

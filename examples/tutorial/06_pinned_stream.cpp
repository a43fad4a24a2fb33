// A stream of stereo frames whose uploads, kernels and downloads overlap.
//
//     g++ -std=c++17 -O2 -I. examples/tutorial/06_pinned_stream.cpp -lOpenCL -lboost_thread

#include <viennacl_ext/parallel.hpp>
#include <viennacl_ext/stereo.hpp>
#include <viennacl_ext/synthetic.hpp>

#include <iostream>

namespace vx = viennacl_ext;

// 1. A stage says what a worker does with a frame. For disparities alone there is
//    vx::parallel::stereo_stage; this one brings back the confidence too.
class stage {
public:
  struct frame {
    vx::host_image<std::uint8_t> left, right;
  };

  stage(const vx::context& ctx, const vx::stereo::sgm::params& prm) : match_(ctx, prm) {}

  // 2. Transfers go through a ring of pinned buffers, and nothing here waits for a kernel.
  auto operator()(const frame& pair, vx::parallel::frame_transfer& transfer) {
    match_(transfer.upload(pair.left), transfer.upload(pair.right), result_);
    return std::pair(transfer.download(result_.disparity), transfer.download(result_.confidence));
  }

private:
  vx::stereo::sgm match_;
  vx::stereo::result result_;
};

int main() try {
  const auto scene = vx::synthetic::street_pair({640, 240}, 64);
  vx::stereo::sgm::params prm;
  prm.disparities = 64;
  prm.fill = true;
  vx::parallel::device_group group({vx::best_device()});
  vx::parallel::frame_stream<stage> stream(group, {}, prm);

  // 3. submit() waits while the queue is full. For a camera, choose when_full::drop_oldest.
  const auto camera = std::async(std::launch::async, [&] {
    for (int frame = 0; frame < 8; ++frame)
      stream.submit({scene.left, scene.right});
    stream.close();
  });

  // 4. Results arrive in order. Their pixels stay valid for as long as `done` lives.
  int good = 0;
  while (auto done = stream.receive())
    try {
      const auto [disparity, confidence] = done->get();
      std::cout << "frame " << done->index() << ": " << disparity(320, 200) << " px, confidence "
                << +confidence(320, 200) << '\n';
      good += vx::stereo::score(disparity, scene.truth).d1 < 5 ? 1 : 0;
    } catch (const vx::error& failure) {
      std::cerr << "frame " << done->index() << ": " << failure.what() << '\n';
    }
  return good == 8 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

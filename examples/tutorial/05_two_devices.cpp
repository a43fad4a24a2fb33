// One stereo pair on two devices, each within a memory budget, with the bits that one would give.
//
//     g++ -std=c++17 -O2 -I. examples/tutorial/05_two_devices.cpp -lOpenCL -lboost_thread

#include <viennacl_ext/parallel.hpp>
#include <viennacl_ext/synthetic.hpp>

#include <iostream>

namespace vx = viennacl_ext;

int main() try {
  const auto frame = vx::synthetic::street_pair({640, 240}, 64);
  vx::stereo::sgm::params prm;
  prm.disparities = 64;
  prm.fill = true;
  vx::host_image<float> whole(frame.left.size()), split(frame.left.size());
  vx::stereo::sgm(vx::context::best(), prm)(frame.left, frame.right, whole);

  // 1. The first and the last device. On a machine that has only one, it is used twice.
  const std::vector<vx::device_info> devices = vx::usable_devices();
  vx::parallel::device_group group({devices.front(), devices.back()});

  // 2. A worker that cannot hold its rows within the budget does them in strips.
  prm.memory_budget = 16 << 20;
  vx::parallel::split_matcher<vx::stereo::sgm> match(group, prm);

  // 3. The first call measures the devices, to give each its share of the rows.
  match(frame.left, frame.right, split);
  for (std::size_t worker = 0; worker < group.size(); ++worker)
    std::cout << group.device(worker).name << " matched " << match.rows()[worker] << " rows\n";

  // 4. There is no seam.
  const bool same = std::equal(whole.begin(), whole.end(), split.begin());
  std::cout << (same ? "The results are identical.\n" : "The results differ.\n");
  return same ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

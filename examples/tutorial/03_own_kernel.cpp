// Registers a kernel of one's own, and mixes it with ViennaCL's operations and ours.
//
//     g++ -std=c++17 -O2 -I. examples/tutorial/03_own_kernel.cpp -lOpenCL

#include <viennacl_ext/linalg.hpp>

#include <iostream>

namespace vx = viennacl_ext;

// A launch is rounded up to whole groups, and ViennaCL needs the padding of a vector to stay zero,
// so the kernel checks its bounds.
constexpr const char* source = R"(
  __kernel void sample_powers(__global float* x, uint size) {
    const uint i = get_global_id(0);
    if (i < size)
      x[i] = pown((i + 0.5f) / size, POWER);
  })";

int main() try {
  const vx::context gpu = vx::context::best();

  // 1. A program is compiled once for each source and options. If that fails, the exception has
  //    the compiler's log.
  const vx::program mine(gpu, "powers", {source}, vx::build_options().define("POWER", 2));
  const vx::kernel sample_powers = mine["sample_powers"];

  // 2. Everything goes to one in-order queue, so nothing needs to wait in between.
  const cl_uint size = 100'000;
  viennacl::vector<float> x(size, viennacl::context(gpu.viennacl()));
  const vx::profiler recording(gpu);
  sample_powers({size, 64}, x, size);        // your kernel
  x *= 3.0F / size;                          // ViennaCL's
  const float integral = vx::linalg::sum(x); // ours
  std::cout << "3 x^2 from 0 to 1 adds up to " << integral << '\n';

  // 3. The profiler has seen all but ViennaCL's own launches.
  for (const vx::kernel_time& each : recording.times())
    std::cout << each.name << ": " << each.milliseconds << " ms\n";
  return std::abs(integral - 1) < 1e-4 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

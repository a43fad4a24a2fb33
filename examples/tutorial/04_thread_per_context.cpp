// Vectors, an outer product and a norm, on one thread for each context.
//
//     g++ -std=c++17 -O2 -I. -include viennacl_ext/parallel/thread_safe.hpp
//         examples/tutorial/04_thread_per_context.cpp -lOpenCL -lboost_thread

#include <viennacl_ext/linalg.hpp>
#include <viennacl_ext/parallel/device_group.hpp>

#include <viennacl/linalg/norm_frobenius.hpp>

#include <iostream>

namespace vx = viennacl_ext;

int main() try {
  // 1. A worker for each device, and a second one on the best, so that there are at least two.
  std::vector<vx::device_info> devices = vx::usable_devices();
  devices.push_back(vx::best_device());
  vx::parallel::device_group group(devices);

  // 2. Each worker runs the task on its own thread, with its own context.
  constexpr std::size_t size = 500;
  auto norms = group.submit_to_all([=](const vx::context& ctx, std::size_t worker) {
    // 3. Stock ViennaCL is safe here only because the program is built with thread_safe.hpp.
    const viennacl::context here(ctx.viennacl());
    const viennacl::vector<float> u = viennacl::scalar_vector<float>(size, 1, here);
    const viennacl::vector<float> v = static_cast<float>(worker + 1) * u;
    viennacl::matrix<float> product(size, size, here);

    // 4. The library's own calls are safe either way.
    vx::linalg::outer_product(product, u, v);
    return static_cast<float>(viennacl::linalg::norm_frobenius(product));
  });

  // 5. A future gives the task's value, or throws its exception.
  bool right = true;
  for (std::size_t worker = 0; worker < group.size(); ++worker) {
    const float norm = norms[worker].get();
    std::cout << group.device(worker).name << ": the norm is " << norm << '\n';
    right = right && std::abs(norm - static_cast<float>(size * (worker + 1))) < 0.5F;
  }
  return right ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

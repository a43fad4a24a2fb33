// Speeds up an existing ViennaCL solver. The matrix and the vectors stay as they are.
//
//     g++ -std=c++17 -O2 -I. examples/tutorial/02_faster_solver.cpp -lOpenCL

#include <viennacl_ext/linalg.hpp>

#include <viennacl/linalg/cg.hpp>

#include <iostream>
#include <map>

namespace vx = viennacl_ext;

int main() try {
  // 1. ViennaCL's default context takes the first platform, which may be a CPU's. Make the best
  //    device's the current one, for all of ViennaCL; our functions find it through their operands.
  const vx::context gpu = vx::context::best();
  const vx::current_context scope(gpu);

  // 2. The program so far: heat along a leaky rod, by ViennaCL's conjugate gradients.
  const unsigned n = 2000;
  std::vector<std::map<unsigned, float>> rows(n);
  for (unsigned i = 0; i < n; ++i) {
    rows[i][i] = 2.125F;
    if (i > 0)
      rows[i][i - 1] = rows[i - 1][i] = -1;
  }
  viennacl::compressed_matrix<float> a(n, n);
  viennacl::copy(rows, a);
  const viennacl::vector<float> b = viennacl::scalar_vector<float>(n, 1);
  const viennacl::vector<float> stock =
      viennacl::linalg::solve(a, b, viennacl::linalg::cg_tag(1e-5));

  // 3. The same with ours. Keep a vx::linalg::cg<float> instead to solve many times.
  viennacl::vector<float> x(n);
  const vx::linalg::cg_report report = vx::linalg::solve_cg(a, b, x, {1e-5});
  std::cout << "CG " << to_string(report.status) << " after " << report.iterations
            << " iterations, with a residual of " << report.residual << '\n';

  // 4. In loops of your own, replace the operations one at a time.
  vx::linalg::add_scaled(x, -1, stock);             // x -= stock
  const float difference = vx::linalg::norm_inf(x); // viennacl::linalg::norm_inf(x)
  std::cout << "The two solutions differ by at most " << difference << '\n';
  return report.converged() && difference < 1e-2 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

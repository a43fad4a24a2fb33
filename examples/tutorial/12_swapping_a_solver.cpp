// Puts our solvers in the place of AMGCL's or ViennaCL's, as a whole or a part at a time.
//
//     g++ -std=c++17 -O2 -I. examples/tutorial/12_swapping_a_solver.cpp -lOpenCL

#include <viennacl_ext/linalg.hpp>
#include <viennacl_ext/synthetic/systems.hpp>

#include <viennacl/linalg/jacobi_precond.hpp>

#include <iostream>

namespace vx = viennacl_ext;
namespace linalg = vx::linalg;

static bool show(const char* way, const linalg::solver_report& report) {
  std::cout << way << ": " << report.status << " after " << report.iterations
            << " iterations, with a residual of " << report.residual << '\n';
  return report.converged();
}

int main() try {
  const vx::context gpu = vx::context::best();
  const vx::current_context scope(gpu); // for the parts that stay ViennaCL's

  // The program so far holds three arrays, which it gave to AMGCL as std::tie(n, ptr, col, val).
  const vx::synthetic::sparse_system poisson = vx::synthetic::diffusion({16, 16, 16});
  const std::size_t n = poisson.rows();
  const auto& ptr = poisson.starts;
  const auto& col = poisson.columns;
  const std::vector<float> val(poisson.values.begin(), poisson.values.end()), rhs(n, 1);

  // 1. In place of amgcl::make_solver, with no types to choose.
  const auto a = linalg::to_device(gpu, n, n, ptr.data(), col.data(), val.data());
  viennacl::vector<float> b = linalg::to_device(gpu, rhs), x(b);
  const linalg::solver_report report = linalg::solve(a, b, x, {1e-5});
  const std::vector<float> solution = linalg::to_host(x);
  bool is_done = show("Left to choose", report);
  std::cout << "  It took " << report.method << " with " << report.precondition
            << ", and the first unknown is " << solution.front() << '\n';

  // 2. The same choices by hand, as with AMGCL's parameters or ViennaCL's tags.
  linalg::amg_params coarsening;
  coarsening.strength = 0.25;
  const linalg::amg<float> multigrid(a, coarsening);
  is_done &= show("Our multigrid", linalg::solve_cg(a, b, x, multigrid, {1e-5}));

  // 3. A preconditioner of ViennaCL's, or your own, goes on working. This replaces
  //    x = viennacl::linalg::solve(a, b, viennacl::linalg::bicgstab_tag(1e-5), stock).
  const viennacl::linalg::jacobi_precond<viennacl::compressed_matrix<float>> stock(a, {});
  is_done &= show("ViennaCL's Jacobi", linalg::solve_bicgstab(a, b, x, stock, {1e-5}));
  return is_done ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

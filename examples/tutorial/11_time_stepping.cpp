// Steps a nonlinear heat equation through time. The matrix keeps its pattern, so each step sends
// only new values and refreshes the preconditioner.
//
//     g++ -std=c++17 -O2 -I. examples/tutorial/11_time_stepping.cpp -lOpenCL

#include <viennacl_ext/linalg.hpp>

#include <iostream>
#include <numeric>

namespace vx = viennacl_ext;
namespace linalg = vx::linalg;

constexpr int side = 64, cells = side * side, steps = 5;
constexpr float time_step = 10;

/// Implicit Euler on an insulated plate that conducts better where it is hot. The conductivity is
/// that of the last step, and each row lists its cell last.
static linalg::compressed_rows<float> assemble(const std::vector<float>& heat) {
  linalg::compressed_rows<float> rows{cells};
  for (int cell = 0; cell < cells; ++cell) {
    float diagonal = 1;
    const auto link = [&](int other) {
      const float conductance = time_step * (1 + (heat[cell] + heat[other]) / 2);
      rows.columns.push_back(other);
      rows.values.push_back(-conductance);
      diagonal += conductance;
    };
    for (const int stride : {1, side}) {
      if (cell / stride % side > 0)
        link(cell - stride);
      if (cell / stride % side < side - 1)
        link(cell + stride);
    }
    rows.columns.push_back(cell);
    rows.values.push_back(diagonal);
    rows.starts.push_back(rows.columns.size());
  }
  return rows;
}

int main() try {
  const vx::context gpu = vx::context::best();
  std::vector<float> heat(cells);
  std::fill_n(heat.begin(), cells / 4, 1); // a hot strip
  const double at_first = std::accumulate(heat.begin(), heat.end(), 0.0);

  // 1. Once: send the matrix, and let the solver look at it.
  viennacl::compressed_matrix<float> a = linalg::to_device(gpu, assemble(heat));
  linalg::solver_params prm;
  prm.tolerance = 1e-4;
  prm.warm_start = true; // the last step's heat is a good guess
  linalg::solver<float> solve(a, prm);
  viennacl::vector<float> u = linalg::to_device(gpu, heat);

  for (int step = 1; step <= steps; ++step) {
    // 2. The old heat is the right-hand side, and the new one replaces it.
    const linalg::solver_report report = solve(u, u);
    std::cout << "Step " << step << ": " << report.method << " with " << report.precondition << ' '
              << report.status << " after " << report.iterations << " iterations\n";
    if (!report.converged())
      return 1;

    // 3. New values in the same pattern. A kernel of your own could write to linalg::values_of(a).
    heat = linalg::to_host(u);
    linalg::set_values(a, assemble(heat).values);
    solve.update(a);
  }

  const double kept = std::accumulate(heat.begin(), heat.end(), 0.0) / at_first;
  std::cout << "The plate has kept " << 100 * kept << "% of its heat\n";
  return std::abs(kept - 1) < 1e-3 ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

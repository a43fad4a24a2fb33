// Solves one system on all devices of all ranks. Each rank assembles only its own rows.
//
//     mpicxx -std=c++17 -O2 -I. examples/tutorial/14_divided_system.cpp -lOpenCL -lboost_thread
//     mpirun --bind-to none -n 2 ./a.out

#include <viennacl_ext/parallel/divided_solver.hpp>
#include <viennacl_ext/parallel/mpi.hpp>

#include <iostream>

namespace vx = viennacl_ext;

namespace {

constexpr std::size_t side = 20, plane = side * side, size = side * plane;

/// Of Poisson's equation on a cube. The columns are those of the whole matrix.
vx::linalg::compressed_rows<float> assemble(std::size_t first, std::size_t end) {
  vx::linalg::compressed_rows<float> rows{size};
  const auto add = [&](std::size_t column, float value) {
    rows.columns.push_back(column);
    rows.values.push_back(value);
  };
  for (std::size_t row = first; row < end; ++row) {
    add(row, 6);
    for (const std::size_t step : {std::size_t{1}, side, plane}) {
      if (row / step % side > 0)
        add(row - step, -1);
      if (row / step % side < side - 1)
        add(row + step, -1);
    }
    rows.starts.push_back(rows.columns.size());
  }
  return rows;
}

bool run() {
  // 1. Each rank has a group of its own. Where several share a machine, give each other devices.
  //    Without MPI, leave out the ranks and give the whole matrix.
  const vx::parallel::device_group group(vx::usable_devices());
  const auto ranks = std::make_shared<vx::parallel::mpi_link>(MPI_COMM_WORLD);

  // 2. A rank's rows follow those of the rank before, and its group divides them further.
  const vx::linalg::compressed_rows<float> rows =
      assemble(size * ranks->index() / ranks->size(), size * (ranks->index() + 1) / ranks->size());
  const vx::parallel::divided_matrix<float> a(group, rows, {ranks});

  // 3. Vectors stay on the devices. Here b is made so that the solution is all ones.
  const vx::parallel::divided_vector<float> ones = a.vector(std::vector<float>(rows.rows(), 1));
  vx::parallel::divided_vector<float> b = a.vector(), x = a.vector();
  a.multiply(ones, b);

  // 4. It chooses the method as linalg::solve does. Every rank gets the report, and its own rows.
  vx::parallel::divided_solver<float> solve(a, {1e-5});
  const vx::linalg::solver_report report = solve(b, x);
  const std::vector<float> solution = x.to_host();
  if (ranks->index() == 0)
    std::cout << report.method << " with " << report.precondition << ' ' << report.status << " in "
              << report.iterations << " iterations, on " << ranks->size() << " ranks\n";
  return std::all_of(solution.begin(), solution.end(),
                     [](float value) { return std::abs(value - 1) < 1e-3; });
}

} // namespace

int main() try {
  int provided = 0;
  MPI_Init_thread(nullptr, nullptr, MPI_THREAD_FUNNELED, &provided);
  const bool is_right = run();
  MPI_Finalize();
  return is_right ? 0 : 1;
} catch (const std::exception& failure) {
  std::cerr << failure.what() << '\n';
  return 1;
}

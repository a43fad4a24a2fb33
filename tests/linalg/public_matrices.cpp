#include <support/device.hpp>
#include <support/public_data.hpp>

#include <viennacl_ext/io/matrix_market.hpp>
#include <viennacl_ext/linalg/solvers/solve.hpp>

namespace linalg_public_tests {

namespace vx = viennacl_ext;
namespace la = vx::linalg;

BOOST_AUTO_TEST_SUITE(solvers_public)

BOOST_AUTO_TEST_CASE(real_matrices_take_few_iterations) {
  const std::filesystem::path folder = test::public_data() / "matrices";
  std::ifstream table(folder / "peers.tsv");
  std::string line;
  std::getline(table, line);
  int matrices = 0;
  for (std::string name, unused;
       table >> name >> unused >> unused >> unused && !test::lacks_precision<double>();
       ++matrices) {
    int best_peer = INT_MAX;
    for (int peer = 0; peer < 3 && table >> line; ++peer)
      best_peer = line == "none" ? best_peer : std::min(best_peer, std::stoi(line));
    const la::compressed_rows<double> host = vx::io::read_sparse_matrix(folder / (name + ".mtx"));
    const auto times = [&](const std::vector<double>& x) {
      std::vector<double> y(x.size());
      for (std::size_t row = 0; row < y.size(); ++row)
        for (std::size_t k = host.starts[row]; k < host.starts[row + 1]; ++k)
          y[row] += host.values[k] * x[host.columns[k]];
      return y;
    };
    std::vector<double> b(host.rows());
    for (std::size_t i = 0; i < b.size(); ++i)
      b[i] = std::sin(static_cast<double>(i + 1));
    b = times(b);

    const auto iterations_with = [&](la::preconditioner kind) {
      auto x = la::to_device(test::device(), b.size(), 1, b.data());
      const la::solver_report report =
          la::solve(la::to_device(test::device(), host), x, x, {1e-8, 2000, kind}).front();
      const std::vector<double> reached = times(la::to_host(x));
      double miss = 0;
      for (std::size_t i = 0; i < b.size(); ++i)
        miss += std::pow(reached[i] - b[i], 2);
      BOOST_TEST_MESSAGE(name << ": " << report.method << " with " << report.precondition << ", "
                              << report.iterations);
      BOOST_TEST(miss <= 1e-16 * std::inner_product(b.begin(), b.end(), b.begin(), 0.0));
      return report.iterations;
    };
    BOOST_TEST_CONTEXT(name) {
      iterations_with(la::preconditioner::automatic);
      BOOST_TEST(std::min(iterations_with(la::preconditioner::incomplete),
                          iterations_with(la::preconditioner::amg)) <= 2 * best_peer + 5);
    }
  }
  BOOST_TEST((matrices > 0 || test::lacks_precision<double>()));
}

BOOST_AUTO_TEST_CASE(patterns_and_arrays) {
  const std::filesystem::path folder = test::public_data() / "matrices/forms";
  BOOST_TEST(vx::io::read_sparse_matrix(folder / "curtis54.mtx").values ==
             std::vector<double>(291, 1));
  BOOST_TEST(vx::io::read_sparse_matrix(folder / "ibm32.mtx").starts.back() == 126U);
  BOOST_TEST(vx::io::read_columns(folder / "e05r0000_rhs1.mtx", 236).values.size() == 236U);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace linalg_public_tests

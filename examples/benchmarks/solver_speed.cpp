// Times sparse products, multigrid and dense factors in double, beside stock ViennaCL and whichever
// peers the build found, on the best device.
//
//     benchmark_solver_speed [--profile] [products | multigrid | growth | dense | divided]...
//
// A CPU gets smaller problems. --profile adds the time of each kernel.

#include "command_line.hpp"
#include "profile.hpp"
#include "solver_peers.hpp"
#include "timing.hpp"

#include <viennacl_ext/linalg.hpp>
#include <viennacl_ext/parallel/divided_solver.hpp>

#include <viennacl/linalg/lu.hpp>
#include <viennacl/linalg/prod.hpp>

namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
namespace synthetic = vx::synthetic;
using benchmark::median_milliseconds;
using benchmark::sparse_system;
using doubles = std::vector<double>;

constexpr double tolerance = 1e-8;

doubles sines(std::size_t count) {
  doubles values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = std::sin(static_cast<double>(i + 1));
  return values;
}

/// ‖b - A x‖ / ‖b‖, on the host.
double residual_of(const sparse_system& a, const doubles& x, const doubles& b) {
  double miss = 0, size = 0;
  for (std::size_t row = 0; row < a.rows(); ++row) {
    double rest = b[row];
    for (std::size_t k = a.starts[row]; k < a.starts[row + 1]; ++k)
      rest -= a.values[k] * x[a.columns[k]];
    miss += rest * rest;
    size += b[row] * b[row];
  }
  return std::sqrt(miss / size);
}

class comparison {
public:
  comparison(vx::context ctx, bool profile) : ctx_(std::move(ctx)), profile_(profile) {}

  void products() const {
    std::printf("\n%-22s %9s %9s %9s %9s\n", "Product, ms", "entries", "ours", "stock", "cuSPARSE");
    time_product("Poisson", synthetic::diffusion(cube(on_gpu_ ? 150 : 100)));
    time_product("finite elements", synthetic::elasticity(cube(on_gpu_ ? 56 : 32)));
    time_product("power-law graph", synthetic::power_law_graph(on_gpu_ ? 2'000'000 : 500'000));
  }

  void multigrid() const {
    std::printf("\n%-22s %9s %5s %8s %8s %8s %8s %8s %8s\n", "To 1e-8, ms", "rows", "its", "set-up",
                "solve", "residual", "update", "upload", "solve()");
    const int side = on_gpu_ ? 150 : 100;
    for (const int each : {22, 46, 100, 150})
      if (each <= side)
        time_solve("Poisson", synthetic::diffusion(cube(each)), each == side);
    time_solve("anisotropic", synthetic::diffusion(cube(side), {{1, 1, 1e-3}}), false);
    time_solve("jumping coefficient",
               synthetic::diffusion(cube(side), {{1, 1, 1}, synthetic::chessboard_conductivity}),
               false);
    time_solve("elasticity", synthetic::elasticity(cube(on_gpu_ ? 56 : 32)), true);
  }

  void growth() const {
    std::printf(
        "\n%-8s %5s  device memory over the matrix's: with multigrid, and at the set-up's peak\n",
        "Poisson", "its");
    for (const int side : {32, 64, 128, 256}) {
      const sparse_system system = synthetic::diffusion(cube(side));
      const auto matrix_bytes = static_cast<double>(12 * system.values.size() + 4 * system.rows());
      const auto a = upload(ctx_, system);
      const la::amg<double> m(a);
      viennacl::vector<double> x = la::to_device(ctx_, doubles(system.rows(), 1));
      std::printf("%6d³ %6d %8.2f %8.2f\n", side, la::solve_cg(a, x, x, m, {tolerance}).iterations,
                  1 + static_cast<double>(m.bytes()) / matrix_bytes,
                  1 + static_cast<double>(m.peak_bytes()) / matrix_bytes);
      std::fflush(stdout);
    }
  }

  void dense() const {
    const int size = on_gpu_ ? 4096 : 1024;
    std::mt19937 random(1);
    doubles values(static_cast<std::size_t>(size) * size);
    const auto fill = [&](double diagonal) {
      for (int i = 0; i < size; ++i)
        for (int j = 0; j <= i; ++j)
          values[i * size + j] = values[j * size + i] =
              std::uniform_real_distribution(-1.0, 1.0)(random) + (i == j ? diagonal : 0);
    };
    std::printf("\nDense %d, ms %9s %9s  backward error\n", size, "ours", "cuSOLVER");
    fill(0);
    time_factors<la::lu<double>>("LU", values, size, false);
    time_factors<la::qr<double>>("QR", values, size, std::nullopt);
    fill(2 * std::sqrt(size));
    time_factors<la::cholesky<double>>("Cholesky", values, size, true);

    // It does not pivot, so it gets the definite matrix.
    const vx::image<double> pixels(ctx_, vx::host_view<const double>(values.data(), {size, size}));
    viennacl::matrix<double> stock(size, size);
    const auto factor = [&] {
      stock = pixels.as_matrix();
      viennacl::linalg::lu_factorize(stock);
      ctx_.finish();
    };
    factor();
    std::printf("%-14s %9.1f\n", "stock LU", benchmark::milliseconds(factor));
  }

private:
  static synthetic::grid_point cube(int side) { return {side, side, side}; }

  static viennacl::compressed_matrix<double> upload(const vx::context& ctx,
                                                    const sparse_system& a) {
    return la::to_device(ctx, a.rows(), a.rows(), a.starts.data(), a.columns.data(),
                         a.values.data());
  }

  void time_product(const char* name, const sparse_system& system) const {
    const auto a = upload(ctx_, system);
    const doubles factor = sines(system.rows());
    const viennacl::vector<double> x = la::to_device(ctx_, factor);
    viennacl::vector<double> y(x.size());
    const auto require_right = [&](const doubles& product) {
      if (!(residual_of(system, factor, product) < 1e-12))
        throw vx::error("a product is wrong");
    };
    const auto time = [&](const auto& multiply) {
      const double batch_ms = median_milliseconds([&] {
        for (int i = 0; i < benchmark::products_in_batch; ++i)
          multiply();
        ctx_.finish();
      });
      require_right(la::to_host(y));
      return batch_ms / benchmark::products_in_batch;
    };
    const double ours = time([&] { la::multiply(y, a, x); });
    std::printf("%-22s %9zu %9.3f %9.3f", name, system.values.size(), ours,
                time([&] { y = viennacl::linalg::prod(a, x); }));
#ifdef WITH_CUDA_SOLVERS
    doubles theirs;
    std::printf(" %9.3f", benchmark::time_cusparse(system, factor, theirs));
    require_right(theirs);
#endif
    std::printf("\n");
    if (profile_)
      benchmark::print_profile(ctx_, [&] { la::multiply(y, a, x); });
  }

  /// solve() is all of linalg::solve, from a matrix on the device.
  void time_solve(const char* name, const sparse_system& system, bool may_profile) const {
    const auto a = upload(ctx_, system);
    const double upload_ms = benchmark::milliseconds([&] { upload(ctx_, system); });
    const doubles ones(system.rows(), 1);
    const viennacl::vector<double> b = la::to_device(ctx_, ones);
    viennacl::vector<double> x(b.size());
    const auto motions =
        la::to_device(ctx_, system.rows(), system.near_null_space.size() / system.rows(),
                      system.near_null_space.data());

    std::optional<la::amg<double>> m;
    const auto set_up = [&] {
      m.emplace(a, motions);
      ctx_.finish();
    };
    const double set_up_ms = median_milliseconds(set_up);
    la::cg<double> solve(ctx_, {tolerance});
    int iterations = 0;
    const double solve_ms =
        median_milliseconds([&] { iterations = solve(a, b, x, *m).iterations; });
    const double residual = residual_of(system, la::to_host(x), ones);
    const double update_ms = median_milliseconds([&] {
      m->update(a);
      ctx_.finish();
    });
    const double whole_ms = median_milliseconds([&] {
      la::solver<double> whole(a, {tolerance});
      whole.set_near_null_space(motions);
      static_cast<void>(whole(b, x));
    });
    std::printf("%-22s %9zu %5d %8.1f %8.1f %8.1e %8.1f %8.1f %8.1f\n", name, system.rows(),
                iterations, set_up_ms, solve_ms, residual, update_ms, upload_ms, whole_ms);
#ifdef WITH_CUDA_SOLVERS
    const benchmark::solver_run peer = benchmark::run_amgcl(system, ones, tolerance);
    std::printf("%-32s %5d %8.1f %8.1f %8.1e\n", "  AMGCL", peer.iterations, peer.set_up_ms,
                peer.solve_ms, residual_of(system, peer.x, ones));
#endif
    if (profile_ && may_profile)
      benchmark::print_profile(ctx_, [&] {
        set_up();
        static_cast<void>(solve(a, b, x, *m));
      });
    std::fflush(stdout);
  }

  /// The backward error is ‖b - A x‖ / (‖A‖ ‖x‖ + ‖b‖), with the Frobenius norm.
  template <typename Factors>
  void time_factors(const char* name, const doubles& values, int size,
                    [[maybe_unused]] std::optional<bool> is_cholesky) const {
    const auto a = la::to_device(ctx_, size, size, values.data());
    std::optional<Factors> factors;
    const double ours = median_milliseconds([&] { factors.emplace(a); });
    viennacl::vector<double> b = la::to_device(ctx_, sines(size)), x(size);
    factors->solve(b, x);
    const double scale =
        std::sqrt(std::inner_product(values.begin(), values.end(), values.begin(), 0.0)) *
            la::norm_2(x) +
        la::norm_2(b);
    la::multiply(b, a, x, -1, 1);
    double theirs = NAN;
#ifdef WITH_CUDA_SOLVERS
    if (is_cholesky)
      theirs = benchmark::time_cusolver(values, size, *is_cholesky);
#endif
    std::printf("%-14s %9.1f %9.1f  %.1e\n", name, ours, theirs, la::norm_2(b) / scale);
    if (profile_)
      benchmark::print_profile(ctx_, [&] { factors.emplace(a); });
  }

  vx::context ctx_;
  bool profile_;
  bool on_gpu_ = ctx_.device().kind != vx::device_kind::cpu;
};

/// Poisson's equation on one device, and on that device named twice.
void compare_divided(const vx::context& ctx) {
  const int side = ctx.device().kind == vx::device_kind::cpu ? 64 : 200;
  const sparse_system system = synthetic::diffusion({side, side, side});
  const la::compressed_rows<double> rows{system.rows(), system.starts, system.columns,
                                         system.values};
  const doubles b = sines(rows.rows());
  doubles x;
  int iterations = 0;
  const auto print = [&](const char* name, double all_ms, double solve_ms) {
    std::printf("%-10s %10d %11.1f %12.1f  %.1e\n", name, iterations, all_ms, solve_ms,
                residual_of(system, x, b));
  };
  std::printf("Poisson %d^3\n%-10s %10s %11s %12s  %s\n", side, "", "iterations", "host, ms",
              "further, ms", "residual");
  {
    const double all_ms = median_milliseconds([&] {
      auto sides = la::to_device(ctx, b.size(), 1, b.data());
      iterations =
          la::solve(la::to_device(ctx, rows), sides, sides, {tolerance}).front().iterations;
      x = la::to_host(sides);
    });
    la::solver<double> solve(la::to_device(ctx, rows), {tolerance});
    const auto known = la::to_device(ctx, b.size(), 1, b.data());
    auto unknown = la::to_device(ctx, b.size(), 1, b.data());
    print("undivided", all_ms, median_milliseconds([&] { solve(known, unknown); }));
  }
  const vx::parallel::device_group twice({ctx.device(), ctx.device()});
  const double all_ms = median_milliseconds([&] {
    x.clear();
    iterations = vx::parallel::divided_solver<double>({twice, rows}, {tolerance})(b, x).iterations;
  });
  const vx::parallel::divided_matrix<double> a(twice, rows);
  vx::parallel::divided_solver<double> solve(a, {tolerance});
  const auto known = a.vector(b);
  auto unknown = a.vector();
  print("in two", all_ms, median_milliseconds([&] { static_cast<void>(solve(known, unknown)); }));
}

void run(const vx::context& ctx, const std::string& part, bool profile) {
  const vx::current_context scope(ctx);
  const comparison compare(ctx, profile);
  if (part == "products")
    compare.products();
  else if (part == "multigrid")
    compare.multigrid();
  else if (part == "growth")
    compare.growth();
  else if (part == "dense")
    compare.dense();
  else if (part == "divided")
    compare_divided(ctx);
  else
    throw vx::error("the parts are products, multigrid, growth, dense and divided, not " + part);
}

} // namespace

int main(int argc, char** argv) {
  return benchmark::run_scenes(argc, argv, {"products", "multigrid", "growth", "dense", "divided"},
                               run);
}

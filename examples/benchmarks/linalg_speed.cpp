// Times the linear algebra beside stock ViennaCL, in float, on the best device.
//
//     benchmark_linalg_speed
//
// A GPU gets the large sizes of doc/performance.md and a CPU smaller ones that still exceed its
// caches; both also get 1000 elements. Every result is compared with stock ViennaCL's before it is
// timed.

#include "bandwidth.hpp"
#include "timing.hpp"

#include <viennacl_ext/linalg.hpp>

#include <viennacl/linalg/cg.hpp>
#include <viennacl/linalg/inner_prod.hpp>
#include <viennacl/linalg/norm_2.hpp>
#include <viennacl/linalg/prod.hpp>

#include <cstdio>
#include <random>

namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
namespace stock = viennacl::linalg;
using vector = viennacl::vector<float>;
using matrix = viennacl::matrix<float>;

struct sizes {
  std::size_t elements, matrix_side, product_side, grid_side;
  int iterations;
};

class comparison {
public:
  comparison(vx::context ctx, double copy_rate) : ctx_(std::move(ctx)), copy_rate_(copy_rate) {}

  void vectors(std::size_t n) const {
    const vector x = random_vector(n);
    vector y = random_vector(n), expected = y;
    expected += 0.5F * x;
    la::add_scaled(y, 0.5F, x);
    require_close(y, expected);
    const double bytes = 4.0 * static_cast<double>(n);
    row(
        "y += a x", n, 3 * bytes, [&] { y += 0.5F * x; }, [&] { la::add_scaled(y, 0.5F, x); });

    require_close(la::dot(x, y), stock::inner_prod(x, y));
    require_close(la::norm_2(x), stock::norm_2(x));
    row(
        "dot", n, 2 * bytes, [&] { return float{stock::inner_prod(x, y)}; },
        [&] { la::dot(x, y); });
    row(
        "norm", n, bytes, [&] { return float{stock::norm_2(x)}; }, [&] { la::norm_2(x); });
  }

  void matrix_vector(std::size_t n) const {
    const matrix a = random_matrix(n);
    const vector x = random_vector(n);
    vector y = x, expected = x;
    const auto compare = [&](const char* name, const auto& factor) {
      expected = stock::prod(factor, x);
      la::multiply(y, factor, x);
      require_close(y, expected);
      row(
          name, n, 4.0 * static_cast<double>(n * n), [&] { y = stock::prod(factor, x); },
          [&] { la::multiply(y, factor, x); });
    };
    compare("A x", a);
    compare("A' x", viennacl::trans(a));
  }

  void matrix_product(std::size_t n) const {
    const matrix a = random_matrix(n), b = random_matrix(n);
    matrix c = a, expected = a;
    expected = stock::prod(a, b);
    const vector probe = random_vector(n);
    const auto compare = [&](const char* name, auto ours) {
      c.clear();
      ours();
      require_close(vector(stock::prod(c, probe)), vector(stock::prod(expected, probe)));
      row(
          name, n, NAN, [&] { c = stock::prod(a, b); }, ours);
    };
    compare("A B", [&] { la::multiply(c, a, b); });
    const la::detail::product_kernel<float> product(ctx_);
    compare("A B, without CLBlast", [&] { product.with_own_kernel(c, a, b, 1, 0); });
  }

  /// Whole solves that stop at the iteration limit, divided by it.
  void conjugate_gradients(std::size_t side, int iterations) const {
    const viennacl::compressed_matrix<float> a = poisson(side);
    const vector b = random_vector(side * side);
    vector x = b, expected = b;
    la::cg<float> solver(ctx_, {0, iterations, la::preconditioner::none});
    const auto theirs = [&] { expected = stock::solve(a, b, stock::cg_tag(0, iterations)); };
    const auto ours = [&] {
      if (solver(a, b, x).iterations != iterations)
        throw vx::error("the solver stopped early");
    };
    theirs();
    ours();
    require_close(x, expected);
    row("CG iteration, Poisson", side, NAN, theirs, ours, iterations);
  }

  void widened(std::size_t n) const {
    const vector x = random_vector(n);
    vector y = x;
    std::printf("stock y += a x after widen_stock_launches, %zu: %.4f ms\n", n,
                time([&] { y += 0.5F * x; }));
  }

private:
  /// On a GPU the work is repeated, so that the wait at the end does not hide it.
  template <typename Work>
  double time(Work work) const {
    const int repeats = ctx_.device().kind == vx::device_kind::cpu ? 1 : 8;
    return benchmark::median_milliseconds([&] {
             for (int i = 0; i < repeats; ++i)
               work();
             ctx_.finish();
           }) /
           repeats;
  }

  template <typename Theirs, typename Ours>
  void row(const char* name, std::size_t size, double bytes, Theirs theirs, Ours ours,
           int parts = 1) const {
    const double stock_ms = time(theirs) / parts, our_ms = time(ours) / parts;
    std::printf("%-24s %10zu %10.4f %10.4f %7.1fx %7.0f%%\n", name, size, stock_ms, our_ms,
                stock_ms / our_ms, 1e5 * bytes / our_ms / copy_rate_);
    std::fflush(stdout);
  }

  static void require_close(float ours, float theirs) {
    if (!(std::abs(ours - theirs) <= 1e-2 * std::abs(theirs)))
      throw vx::error("a result differs from stock ViennaCL's");
  }

  static void require_close(const vector& ours, const vector& theirs) {
    const float size = stock::norm_2(theirs);
    require_close(size + stock::norm_2(vector(ours - theirs)), size);
  }

  static std::vector<float> random_values(std::size_t n) {
    static std::minstd_rand random;
    std::vector<float> values(n);
    for (float& value : values)
      value = static_cast<float>(random() % 4096) / 4096;
    return values;
  }

  static vector random_vector(std::size_t n) {
    vector made(n);
    viennacl::fast_copy(random_values(n), made);
    return made;
  }

  static matrix random_matrix(std::size_t n) {
    matrix made(n, n);
    std::vector<float> values = random_values(made.internal_size());
    for (std::size_t i = 0; i < values.size() && n != made.internal_size2(); ++i)
      if (i / made.internal_size2() >= n || i % made.internal_size2() >= n)
        values[i] = 0;
    viennacl::fast_copy(values.data(), values.data() + values.size(), made);
    return made;
  }

  static viennacl::compressed_matrix<float> poisson(std::size_t side) {
    std::vector<cl_uint> starts{0}, columns;
    std::vector<float> values;
    const std::size_t n = side * side;
    for (std::size_t i = 0; i < n; ++i) {
      for (const auto& [column, inside] : {std::pair(i - side, i >= side),
                                           {i - 1, i % side > 0},
                                           {i, true},
                                           {i + 1, (i + 1) % side > 0},
                                           {i + side, i + side < n}})
        if (inside) {
          columns.push_back(column);
          values.push_back(column == i ? 4 : -1);
        }
      starts.push_back(columns.size());
    }
    viennacl::compressed_matrix<float> a;
    a.set(starts.data(), columns.data(), values.data(), n, n, values.size());
    return a;
  }

  vx::context ctx_;
  double copy_rate_;
};

} // namespace

int main() try {
  // Parts of stock ViennaCL work only in its current context.
  const vx::context owner = vx::context::best();
  viennacl::ocl::setup_context(0, owner.handle(), owner.device().id, owner.queue());
  const vx::context ctx(viennacl::ocl::current_context());
  const double copy_rate = benchmark::copy_bandwidth(ctx);
  std::printf("%s; a copy moves %.0f GB/s\n%-24s %10s %10s %10s %8s %8s\n",
              ctx.device().name.c_str(), copy_rate / 1e9, "", "size", "stock ms", "our ms", "speed",
              "of copy");

  const comparison compare(ctx, copy_rate);
  const sizes large = ctx.device().kind == vx::device_kind::cpu
                          ? sizes{1 << 24, 4096, 256, 1024, 30}
                          : sizes{1 << 27, 16384, 4096, 2048, 100};
  const sizes small{1000, 32, 32, 32, 20};
  for (const sizes& each : {large, small}) {
    compare.vectors(each.elements);
    compare.matrix_vector(each.matrix_side);
    compare.matrix_product(each.product_side);
    compare.conjugate_gradients(each.grid_side, each.iterations);
  }
  la::widen_stock_launches<float>(ctx.viennacl());
  for (const sizes& each : {large, small})
    compare.widened(each.elements);
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}

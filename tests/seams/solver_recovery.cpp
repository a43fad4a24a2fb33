#include <linalg/operands.hpp>
#include <support/faults.hpp>

#include <viennacl_ext/linalg.hpp>
#include <viennacl_ext/parallel/device_group.hpp>

namespace seams_solver_recovery_tests {
namespace {

namespace vx = viennacl_ext;
namespace la = vx::linalg;
using test::arena;
using test::doubles;

/// Positive, and the same at each call.
doubles ramp(std::size_t count) {
  doubles values(count);
  for (std::size_t i = 0; i < count; ++i)
    values[i] = 1 + static_cast<double>(i % 7) / 8;
  return values;
}

/// `job(object, side)` is tried at two sizes.
template <typename Make, typename Job>
void recovers(const Make& make, const Job& job) {
  test::recovers_from_every_fault(
      make, [&](auto& object) { return job(object, 6); },
      [&](auto& object) { return job(object, 3); });
}

/// The free functions keep their scratch memory by thread, so on a new one they start afresh.
class thread_of_its_own {
public:
  template <typename Work>
  auto operator()(const Work& work) const {
    return worker_.submit(0, [&](const vx::context&) { return work(); }).get();
  }

private:
  vx::parallel::device_group worker_{{test::device().device()}};
};

template <typename Job>
void functions_recover(const Job& job) {
  recovers([] { return thread_of_its_own(); },
           [&](auto& thread, int side) { return thread([&] { return job(side); }); });
}

const la::solver_params few_iterations{0, 2};

} // namespace

BOOST_AUTO_TEST_SUITE(solver_recovery)

BOOST_AUTO_TEST_CASE(grid_laplacian) {
  recovers([] { return la::grid_laplacian<float>(test::device()); },
           [](auto& a, int side) {
             const arena<float> values(ramp(side * side));
             auto x = values.whole();
             a.assign({side, side}, x, x, x);
             a.diagonal(x);
             a.apply(x, x);
             return values.held();
           });
}

BOOST_AUTO_TEST_CASE(coupled_laplacian, *boost::unit_test::label("tiny")) {
  recovers([] { return la::coupled_laplacian<float>(test::device()); },
           [](auto& a, int side) {
             const arena<float> values(ramp(3 * side * side));
             a.resize({side, side});
             auto x = values.vector(0, 1, a.size1());
             la::scaled_sum(a.blocks(), 1, values.whole());
             la::scaled_sum(a.links(), 1, x);
             a.diagonal(x);
             a.apply(x, x);
             a.relax(x, x, 1, 1);
             return values.held();
           });
}

BOOST_AUTO_TEST_CASE(cg) {
  const auto solution = [](auto&& solve, int side) {
    const arena<float> values(ramp(side * side));
    auto x = values.whole();
    la::grid_laplacian<float> a(test::device());
    a.assign({side, side}, x, x, x);
    BOOST_TEST(solve(a, x, x).iterations == few_iterations.max_iterations);
    return values.held();
  };
  recovers([] { return la::cg<float>(test::device(), few_iterations); }, solution);
  functions_recover([&](int side) {
    return solution([](auto&... operands) { return la::solve_cg(operands..., few_iterations); },
                    side);
  });
}

BOOST_AUTO_TEST_CASE(least_squares) {
  constexpr const char* mean = R"(
    #define MODEL_PARAMETERS __global const real* y
    #define MODEL_ARGUMENTS y
    INLINE void observe(normal_sums* sums, long i, const real* x, MODEL_PARAMETERS) {
      const real jacobian[1] = {1};
      add_row(sums, jacobian, x[0] - y[i], 1);
    })";
  recovers([&] { return la::least_squares<float>(test::device(), 1, mean); },
           [](auto& fit, int count) {
             doubles x(1);
             BOOST_TEST(fit(count, x, arena<float>(ramp(count)).handle()).converged());
             return x;
           });
  recovers(
      [&] { return la::normal_equations<float>(test::device(), 1, mean); },
      [](auto& sum, int count) {
        return sum(count, {0}, la::loss::huber, 1, arena<float>(ramp(count)).handle()).gradient;
      });
}

BOOST_AUTO_TEST_CASE(scaled_sums) {
  functions_recover([](int size) {
    const arena<float> values(ramp(size + 1));
    const auto x = values.vector(0, 1, size), y = values.vector(1, 1, size);
    la::scaled_sum(y, 2, x, 3, x, 4, y);
    la::add_scaled(x, 2, y);
    return values.held();
  });
}

BOOST_AUTO_TEST_CASE(reductions) {
  recovers(
      [] { return std::pair(thread_of_its_own(), std::make_unique<viennacl::scalar<float>>()); },
      [](auto& state, int size) {
        return state.first([&] {
          // Long enough for two launches.
          const auto x = arena<float>(ramp(size * 8192)).whole();
          la::dot(x, x, *state.second);
          return doubles{float(*state.second), la::sum(x), la::norm_1(x), la::norm_2(x),
                         la::norm_inf(x),      la::min(x), la::max(x)};
        });
      });
}

BOOST_AUTO_TEST_CASE(dense_products) {
  functions_recover([](std::size_t side) {
    const test::matrix_place place{side, side};
    const arena<float> values(ramp(place.elements()));
    const auto a = place.in(values);
    const auto x = values.vector(0, 1, side);
    la::multiply(x, a, x);
    la::outer_product(a, x, x, 1, 1);
    la::multiply(a, a, viennacl::trans(a));
    return values.held();
  });
}

BOOST_AUTO_TEST_CASE(sparse_products, *boost::unit_test::label("tiny")) {
  functions_recover([](std::size_t size) {
    const arena<float> values(ramp(2 * size));
    const auto x = values.vector(0, 1, size), y = values.vector(size, 1, size);
    std::vector<cl_uint> indices(size + 1);
    std::iota(indices.begin(), indices.end(), 0);
    const std::vector<float> twos(size, 2);
    viennacl::compressed_matrix<float> doubling(test::on_device());
    doubling.set(indices.data(), indices.data(), twos.data(), size, size, size);
    la::multiply(x, doubling, x);
    la::multiply(y, viennacl::compressed_matrix<float>(size, size, test::on_device()), x);
    return values.held();
  });
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace seams_solver_recovery_tests

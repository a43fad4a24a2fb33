#include <linalg/operands.hpp>
#include <support/faults.hpp>

#include <viennacl_ext/linalg.hpp>

namespace recovery_linalg_tests {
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

} // namespace

BOOST_AUTO_TEST_SUITE(linalg)

BOOST_AUTO_TEST_CASE(grid_laplacian) {
  recovers([] { return la::grid_laplacian<float>(test::device()); },
           [](auto& a, int side) {
             const arena<float> values(ramp(side * side));
             auto x = values.whole();
             a.assign({side, side}, x, x, x);
             a.apply(x, x);
             return values.held();
           });
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace recovery_linalg_tests

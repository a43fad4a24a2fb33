#pragma once

#include <viennacl_ext/core/context.hpp>
#include <viennacl_ext/core/variant.hpp>

#include <boost/test/unit_test.hpp>

namespace test {

/// The context that tests share, so that each program is compiled once. On the best device.
inline const viennacl_ext::context& device() {
  // Never destroyed: a driver may be unloaded before static destructors run.
  static const auto* const shared = [] {
    auto* made = new viennacl_ext::context(viennacl_ext::context::best());
    BOOST_TEST_MESSAGE("device: " << made->device().name);
    return made;
  }();
  return *shared;
}

/// The variants that every algorithm has: `portable`, then `cpu` if the device can run that.
inline std::vector<viennacl_ext::kernel_variant> shapes() {
  using viennacl_ext::kernel_variant;
  if (!viennacl_ext::detail::can_run(device().device(), kernel_variant::cpu))
    return {kernel_variant::portable};
  return {kernel_variant::portable, kernel_variant::cpu};
}

inline viennacl_ext::kernel_variant shape_in_turn(std::size_t turn) {
  return shapes()[turn % shapes().size()];
}

/// NVIDIA's compiler takes minutes over the CPU kernels' unrolled vectors for a wide range.
inline std::vector<viennacl_ext::kernel_variant> variants_for_range(int disparities) {
  auto variants = viennacl_ext::supported_variants(device().device());
  if (disparities > 64 && device().device().nvidia_capability != 0)
    variants.erase(std::find(variants.begin(), variants.end(), viennacl_ext::kernel_variant::cpu));
  return variants;
}

template <typename T>
bool lacks_precision() {
  return std::is_same_v<T, double> && !device().device().has_double;
}

/// Decorates a test that needs `holds()`, so that it otherwise counts as skipped and not as passed.
inline boost::unit_test::precondition only_if(bool (*holds)()) {
  return boost::unit_test::precondition(
      [holds](boost::unit_test::test_unit_id /*unit*/) { return holds(); });
}

/// A context that shares device()'s programs, but counts its memory from 0.
inline viennacl_ext::context fresh_count() {
  return viennacl_ext::context(device().viennacl());
}

} // namespace test

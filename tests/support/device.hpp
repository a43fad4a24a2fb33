#pragma once

#include <viennacl_ext/core/context.hpp>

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

} // namespace test

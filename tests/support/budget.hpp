#pragma once
/// \file
/// Finds the least memory budget of a job from its refusals.

#include <viennacl_ext/core/error.hpp>

#include <boost/test/unit_test.hpp>

#include <cstdint>

namespace test {

/// The bytes that `work()` asks for. It must throw a budget_error, or the test case ends.
template <typename Work>
std::uint64_t bytes_needed_by(const Work& work) {
  try {
    work();
  } catch (const viennacl_ext::budget_error& refusal) {
    return refusal.needed_bytes();
  }
  BOOST_FAIL("a budget that is too small was accepted");
  return 0;
}

/// Gives `work(budget)` what each refusal asks for, from one byte on, until it accepts.
template <typename Work>
std::uint64_t first_accepted_budget(const Work& work) {
  for (std::uint64_t budget = 1;;)
    try {
      work(budget);
      return budget;
    } catch (const viennacl_ext::budget_error& refusal) {
      budget = refusal.needed_bytes();
    }
}

} // namespace test

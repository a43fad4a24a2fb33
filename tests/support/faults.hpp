#pragma once
/// \file
/// Makes chosen calls into OpenCL fail. A program that uses it also compiles support/faults.cpp.

#include <boost/test/unit_test.hpp>

#include <exception>

namespace test {

enum class driver_call {
  allocation, ///< clCreateBuffer
  launch      ///< clEnqueueNDRangeKernel or clEnqueueFillBuffer
};

/// While it lives, one call of a kind fails, on whichever thread: the one after `spared` others.
class fault {
public:
  fault(driver_call kind, int spared);
  fault(const fault&) = delete;
  fault& operator=(const fault&) = delete;
  ~fault();

  bool struck() const;

private:
  driver_call kind_;
};

/// While it lives, no kernel can run with more items in a work-group, whatever the device allows.
class group_limit {
public:
  explicit group_limit(std::size_t items);
  group_limit(const group_limit&) = delete;
  group_limit& operator=(const group_limit&) = delete;
  ~group_limit();
};

/// Whether `work` got as far as the failing call, in which case it must throw.
template <typename Work>
bool meets_fault(driver_call kind, int spared, const Work& work) {
  const fault planted(kind, spared);
  try {
    work();
  } catch (const std::exception&) {
    if (!planted.struck())
      throw;
    return true;
  }
  BOOST_TEST(!planted.struck(), "a call failed, but nothing was thrown");
  return planted.struck();
}

/// Calls `attempt(kind, spared)` for each kind of call, sparing 0, 1, … until it returns false.
template <typename Attempt>
void for_every_fault(const Attempt& attempt) {
  int met = 0;
  for (const driver_call kind : {driver_call::allocation, driver_call::launch})
    for (int spared = 0;; ++spared, ++met) {
      BOOST_TEST_INFO_SCOPE((kind == driver_call::launch ? "launch " : "allocation ") << spared);
      if (!attempt(kind, spared))
        break;
    }
  BOOST_TEST(met > 0, "the work neither allocates nor launches");
}

/// Fails each allocation and each launch of `run(object)` in turn, on a new `make()` each time. The
/// object that has thrown must then give what a sound one gives. Results are compared with ==.
template <typename Make, typename Run>
void recovers_from_every_fault(const Make& make, const Run& run) {
  auto sound = make();
  const auto expected = run(sound);
  for_every_fault([&](driver_call kind, int spared) {
    auto object = make();
    if (!meets_fault(kind, spared, [&] { run(object); }))
      return false;
    BOOST_TEST((run(object) == expected), "a new object gives another result after the fault");
    return true;
  });
}

/// The same, and then on objects that last did `run_other`, a smaller or different job, and so must
/// grow. After the fault they do that job again, which meets whatever was left half grown.
template <typename Make, typename Run, typename RunOther>
void recovers_from_every_fault(const Make& make, const Run& run, const RunOther& run_other) {
  recovers_from_every_fault(make, run);
  auto sound = make();
  run_other(sound);
  const auto expected_other = run_other(sound);
  const auto expected = run(sound);
  for_every_fault([&](driver_call kind, int spared) {
    auto object = make();
    run_other(object);
    if (!meets_fault(kind, spared, [&] { run(object); }))
      return false;
    BOOST_TEST((run_other(object) == expected_other), "the earlier job changed after the fault");
    BOOST_TEST((run(object) == expected), "a used object gives another result after the fault");
    return true;
  });
}

} // namespace test

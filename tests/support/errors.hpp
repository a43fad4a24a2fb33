#pragma once

#include <boost/test/unit_test.hpp>

#include <exception>
#include <string>

namespace test {

/// A predicate for BOOST_CHECK_EXCEPTION: the message contains `part`.
inline auto says(std::string part) {
  return [part = std::move(part)](const std::exception& thrown) {
    const bool found = std::string(thrown.what()).find(part) != std::string::npos;
    BOOST_TEST(found, "expected \"" << part << "\" in: " << thrown.what());
    return found;
  };
}

} // namespace test

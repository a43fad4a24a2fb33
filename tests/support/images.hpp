#pragma once

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/core/host_image.hpp>

#include <boost/test/unit_test.hpp>

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>

namespace test {

/// Seeded noise from 0 to `highest`.
template <typename T>
viennacl_ext::host_image<T> noise(viennacl_ext::extent size, unsigned seed,
                                  unsigned highest = 255) {
  std::mt19937 random(seed);
  viennacl_ext::host_image<T> pixels(size);
  for (T& pixel : pixels)
    pixel = static_cast<T>(random() % (highest + 1));
  return pixels;
}

/// A new image of `convert(pixel)`.
template <typename To, typename From, typename Convert>
viennacl_ext::host_image<To> converted(const viennacl_ext::host_image<From>& pixels,
                                       Convert convert) {
  viennacl_ext::host_image<To> made(pixels.size());
  std::transform(pixels.begin(), pixels.end(), made.begin(), convert);
  return made;
}

/// An 8-bit image in 16 bits, as `gain * level + offset`.
inline viennacl_ext::host_image<std::uint16_t>
widened(const viennacl_ext::host_image<std::uint8_t>& grey, int gain, int offset = 0) {
  return converted<std::uint16_t>(grey, [=](int level) { return gain * level + offset; });
}

/// For BOOST_TEST: equal sizes and pixels, NaN being equal to NaN. Names the first difference.
template <typename T>
boost::test_tools::assertion_result same_pixels(const viennacl_ext::host_image<T>& actual,
                                                const viennacl_ext::host_image<T>& expected) {
  boost::test_tools::assertion_result failure(false);
  if (actual.size() != expected.size()) {
    failure.message() << "size " << actual.size() << ", expected " << expected.size();
    return failure;
  }
  for (int y = 0; y < actual.height(); ++y)
    for (int x = 0; x < actual.width(); ++x) {
      const T a = actual(x, y);
      const T e = expected(x, y);
      if (a != e && !(std::isnan(a) && std::isnan(e))) {
        failure.message() << "(" << x << ", " << y << ") is " << +a << ", expected " << +e;
        return failure;
      }
    }
  return true;
}

/// The same for flows, as images of twice the width.
inline boost::test_tools::assertion_result
same_pixels(const viennacl_ext::host_image<viennacl_ext::flow_vector>& actual,
            const viennacl_ext::host_image<viennacl_ext::flow_vector>& expected) {
  const auto floats = [](const auto& flow) {
    return viennacl_ext::host_image<float>(
        {reinterpret_cast<const float*>(flow.data()), {2 * flow.width(), flow.height()}});
  };
  return same_pixels(floats(actual), floats(expected));
}

} // namespace test

#include <reference/range.hpp>
#include <support/device.hpp>
#include <support/images.hpp>

#include <viennacl_ext/imgproc/detail/range_finder.hpp>

namespace imgproc_range_tests {
namespace {

namespace vx = viennacl_ext;
using words = vx::host_image<std::uint16_t>;
using bytes = vx::host_image<std::uint8_t>;

/// The same in both variants, and as the oracle has it.
reference::grey_range checked_range(const words& pixels, const bytes& mask = {}) {
  std::vector<int> values;
  reference::add_unmasked(values, pixels, mask);
  const reference::grey_range expected = reference::range_in_use(values);
  for (const auto variant : test::shapes()) {
    vx::imgproc::detail::range_finder find({test::device(), variant});
    find.start();
    find.add({vx::image<std::uint16_t>(test::device(), pixels), {test::device(), mask}});
    const vx::imgproc::detail::grey_range found = find.await();
    BOOST_TEST(vx::concat(found.darkest, ' ', found.brightest, ' ', found.offset, ' ',
                          found.depth) == vx::concat(expected.darkest, ' ', expected.brightest, ' ',
                                                     expected.offset, ' ', expected.depth));
  }
  return expected;
}

words noise_between(vx::extent size, unsigned seed, int darkest, int brightest) {
  words pixels = test::noise<std::uint16_t>(size, seed, brightest - darkest);
  for (std::uint16_t& value : pixels)
    value += darkest;
  return pixels;
}

} // namespace

BOOST_AUTO_TEST_SUITE(range)

BOOST_AUTO_TEST_CASE(of_a_thermal_frame_with_stuck_pixels, *boost::unit_test::label("tiny")) {
  words pixels = noise_between({40, 3}, 1, 8000, 8399);
  pixels(0, 0) = pixels(1, 0) = 65535;
  pixels(7, 2) = 0;
  const reference::grey_range found = checked_range(pixels);
  BOOST_TEST((found.offset == 8000 && found.brightest == 8399 && found.depth == 9));
}

BOOST_AUTO_TEST_CASE(an_ordinary_picture_keeps_its_depth_and_its_black) {
  for (const int bits : {8, 10, 12, 14, 16}) {
    const reference::grey_range found =
        checked_range(noise_between({64, 48}, bits, 1 << (bits - 2), (1 << bits) - 1));
    BOOST_TEST((found.offset == 0 && found.depth == bits));
  }
}

BOOST_AUTO_TEST_CASE(stuck_and_stray_pixels_change_nothing) {
  std::mt19937 random(3);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int trial = 0; trial < 40; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const int span = 64 << below(5), darkest = 16 * (400 + below(1000));
    words pixels = noise_between({150 + below(50), 40}, trial, darkest, darkest + span - 1);
    if (trial % 2 == 0) // a tenth of the frame at either rail
      for (int y = 0; y < 4; ++y) {
        std::fill_n(pixels.row(y), pixels.width(), 65535);
        std::fill_n(pixels.row(20 + y), pixels.width(), 0);
      }
    else // hot pixels of any value
      for (int i = 0; i < 12; ++i)
        pixels(below(pixels.width()), below(pixels.height())) = 30000 + below(35000);
    const reference::grey_range found = checked_range(pixels);
    BOOST_TEST((found.darkest == darkest && found.brightest == darkest + span - 1));
  }
}

BOOST_AUTO_TEST_CASE(a_warm_thing_with_texture_counts_unless_it_is_masked) {
  words pixels = noise_between({100, 50}, 1, 8000, 8199);
  bytes mask(pixels.size(), 1);
  for (int x = 0; x < 50; ++x) {
    pixels(x, 9) = 11000 + 4 * x;
    mask(x, 9) = 0;
  }
  BOOST_TEST(checked_range(pixels).brightest == 11199);
  BOOST_TEST(checked_range(pixels, mask).brightest == 8207);
  BOOST_TEST(checked_range(pixels, bytes(pixels.size())).depth == 8);
}

BOOST_AUTO_TEST_CASE(of_any_few_values) {
  for (unsigned seed = 0; seed < 60; ++seed)
    checked_range(
        test::noise<std::uint16_t>({1 + static_cast<int>(seed % 6), 1}, seed, 65535 >> seed % 9));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace imgproc_range_tests

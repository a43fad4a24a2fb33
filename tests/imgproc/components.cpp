#include <reference/components.hpp>
#include <support/device.hpp>
#include <support/images.hpp>

#include <viennacl_ext/imgproc/detail/components.hpp>

namespace imgproc_components_tests {
namespace {

namespace vx = viennacl_ext;
using plane = vx::host_image<std::uint16_t>;
constexpr std::uint16_t background = vx::imgproc::detail::components::background;

/// Returns how many pixels are left.
long check_against_flood_fill(const plane& pixels, int tolerance, int largest_erased) {
  plane expected = pixels;
  reference::erase_small(expected, background, tolerance, largest_erased);
  for (auto variant : test::shapes()) {
    vx::image<std::uint16_t> on_device(test::device(), pixels);
    vx::imgproc::detail::components({test::device(), variant})
        .erase_small(on_device, tolerance, largest_erased);
    BOOST_TEST_INFO(to_string(variant) << ", " << pixels.size() << ", " << largest_erased);
    BOOST_TEST(test::same_pixels(on_device.download(), expected));
  }
  return std::count_if(expected.begin(), expected.end(), [](int v) { return v != background; });
}

} // namespace

BOOST_AUTO_TEST_CASE(spirals) {
  plane spiral({101, 101}, background);
  int x = 0, y = 0, dx = 1, dy = 0, length = 1;
  spiral(0, 0) = 0;
  for (int arm = 0; arm < 100; ++arm, dx = -std::exchange(dy, dx))
    for (int step = 0; step < 100 - 2 * (std::max(arm - 1, 0) / 2); ++step, ++length)
      spiral(x += dx, y += dy) = 0;
  BOOST_TEST(check_against_flood_fill(spiral, 0, length - 1) == length);
  BOOST_TEST(check_against_flood_fill(spiral, 0, length) == 0);
}

BOOST_AUTO_TEST_CASE(full_empty_and_chequered_frames) {
  const vx::extent size{130, 131};
  BOOST_TEST(check_against_flood_fill(plane(size, 7), 0, 130 * 131 - 1) == 130 * 131);
  BOOST_TEST(check_against_flood_fill(plane(size, 7), 0, 130 * 131) == 0);
  BOOST_TEST(check_against_flood_fill(plane(size, background), 0, 0) == 0);
  plane board(size);
  for (int y = 0; y < size.height; ++y)
    for (int x = 0; x < size.width; ++x)
      board(x, y) = (x + y) % 2;
  BOOST_TEST(check_against_flood_fill(board, 0, 1) == 0);
  BOOST_TEST(check_against_flood_fill(board, 1, 1) == 130 * 131);
}

// Near the density at which regions start to span the image, they come in every size and shape.
BOOST_AUTO_TEST_CASE(noise_at_the_edge_of_percolation) {
  for (vx::extent size : {vx::extent{1, 200}, {200, 1}, {32, 64}, {33, 65}, {257, 190}})
    for (int largest_erased : {1, 9, 150}) {
      plane pixels = test::noise<std::uint16_t>(size, largest_erased, 12);
      std::replace(pixels.begin(), pixels.end(), std::uint16_t{12}, background);
      check_against_flood_fill(pixels, 3, largest_erased);
    }
}

} // namespace imgproc_components_tests

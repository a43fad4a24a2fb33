#include <reference/components.hpp>
#include <reference/filters.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/imgproc/blob_finder.hpp>

#include <set>

namespace imgproc_blobs_tests {
namespace {

namespace vx = viennacl_ext;
using namespace test;
using reference::bytes;
using vx::imgproc::blob;

/// A region's outer border is where it shares a side with the space that surrounds it.
void check_outline(const blob& found, const reference::region& pixels) {
  const auto [left, top, size] = found.box;
  bytes alone({size.width + 2, size.height + 2});
  for (const auto& [x, y] : pixels)
    alone(x - left + 1, y - top + 1) = 1;
  std::set<std::pair<int, int>> border, walked;
  const auto spaces = reference::regions_of<std::uint8_t>(alone, 1, 0, false);
  for (const auto& [x, y] : spaces.front())
    for (const auto& [u, v] : {std::pair(x - 1, y), {x + 1, y}, {x, y - 1}, {x, y + 1}})
      if (u >= 0 && v >= 0 && u < alone.width() && v < alone.height() && alone(u, v) == 1)
        border.emplace(u + left - 1, v + top - 1);
  double twice_area = 0;
  vx::position last = found.outline.back();
  for (const vx::position next : found.outline) {
    BOOST_TEST_REQUIRE(std::max(std::abs(next.x - last.x), std::abs(next.y - last.y)) ==
                       (pixels.size() > 1 ? 1 : 0));
    twice_area += double{last.x} * next.y - double{last.y} * next.x;
    walked.emplace(next.x, next.y);
    last = next;
  }
  BOOST_TEST_REQUIRE((walked == border && twice_area >= 0));
}

void check_blob(const blob& found, const reference::region& pixels) {
  const auto count = static_cast<double>(pixels.size());
  double x = 0, y = 0;
  int left = INT_MAX, right = 0, bottom = 0;
  for (const auto& [u, v] : pixels) {
    x += u / count;
    y += v / count;
    left = std::min(left, u);
    right = std::max(right, u);
    bottom = std::max(bottom, v);
  }
  const int top = pixels.front().second;
  BOOST_TEST_REQUIRE((found.area == count && std::hypot(found.x - x, found.y - y) < 1e-6));
  BOOST_TEST_REQUIRE((found.box == vx::rectangle{left, top, {right - left + 1, bottom - top + 1}}));
  double major = 1.0 / 12, minor = 1.0 / 12, mixed = 0;
  for (const auto& [u, v] : pixels) {
    const double along = (u - x) * std::cos(found.angle) + (v - y) * std::sin(found.angle);
    const double across = (v - y) * std::cos(found.angle) - (u - x) * std::sin(found.angle);
    major += along * along / count;
    minor += across * across / count;
    mixed += along * across / count;
  }
  BOOST_TEST_REQUIRE((std::abs(mixed) < 1e-4 && found.major_axis >= found.minor_axis));
  BOOST_TEST_REQUIRE(std::abs(found.major_axis - 4 * std::sqrt(major)) < 1e-4);
  BOOST_TEST_REQUIRE(std::abs(found.minor_axis - 4 * std::sqrt(minor)) < 1e-4);
  check_outline(found, pixels);
}

/// Returns how many blobs there are.
std::size_t check(const bytes& mask, int min_area = 1, int max_area = INT_MAX) {
  std::vector<reference::region> regions = reference::regions_of<std::uint8_t>(mask, 0, 255, true);
  regions.erase(std::remove_if(regions.begin(), regions.end(),
                               [&](const reference::region& each) {
                                 const auto area = static_cast<int>(each.size());
                                 return area < min_area || area > max_area;
                               }),
                regions.end());
  vx::image<std::uint8_t> view =
      vx::image<std::uint8_t>(device(), bytes({mask.width() + 2, mask.height() + 2}, 255))
          .region(1, 1, mask.size());
  view.upload(mask);
  for (const auto variant : test::shapes())
    BOOST_TEST_CONTEXT(to_string(variant) << ' ' << mask.size()) {
      const std::vector<blob> found =
          vx::imgproc::blob_finder(device(), {min_area, max_area, 5000, true}, variant)(view);
      BOOST_TEST_REQUIRE(found.size() == regions.size());
      for (std::size_t i = 0; i < found.size(); ++i)
        check_blob(found[i], regions[i]);
    }
  return regions.size();
}

template <typename Inside>
bytes mask_of(vx::extent size, Inside inside) {
  return reference::each_pixel(size,
                               [&](int x, int y) { return inside(x, y) ? 1 + (x + y) % 255 : 0; });
}

} // namespace

BOOST_AUTO_TEST_SUITE(blobs)

BOOST_AUTO_TEST_CASE(spirals_boards_and_full_and_empty_frames) {
  const vx::extent size{200, 131};
  BOOST_TEST(check(bytes(size)) == 0U);
  BOOST_TEST(check(bytes(size, 255)) == 1U);
  BOOST_TEST(check(mask_of(size, [](int x, int y) { return (x + y) % 2 == 0; })) == 1U);
  BOOST_TEST(check(mask_of(size, [](int x, int y) { return (x + y) % 3 == 0; })) == 110U);
  BOOST_TEST(check(mask_of(size, [](int x, int y) { return (x + 2 * y) % 3 == 0; })) == 110U);
  BOOST_TEST(check(mask_of(size,
                           [](int x, int y) {
                             const double radius = std::hypot(x - 97.5, y - 64.5);
                             return radius > 4 && radius < 62 &&
                                    std::sin(radius - 2 * std::atan2(y - 64.5, x - 97.5)) > 0.3;
                           }),
                   200) == 2U);
}

// About 41% is where 8-connected regions start to span the image.
BOOST_AUTO_TEST_CASE(noise_of_every_density_within_limits_of_area) {
  for (const vx::extent size : {vx::extent{1, 1}, {1, 200}, {200, 1}, {33, 65}, {257, 190}})
    for (const int level : {90, 150, 220}) {
      const bytes mask = reference::threshold(noise<std::uint8_t>(size, level), level);
      check(mask);
      check(mask, 3, 40);
    }
}

BOOST_AUTO_TEST_CASE(sums_beyond_32_bits_stay_exact) {
  BOOST_TEST(check(mask_of({32767, 12}, [](int x, int y) { return x > 30000 + 9 * y; })) == 1U);
  BOOST_TEST(check(mask_of({12, 32767}, [](int x, int y) { return y > 30000 + 9 * x; })) == 1U);
}

BOOST_AUTO_TEST_CASE(more_blobs_than_the_limit_is_an_error_that_counts_them) {
  const vx::image<std::uint8_t> dots(
      device(), mask_of({60, 20}, [](int x, int y) { return x % 2 + y % 2 == 0; }));
  BOOST_TEST(vx::imgproc::blob_finder(device(), {1, 1, 300})(dots).size() == 300U);
  vx::imgproc::blob_finder find(device(), {1, 1, 299});
  BOOST_CHECK_EXCEPTION(find(dots), vx::imgproc::blob_limit_error,
                        says("300 blobs, more than the limit of 299"));
  BOOST_TEST(find(dots.region(0, 0, {4, 4})).size() == 4U);
}

BOOST_AUTO_TEST_CASE(tiny, *boost::unit_test::label("tiny")) {
  BOOST_TEST(check(reference::threshold(noise<std::uint8_t>({70, 36}, 1), 150), 2) > 5U);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace imgproc_blobs_tests

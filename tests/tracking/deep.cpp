// Frames of more than 8 bits, whose range the detector has to find.

#include <support/device.hpp>
#include <support/images.hpp>

#include <viennacl_ext/tracking/detector.hpp>

namespace tracking_deep_tests {
namespace {

namespace vx = viennacl_ext;
using words = vx::host_image<std::uint16_t>;

constexpr vx::extent size{96, 64};
constexpr int side = 12, top = 20;

struct camera {
  int level, relief, noise, contrast;

  /// With a thing at `left`, unless that is negative, and a cluster of stuck pixels.
  words frame(unsigned seed, int left) const {
    std::mt19937 random(seed);
    words pixels(size);
    for (int y = 0; y < size.height; ++y)
      for (int x = 0; x < size.width; ++x) {
        const bool on_thing =
            left >= 0 && x >= left && x < left + side && y >= top && y < top + side;
        const auto jitter = static_cast<int>(random() % (2 * noise + 1)) - noise;
        pixels(x, y) =
            level + jitter +
            (on_thing ? contrast : std::lround(relief * std::sin(0.2 * x) * std::cos(0.3 * y)));
      }
    pixels(50, 50) = pixels(51, 50) = pixels(50, 51) = 65535;
    return pixels;
  }
};

void check_followed(vx::tracking::detector& detect, const camera& eye) {
  unsigned seed = 0;
  for (int empty = 0; empty < 5; ++empty)
    BOOST_TEST(detect(eye.frame(++seed, -1)).empty());
  for (int left = 4; left < 70; left += 13) {
    const std::vector<vx::tracking::blob> blobs = detect(eye.frame(++seed, left));
    BOOST_TEST_REQUIRE(blobs.size() == 1U);
    BOOST_TEST(std::abs(blobs[0].x - (left + (side - 1) / 2.0)) < 1);
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(deep)

BOOST_AUTO_TEST_CASE(a_thing_is_followed_at_any_depth_and_offset) {
  const std::vector<camera> cameras{{8000, 60, 5, 300}, {30000, 40, 3, -200},
                                    {400, 200, 4, 500}, {1500, 900, 20, -1400},
                                    {2000, 0, 50, 900}, {20000, 9000, 200, 25000}};
  vx::tracking::detector kept(test::device());
  for (const camera& eye : cameras) {
    BOOST_TEST_INFO_SCOPE("level " << eye.level);
    vx::tracking::detector fresh(test::device());
    check_followed(fresh, eye);
  }
  // The scene leaves the window, upwards and downwards.
  for (const std::size_t which : {0, 1, 2})
    check_followed(kept, cameras[which]);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace tracking_deep_tests

// Frames of more than 8 bits, whose range the detector has to find.

#include <support/device.hpp>
#include <support/images.hpp>

#include <viennacl_ext/synthetic/table.hpp>
#include <viennacl_ext/tracking/detector.hpp>

namespace tracking_deep_tests {
namespace {

namespace vx = viennacl_ext;
using words = vx::host_image<std::uint16_t>;

constexpr vx::extent size{96, 64};
constexpr int side = 12, top = 20;

struct camera {
  int level, relief, noise, contrast;
  /// Rows at the bottom that show something far hotter or colder, and by how much.
  int odd_rows = 0, oddness = 0;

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
            level + jitter + (y >= size.height - odd_rows ? oddness + oddness * x / 500 : 0) +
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

BOOST_AUTO_TEST_CASE(a_stove_or_a_cold_sky_does_not_hide_a_warm_body) {
  for (const camera& eye : std::vector<camera>{{8000, 60, 5, 300, 1, 20000},
                                               {7000, 30, 8, -250, 4, 4000},
                                               {30000, 40, 3, 200, 12, -9000},
                                               {900, 30, 4, 300, 2, 12000}}) {
    BOOST_TEST_INFO_SCOPE("level " << eye.level);
    vx::tracking::detector detect(test::device());
    check_followed(detect, eye);
  }
}

BOOST_AUTO_TEST_CASE(fingers_are_found_whatever_range_the_empty_table_shows) {
  struct sensor {
    int offset, gain, black;
  };
  // Taking off a black level makes the table dark, and its fingers the first to show the range.
  const std::vector<sensor> sensors{{0, 4, 0},   {0, 16, 0},   {0, 16, 45},    {0, 64, 45},
                                    {0, 257, 0}, {0, 257, 45}, {20000, 16, 0}, {8000, 3, 0}};
  unsigned seed = 0;
  for (const sensor& eye : sensors)
    for (const bool is_dark : {false, true}) {
      BOOST_TEST_INFO_SCOPE(eye.offset << " + " << eye.gain << " times, dark " << is_dark);
      vx::tracking::detector_params prm(vx::tracking::preset::touch);
      std::get<vx::tracking::touch_params>(prm.method).dark_blobs = is_dark;
      vx::tracking::detector detect(test::device(), prm);
      for (const int fingers : {0, 0, 1, 1, 0, 1}) {
        const vx::position place{static_cast<float>(60 + ++seed % 20), 30};
        const auto table = vx::synthetic::touch_table(size, std::vector(fingers, place), 5, seed);
        words pixels = test::converted<std::uint16_t>(table, [&](int grey) {
          return eye.offset + eye.gain * (is_dark ? 200 - grey : (grey - eye.black) * 3 / 4);
        });
        pixels(10, 50) = pixels(11, 50) = pixels(10, 51) = 65535;
        const std::vector<vx::tracking::blob> blobs = detect(pixels);
        BOOST_TEST_REQUIRE(blobs.size() == static_cast<std::size_t>(fingers));
        for (const vx::tracking::blob& each : blobs)
          BOOST_TEST(std::hypot(each.x - place.x, each.y - place.y) < 1);
      }
    }
}

BOOST_AUTO_TEST_CASE(the_noise_of_a_black_table_is_no_finger) {
  for (const unsigned loudness : {200, 900}) {
    vx::tracking::detector detect(test::device(),
                                  vx::tracking::detector_params(vx::tracking::preset::touch));
    for (unsigned seed = 0; seed < 5; ++seed)
      BOOST_TEST(detect(test::noise<std::uint16_t>(size, seed, loudness)).empty());
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace tracking_deep_tests

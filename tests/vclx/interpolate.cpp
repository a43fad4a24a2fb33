#include <flow/scenes.hpp>
#include <vclx/workplace.hpp>

#include <set>

#ifdef VIENNACL_EXT_WITH_FFMPEG
#include <viennacl_ext/io/video_reader.hpp>
#endif

namespace vclx_interpolate_tests {
namespace {

using namespace test;

/// A pan of 12 pixels for each step of a frame's number.
struct panning : workplace {
  static bytes scene(double step) { return texture({120, 64}, {static_cast<float>(12 * step), 0}); }

  void film(std::initializer_list<int> steps) const {
    std::filesystem::create_directory(here / "in");
    for (const int step : steps)
      vx::io::write_png(here / vx::concat("in/", step, ".png"), scene(step));
  }

  /// The frames of `vclx interpolate in` show these steps, the `filmed` ones exactly. NaN is black.
  void shows(const std::string& options, const std::vector<double>& steps,
             const std::set<double>& filmed, int status = 0) const {
    const outcome made = vclx("interpolate in -o - --preset fast " + options);
    BOOST_TEST(made.status == status);
    bytes found = scene(0);
    const std::size_t pixels = found.size().pixels();
    BOOST_TEST_REQUIRE(made.out.size() == steps.size() * pixels);
    for (std::size_t i = 0; i < steps.size(); ++i) {
      std::memcpy(found.data(), &made.out[i * pixels], pixels);
      const bytes truth = std::isnan(steps[i]) ? bytes(found.size(), 0) : scene(steps[i]);
      const double error = std::inner_product(found.begin(), found.end(), truth.begin(), 0.0,
                                              std::plus(), [](int a, int b) { return abs(a - b); });
      BOOST_TEST(error <= (std::isnan(steps[i]) || filmed.count(steps[i]) > 0 ? 0.0 : 2.0 * pixels),
                 options << ": " << i);
    }
  }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(interpolate, panning)

BOOST_AUTO_TEST_CASE(a_factor_or_a_rate_keeps_the_duration) {
  film({0, 1, 2});
  shows("", {0, 0.5, 1, 1.5, 2, 2}, {0, 1, 2});
  shows("--fps 24 --rate 64", {0, 0.375, 0.75, 1.125, 1.5, 1.875, 2, 2}, {0, 2});
  shows("--rate 20", {0, 1.5}, {0});
}

BOOST_AUTO_TEST_CASE(a_dropped_frame_is_made_and_a_long_gap_is_held) {
  film({0, 1, 3, 4, 5, 15});
  std::vector<double> steps{0, 1, 2, 3, 4};
  steps.insert(steps.end(), 10, 5);
  steps.push_back(15);
  shows("--factor 1", steps, {0, 1, 3, 4, 5, 15});
}

BOOST_AUTO_TEST_CASE(uneven_times_are_followed) {
  film({0, 1, 2});
  here.with("times.txt", "0\n0.4\n0.7\n");
  const outcome made = vclx("interpolate in --times times.txt --rate 10 --preset fast -o out/");
  BOOST_TEST_REQUIRE(made.status == 0);
  BOOST_TEST(same_pixels(png("out/000004.png"), scene(1)));
  BOOST_TEST(same_pixels(png("out/000007.png"), scene(2)));
}

BOOST_AUTO_TEST_CASE(a_bad_frame_spoils_no_other) {
  film({0, 2});
  here.with("in/1.png", "broken");
  shows("", {0, 0, NAN, 2, 2, 2}, {0, 2}, 1);
}

BOOST_AUTO_TEST_CASE(refusals) {
  film({0, 1});
  fails("interpolate in -o out/ --factor 2.5", 2, "whole number");
  fails("interpolate in -o out/ --factor 2 --rate 60", 2, "excludes");
  fails("interpolate in -o out/ --fps 60", 2, "--rate");
  fails("interpolate in -o out.mkv --factor 100", 2, "at most 1000");
  fails("interpolate in -o in", 2, "also an input");
  fails("interpolate l.png -o out/", 1, "two good frames");
  here.with("times.txt", "0.0\n1000000.5\n");
  fails("interpolate in -o out/ --times times.txt --rate 30", 1, "too long");
}

#ifdef FFMPEG
BOOST_AUTO_TEST_CASE(a_video_keeps_its_frames_their_times_and_its_sound) {
  const auto ffmpeg = [&](const char* arguments) {
    const std::string line =
        vx::concat("cd '", (here / "").string(), "' && '" FFMPEG "' -v error ", arguments);
    BOOST_TEST_REQUIRE(std::system(line.c_str()) == 0);
  };
  ffmpeg("-f lavfi -i testsrc2=s=64x48:r=10:d=0.4 -f lavfi -i sine=d=0.4 -vf setsar=2 -c:v ffv1 "
         "-c:a pcm_alaw in.mkv");
  BOOST_TEST(has(vclx("interpolate in.mkv -o out.mkv --preset fast").out, "(pcm_alaw) is copied"));
  vx::io::video_reader given(here / "in.mkv", vx::io::read_as::colour);
  vx::io::video_reader made(here / "out.mkv", vx::io::read_as::colour);
  const auto samples = [](const vx::io::video_reader::frame& each) {
    const auto& pixels = std::get<vx::host_image<vx::rgb>>(each.image.get()->pixels);
    return bytes({&pixels.data()->red, {3 * pixels.width(), pixels.height()}});
  };
  for (int i = 0; i < 8; ++i) {
    const vx::io::video_reader::frame next = made.next().value();
    BOOST_TEST(next.stamp.count() == i * 50'000'000LL);
    if (i % 2 == 0)
      BOOST_TEST(same_pixels(samples(next), samples(given.next().value())));
  }
  BOOST_TEST(!made.next());
  ffmpeg("-i in.mkv -i out.mkv -map 0:a in.wav -map 1:a out.wav -map 1:v -pix_fmt gray out.y4m");
  BOOST_TEST((read_bytes(here / "out.wav") == read_bytes(here / "in.wav")));
  BOOST_TEST(has(read_bytes(here / "out.y4m", 80), " A2:1"));

  const std::string same_rate = "interpolate in.mkv --factor 1 --preset fast ";
  BOOST_TEST(has(vclx(same_rate + "-o out.mp4").err, "(pcm_alaw) is left out"));
  BOOST_TEST(has(vclx(same_rate + "-o slow.mkv --fps 5").out, "no sound"));
}
#endif

BOOST_AUTO_TEST_SUITE_END()

} // namespace vclx_interpolate_tests

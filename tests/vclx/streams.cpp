// Videos and raw frames, in and out.

#include <vclx/numbered_pairs.hpp>

#ifdef VIENNACL_EXT_WITH_FFMPEG
#include <viennacl_ext/io/video_reader.hpp>
#include <viennacl_ext/io/video_writer.hpp>

namespace vclx_streams_tests {
namespace {

using namespace test;

/// The frames of a/ and b/, also side by side in both.mkv.
struct filmed : numbered_pairs {
  filmed() {
    add_numbered(4);
    vx::io::output_file file(here / "both.mkv");
    vx::io::video_writer writer(file, 10);
    for (int n = 1; n <= 4; ++n) {
      vx::host_image<std::uint8_t> both({128, 24});
      for (const auto& [side, x] : {std::pair("a/", 0), {"b/", 64}}) {
        const auto half = png(vx::concat(side, n, ".png"));
        for (int y = 0; y < half.height(); ++y)
          std::copy_n(half.row(y), half.width(), &both(x, y));
      }
      writer.write(both, 0.1 * n);
    }
    writer.finish();
    file.commit();
  }
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(streams, filmed)

BOOST_AUTO_TEST_CASE(a_lossless_video_gives_the_bits_of_its_frames_as_files) {
  const std::string rig = " --focal 50 --baseline 0.1";
  BOOST_TEST_REQUIRE(match("a b -o d --depth z/%d.png" + rig).status == 0);
  const outcome piped = match("- --layout side-by-side -o - --depth z.mkv" + rig, "cat both.mkv |");
  BOOST_TEST((piped.status == 0 && has(piped.err, "raw frames of 64x24 grayf32")));
  BOOST_TEST_REQUIRE(piped.out.size() == sizeof(float) * 4 * 64 * 24);
  vx::io::video_reader depths(here / "z.mkv");
  for (int n = 1; n <= 4; ++n) {
    vx::host_image<float> raw({64, 24});
    std::memcpy(raw.data(), &piped.out[piped.out.size() / 4 * (n - 1)], piped.out.size() / 4);
    BOOST_TEST(same_pixels(raw, vx::io::read_disparity(here / vx::concat("d/", n, ".pfm"))));
    const vx::io::video_reader::frame next = depths.next().value();
    const auto& depth = std::get<vx::host_image<std::uint16_t>>(next.image.get()->pixels);
    BOOST_TEST(
        same_pixels(depth, std::get<1>(vx::io::read_grey(here / vx::concat("z/", n, ".png")))));
    BOOST_TEST(std::abs(depth(40, 12) / 256.0 * n - 5) < 0.5);
    BOOST_TEST(next.stamp.count() == (n - 1) * 100'000'000LL);
  }
}

BOOST_AUTO_TEST_CASE(a_bad_frame_keeps_its_place_in_a_video) {
  here.with("b/1.png", "broken");
  BOOST_TEST(match("a b -o d.mkv --picture p.mp4").status == 1);
  vx::io::video_reader disparities(here / "d.mkv"), pictures(here / "p.mp4");
  for (const int n : {0, 2, 3, 4}) {
    const vx::io::video_reader::frame next = disparities.next().value();
    const auto& pixels = std::get<vx::host_image<std::uint16_t>>(next.image.get()->pixels);
    BOOST_TEST(std::lround(pixels(40, 12) / 256.0) == n);
    BOOST_TEST(size_of(pictures.next().value().image.get()->pixels) == pixels.size());
  }
}

BOOST_AUTO_TEST_CASE(refusals) {
  here.with("holiday.mp4", "not ours");
  fails("stereo a b --picture holiday.mp4", 1, "vclx did not write this video");
  fails("stereo both.mkv --layout side-by-side -o both.mkv", 2, "also an input");
  fails("stereo both.mkv -o out", 2, "or --layout");
  fails("stereo a b --layout top-bottom -o out", 2, "there are two");
  fails("stereo a b -o d.mp4", 2, ".mkv");
  fails("stereo a b -o d.mkv --resume", 2, "--resume");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace vclx_streams_tests
#endif

// vclx on folders and patterns.

#include <vclx/numbered_pairs.hpp>

namespace vclx_sequences_tests {

using namespace test;

BOOST_FIXTURE_TEST_SUITE(sequences, numbered_pairs)

BOOST_AUTO_TEST_CASE(folders_with_stray_files_on_several_devices) {
  add_numbered(12);
  for (const char* stray : {"a/._3.png", "a/times.txt", "b/Thumbs.db"})
    here.with(stray, "stray");
  fs::create_directory(here / "a/older.png");
  const outcome result = match("a b/ -o out --format tif --picture 'new/p%03d.png' --devices all");
  BOOST_TEST(result.status == 0);
  BOOST_TEST((result.err.empty() && result.out.rfind("finished 12 frames in ", 0) == 0),
             result.out + result.err);
  BOOST_TEST(files_in("out") == 12);
  for (int n = 1; n <= 12; ++n)
    BOOST_TEST(frame_in("out/" + std::to_string(n) + ".tif") == n);
  BOOST_TEST(fs::exists(here / "new/p012.png"));

  match("a/7.png b/7.png -o single.tif");
  BOOST_TEST((read_bytes(here / "single.tif") == read_bytes(here / "out/7.tif")));
}

BOOST_AUTO_TEST_CASE(patterns_keep_their_numbers_and_share_a_mask) {
  add(5, "cam0_05_10.png", "cam1_05_10.png");
  add(9, "cam0_09_10.png", "cam1_09_10.png");
  add(3, "cam0_05_11.png", "cam1_5_10.png");
  vx::host_image<std::uint8_t> mask({64, 24}, 255);
  mask(50, 5) = 0;
  vx::io::write_png(here / "mask.png", mask);
  BOOST_TEST(match("cam0_%02d_10.png cam1_%02d_10.png -o out/%d.pfm --left-mask mask.png").status ==
             0);
  BOOST_TEST(files_in("out") == 2);
  BOOST_TEST(frame_in("out/5.pfm") == 5);
  BOOST_TEST(frame_in("out/9.pfm") == 9);
  BOOST_TEST(std::isnan(vx::io::read_disparity(here / "out/9.pfm")(50, 5)));
}

BOOST_AUTO_TEST_CASE(the_number_that_changes_pairs_frames_and_a_stray_image_shifts_none) {
  add(3, "a/03_cam0.png", "");
  for (const int n : {4, 5, 6})
    add(n, "a/0" + std::to_string(n) + "_cam0.png", "b/0" + std::to_string(n) + "_cam1.png");
  add(7, "a/04_cam0 (copy).png", "b/07_cam1.png");
  const outcome result = match("a b -o out/%d.pfm");
  BOOST_TEST(has(result.err, "a/04_cam0 (copy).png is left out"));
  BOOST_TEST(has(result.err, "2 of 5 frames failed"));
  for (const int n : {4, 5, 6})
    BOOST_TEST(frame_in("out/" + std::to_string(n) + ".pfm") == n);
}

BOOST_AUTO_TEST_CASE(fractions_of_a_second_are_not_frame_numbers) {
  add(2, "a/10.9.png", "b/10.9.png");
  add(3, "a/11.1.png", "b/11.1.png");
  add(4, "a/11.3.png", "b/11.3.png");
  BOOST_TEST(match("a b -o out/%d.pfm").status == 0);
  for (const int position : {0, 1, 2})
    BOOST_TEST(frame_in("out/" + std::to_string(position) + ".pfm") == position + 2);
}

BOOST_AUTO_TEST_CASE(unrelated_names_pair_in_natural_order) {
  add(2, "a/frame2 é.PNG", "b/w.png");
  add(3, "a/frame10 é.PNG", "b/x.png");
  BOOST_TEST(match("a b -o out").status == 0);
  BOOST_TEST(frame_in("out/frame2 é.pfm") == 2);
  BOOST_TEST(frame_in("out/frame10 é.pfm") == 3);
  add(4, "", "b/y.png");
  fails("stereo a b -o out", 1, "a has 2 images and b has 3");
}

BOOST_AUTO_TEST_CASE(bad_frames_are_named_and_resume_does_only_what_is_missing) {
  add_numbered(6);
  here.with("b/2.png", "not an image");
  fs::remove(here / "a/4.png");
  fs::remove(here / "b/5.png");
  const outcome first = match("a b -o out");
  BOOST_TEST(first.status == 1);
  for (const char* part : {"b/2.png: not a PNG", "b/4.png: it has no partner in a",
                           "a/5.png: it has no partner in b", "3 of 6 frames failed"})
    BOOST_TEST(has(first.err, part));
  BOOST_TEST(files_in("out") == 3);
  BOOST_TEST(frame_in("out/6.pfm") == 6);

  add_numbered(6);
  here.with("out/1.pfm", "kept");
  const outcome resumed = match("a b -o out --resume");
  BOOST_TEST((resumed.status == 0 && has(resumed.out, "3 more were done already")));
  BOOST_TEST(read_bytes(here / "out/1.pfm") == "kept");
  for (int n = 2; n <= 6; ++n)
    BOOST_TEST(frame_in("out/" + std::to_string(n) + ".pfm") == n);
}

BOOST_AUTO_TEST_CASE(progress_shows_on_a_terminal) {
  add_numbered(3);
  const std::string shown = match("a b -o out", R"(sh -c 'script -qec "\"$0\" $*" /dev/null')").out;
  BOOST_TEST((has(shown, "] 3/3") && has(shown, "0:00 left")));
}

BOOST_AUTO_TEST_CASE(refusals) {
  add_numbered(2);
  fs::create_directory(here / "empty");
  fails("stereo a b -o old.pfm", 2, "a sequence needs a folder");
  fails("stereo a b -o b --format png", 2, "also an input");
  fails("stereo a b -o out --picture out --confidence out", 2, "another output");
  fails("stereo a r.png -o out", 1, "r.png: it must be a folder or a pattern");
  fails("stereo a c -o out", 1, "c: cannot be read: No such file");
  fails("stereo a empty -o out", 1, "holds no images");
  fails("stereo a/%04d.png b -o out", 1, "no file has such a name");
  fails("stereo a b -o l.png/out", 1, "cannot be made");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace vclx_sequences_tests

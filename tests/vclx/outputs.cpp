// What a run may do to the files that are there, and what it leaves.

#include <vclx/numbered_pairs.hpp>

namespace vclx_outputs_tests {

using namespace test;

BOOST_FIXTURE_TEST_SUITE(outputs, numbered_pairs)

BOOST_AUTO_TEST_CASE(a_made_up_name_replaces_only_what_vclx_wrote) {
  add_numbered(3);
  BOOST_TEST(match("a b -o out").status == 0);
  const auto first = contents("out");
  fs::copy(here / "out", here / "copy");
  BOOST_TEST(match("a b -o copy").status + match("a b -o out --p2 60").status == 0);
  BOOST_TEST((contents("copy") == first && contents("out") != first));

  std::string retouched = read_bytes(here / "out/2.pfm");
  ++retouched[1000];
  here.with("out/2.pfm", retouched);
  fails("stereo a b -o out", 1, "out/2.pfm: vclx has no record");
  fails("stereo a b -o out --resume", 1, "out/");
  fails("stereo a b --right-view copy --resume", 1, "copy/1.pfm: it holds another kind of result");
  BOOST_TEST(match("a b -o copy/%d.pfm").status == 0);
  BOOST_TEST(match("a b -o out --overwrite").status == 0);
  BOOST_TEST((contents("out") == first));

  fs::create_directory(here / "photos");
  here.with("photos/left.png", "a photo");
  fails("demo -o photos", 1, "left.png: vclx has no record");
}

BOOST_AUTO_TEST_CASE(a_folder_holds_one_runs_results) {
  add_numbered(4);
  BOOST_TEST(match("a b -o out --picture out").status == 0);
  // The pictures are of these very results.
  BOOST_TEST(match("a b -o out").status == 0);
  fails("stereo a b -o out --disparities 16", 1, "out/1.png: it is a result of another run");
  fails("stereo a b -o out --picture out --disparities 16 --resume", 1, "other settings");

  // Another and shorter recording under the same names.
  for (const char* name : {"a/4.png", "b/4.png"})
    fs::remove(here / name);
  add(9, "a/2.png", "b/2.png");
  for (const std::string resume : {"", " --resume"})
    fails("stereo --disparities 32 --preset fast a b -o out --picture out" + resume, 1,
          "another run");
  here.with("out/notes.txt", "mine");
  BOOST_TEST(match("a b -o out --overwrite").status == 0);
  BOOST_TEST(
      (frame_in("out/2.pfm") == 9 && !exists(here / "out/4.pfm") && !exists(here / "out/2.png")));
  BOOST_TEST(read_bytes(here / "out/notes.txt") == "mine");

  // A frame that has gone bad does not keep the result of its predecessor.
  here.with("a/3.png", "broken");
  BOOST_TEST(has(match("a b -o out --picture out").err, "1 of 3 frames failed"));
  BOOST_TEST((!exists(here / "out/3.pfm") && frame_in("out/1.pfm") == 1));
}

BOOST_AUTO_TEST_CASE(a_recording_may_grow_and_shed_its_frames_while_it_is_resumed) {
  add_numbered(2);
  BOOST_TEST(match("a b -o out").status == 0);
  add_numbered(3);
  for (const char* name : {"a/1.png", "b/1.png"})
    fs::remove(here / name);
  BOOST_TEST(
      has(match("a b -o out --resume --devices 0 --memory-budget 1G").out, "finished 1 frames"));
  BOOST_TEST((files_in("out") == 3 && frame_in("out/3.pfm") == 3));
  BOOST_TEST(match("a b -o out/x%d.pfm").status + match("a b -o out/y%d.pfm --p2 60").status == 0);
}

BOOST_AUTO_TEST_CASE(other_spellings_subcommands_and_masks_are_other_runs) {
  add_numbered(3);
  BOOST_TEST(match("a b -o out/0%d.pfm --picture seen").status == 0);
  fails("stereo a b -o out", 1, "out/01.pfm: it is a result of another run");
  fails("flow a --picture seen/", 1, "another kind of result");
  BOOST_TEST(vclx("flow a -o seen").status == 0);

  vx::io::write_png(here / "mask.png", vx::host_image<std::uint8_t>({64, 24}, 255));
  BOOST_TEST(match("a b -o masked --left-mask mask.png").status == 0);
  BOOST_TEST(has(match("a b -o masked --right-mask mask.png --resume").out, "finished 3 frames"));
}

BOOST_AUTO_TEST_CASE(a_result_outlives_a_missing_input) {
  add_numbered(3);
  BOOST_TEST(match("a b -o out").status == 0);
  for (const char* name : {"b/2.png", "out/3.pfm"})
    fs::remove(here / name);
  BOOST_TEST(match("a b -o out --resume").status == 0);
  BOOST_TEST((frame_in("out/2.pfm") == 2 && frame_in("out/3.pfm") == 3));
}

BOOST_AUTO_TEST_CASE(a_stalled_stream_holds_up_no_signal) {
  // The pipe is full, and its reader never reads.
  const outcome run = vclx(
      "stereo l.png r.png -o d.pfm",
      once_there("d.pfm", "kill $$") +
          R"( sh -c 'mkfifo p; exec 3<>p; dd if=/dev/zero of=p oflag=nonblock; exec "$0" "$@" >&3')");
  BOOST_TEST((run.status == 128 + SIGTERM && exists(here / "d.pfm")));
}

BOOST_AUTO_TEST_CASE(a_run_that_gives_nothing_leaves_the_older_results) {
  add_numbered(2);
  BOOST_TEST(match("a b -o out").status == 0);
  const auto older = contents("out");
  BOOST_TEST(has(match("a b -o out --p2 60 --left-mask l.png").err, "2 of 2 frames failed"));
  BOOST_TEST((contents("out") == older));
}

BOOST_AUTO_TEST_CASE(outputs_are_never_taken_for_frames_or_folders) {
  for (const int n : {1, 2})
    add(n, vx::concat("a/", n, ".pnm"), vx::concat("b/", n, ".pnm"));
  fails("stereo a b -o a --format png", 2, "would be taken for a frame of a");
  fails("stereo a b -o out --picture b/p%d.png", 2, "would be taken for a frame of b");
  BOOST_TEST(match("a b -o a").status == 0);
  BOOST_TEST(match("a/%d.pnm b/%d.pnm --picture b").status == 0);
  fails("stereo a/%d.pnm b/%d.pnm -o out.NPY", 2, "a sequence needs a folder");
  fails("stereo a/%d.pnm b/%d.pnm -o out.mp4", 2, "need a lossless video");
  fails("track a/%d.pnm -o -", 2, "standard output");
  BOOST_TEST(match("a/%d.pnm b/%d.pnm -o out.mp4/ --picture run.2").status == 0);
}

BOOST_AUTO_TEST_CASE(links_and_write_protection_are_heeded) {
  add_numbered(2);
  fs::create_directory(here / "store");
  fs::create_symlink("store/new.pfm", here / "link.pfm");
  fs::create_symlink("store/new", here / "out");
  BOOST_TEST(match("a/2.png b/2.png -o link.pfm").status + match("a b -o out").status == 0);
  BOOST_TEST((is_symlink(here / "link.pfm") && frame_in("store/new.pfm") == 2));
  BOOST_TEST((is_symlink(here / "out") && frame_in("store/new/1.pfm") == 1));

  for (const char* name : {"store/new.pfm", "store/new/2.pfm"})
    fs::permissions(here / name, fs::perms::owner_read);
  fails("stereo l.png r.png -o link.pfm", 1, "link.pfm: cannot be written: it is write-protected");
  fails("stereo a b -o out --overwrite", 1, "2.pfm: cannot be written: it is write-protected");
  BOOST_TEST(match("a b -o out --resume").status == 0);
}

BOOST_AUTO_TEST_CASE(streams_that_are_closed_broken_or_full_cost_no_result) {
  add_numbered(3);
  BOOST_TEST(vclx("stereo a b -o plain").status == 0);
  // The pipe's only reader is gone before vclx starts.
  for (const auto& [before, status] :
       {std::pair(R"(sh -c '"$0" "$@" >&- 2>&-')", 0),
        {R"(sh -c 'mkfifo p; exec 3<>p 4>p 3<&-; rm p; "$0" "$@" >&4 2>&4')", 0},
        {R"(sh -c '"$0" "$@" >/dev/full')", 1}}) {
    BOOST_TEST(vclx("stereo a b -o out", before).status == status, before);
    BOOST_TEST((contents("out") == contents("plain")), before);
    fs::remove_all(here / "out");
  }
}

BOOST_AUTO_TEST_CASE(a_run_that_is_stopped_or_killed_and_resumed_ends_like_any_other) {
  add_numbered(5);
  for (int n = 6; n < 300; ++n)
    for (const char* side : {"a/", "b/"})
      fs::create_symlink(vx::concat(n % 5 + 1, ".png"), here / vx::concat(side, n, ".png"));
  BOOST_TEST(vclx("stereo a b -o plain").status == 0);
  const outcome stopped = vclx("stereo a b -o out", once_there("out/2.pfm", "kill $$; kill $$"));
  BOOST_TEST((stopped.status == 1 && has(stopped.err, "of 299 frames; --resume goes on")));
  const std::string next = vx::concat("out/", files_in("out") + 5, ".pfm");
  vclx("stereo a b -o out --resume", once_there(next, "kill -KILL $$"));
  for (const char* litter : {"out/.1.pfm.123.partial", "out/.299.pfm.4.partial"})
    here.with(litter, "half");
  BOOST_TEST(vclx("stereo a b -o out --resume").status == 0);
  BOOST_TEST((contents("out") == contents("plain")));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace vclx_outputs_tests

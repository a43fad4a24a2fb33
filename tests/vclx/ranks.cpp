// Several processes, under a launcher and without.

#include <vclx/numbered_pairs.hpp>

namespace vclx_ranks_tests {

using namespace test;

BOOST_FIXTURE_TEST_SUITE(ranks, numbered_pairs)

BOOST_AUTO_TEST_CASE(a_rank_whose_fellows_never_come_does_all) {
  add_numbered(5);
  BOOST_TEST(vclx("stereo a b -o plain").status + vclx("track a -o plain.csv").status == 0);
  for (const char* launcher : {"PMI_RANK=1 PMI_SIZE=3", "SLURM_PROCID=0 SLURM_STEP_NUM_TASKS=2"}) {
    BOOST_TEST(vclx("stereo a b -o out", launcher).status +
                   vclx("track a -o t.csv", launcher).status ==
               0);
    BOOST_TEST((contents("out") == contents("plain")));
    BOOST_TEST(read_bytes(here / "t.csv") == read_bytes(here / "plain.csv"));
    fs::remove_all(here / "out");
    fs::remove(here / "t.csv");
  }
}

BOOST_AUTO_TEST_CASE(a_rank_that_comes_late_does_nothing_and_one_that_stops_mixes_nothing) {
  add_numbered(4);
  BOOST_TEST(match("a b -o out").status == 0);
  BOOST_TEST(has(match("a b -o out", "PMI_RANK=1 PMI_SIZE=2").out, "there already"));
  for (const char* name : {"a/2.png", "a/4.png"})
    here.with(name, "broken");
  BOOST_TEST(match("a b -o out --no-subpixel", "PMI_RANK=0 PMI_SIZE=2").status == 1);
  BOOST_TEST((files_in("out") == 2 && frame_in("out/3.pfm") == 3));
}

BOOST_AUTO_TEST_CASE(two_runs_cannot_write_one_output_at_once) {
  add_numbered(9);
  const std::string others = "for own in '-o t.csv' '--masks other --overlays o'; do '" VCLX
                             "' track a $own; done 2>others.txt; kill $$";
  vclx("track a -o t.csv --masks m --overlays o --real-time --fps 0.1",
       once_there("o/000000.png", others));
  BOOST_TEST(read_bytes(here / "others.txt") ==
             "vclx: t.csv: another run of vclx is writing there\n"
             "vclx: o: another run of vclx is writing there\n");
}

#ifdef MPIEXEC
const std::string two_ranks = MPIEXEC " -n 2 ";

BOOST_AUTO_TEST_CASE(ranks_share_the_frames_and_change_no_byte) {
  add_numbered(5);
  BOOST_TEST(vclx("stereo a b -o one").status == 0);
  BOOST_TEST(vclx("stereo a b -o two --devices all", two_ranks).status == 0);
  BOOST_TEST((contents("two") == contents("one")));

  here.with("a/1.png", "not an image");
  const outcome shared = vclx("stereo a b -o three", two_ranks);
  BOOST_TEST(shared.status == 1);
  BOOST_TEST((has(shared.err, "1 of 3 frames failed") && has(shared.out, "finished 2 frames")));
  BOOST_TEST(files_in("three") == 4);
}

BOOST_AUTO_TEST_CASE(a_script_may_call_twice_and_give_each_rank_its_own_recording) {
  add_numbered(3);
  for (int n = 1; n <= 3; ++n)
    for (const int rank : {0, 1})
      add(n + 4 * rank, vx::concat("own", rank, "/a/", n, ".png"),
          vx::concat("own", rank, "/b/", n, ".png"));
  here.with("job.sh", "own=own$OMPI_COMM_WORLD_RANK\n"
                      "\"$@\" a b -o shared && \"$@\" $own/a $own/b -o $own/out\n");
  const outcome run = match("", two_ranks + "sh job.sh");
  BOOST_TEST(run.status == 0, run.err);
  for (int n = 1; n <= 3; ++n) {
    const std::string name = vx::concat('/', n, ".pfm");
    BOOST_TEST((frame_in("shared" + name) == n && frame_in("own0/out" + name) == n &&
                frame_in("own1/out" + name) == n + 4));
  }
}
#endif

BOOST_AUTO_TEST_SUITE_END()

} // namespace vclx_ranks_tests

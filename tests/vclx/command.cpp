// The vclx program, run as people and scripts run it.

#include <vclx/workplace.hpp>

#include <viennacl_ext/flow/score.hpp>

namespace vclx_command_tests {

using namespace test;

BOOST_FIXTURE_TEST_SUITE(command, workplace)

BOOST_AUTO_TEST_CASE(stereo_writes_what_the_library_finds) {
  vx::host_image<std::uint8_t> mask(frame.left.size(), 255);
  mask(100, 40) = 0;
  vx::io::write_png(here / "mask.png", mask);
  const outcome result =
      vclx("stereo l.png r.png -o d.pfm --disparities 040 --min-disparity -2 --preset fast --fill "
           "--p2 90 --no-ground-prior --refine --left-mask mask.png --right-view r.tif "
           "--confidence c.png --filled f.png --picture p.png");
  BOOST_TEST(result.status == 0);
  BOOST_TEST(result.out + result.err == "");

  vx::stereo::sgm::params prm(vx::stereo::preset::fast);
  prm.disparities = 40;
  prm.min_disparity = -2;
  prm.p2 = 90;
  prm.fill = prm.refine = true;
  prm.ground_prior = false;
  vx::stereo::host_result expected;
  vx::stereo::sgm(test::device(), prm)({frame.left, mask}, frame.right, expected);
  BOOST_TEST(test::same_pixels(vx::io::read_disparity(here / "d.pfm"), expected.disparity));
  BOOST_TEST(test::same_pixels(vx::io::read_disparity(here / "r.tif"), expected.right_disparity));
  BOOST_TEST(test::same_pixels(png("c.png"), expected.confidence));
  BOOST_TEST(test::same_pixels(png("f.png"), expected.filled));
  BOOST_TEST(png("p.png")(100, 40) == 0);
}

BOOST_AUTO_TEST_CASE(the_range_is_estimated_and_bad_pairs_are_warned_of) {
  const outcome estimated = vclx("stereo l.png r.png -o d.png --method bm");
  BOOST_TEST(has(estimated.out, "estimated range: --min-disparity 0 --disparities "));
  BOOST_TEST(vx::stereo::score(vx::io::read_disparity(here / "d.png"), frame.truth).d1 < 10);
  fails("stereo r.png l.png -o d.pfm --disparities 32", 1, "negative; --insist matches it");
  BOOST_TEST(vclx("stereo r.png l.png -o d.pfm --disparities 32 --min-disparity -31").err == "");
  const outcome swapped = vclx("stereo r.png l.png -o d.pfm --disparities 32 --insist");
  BOOST_TEST(swapped.status == 0);
  BOOST_TEST(has(swapped.err, "warning: the images look swapped"));
}

BOOST_AUTO_TEST_CASE(any_one_output_will_do) {
  BOOST_TEST(vclx("stereo l.png r.png --disparities 32 --confidence c.png").status == 0);
  BOOST_TEST(vclx("flow l.png r.png --occlusion o.png").status == 0);
  BOOST_TEST(
      (png("c.png").size() == frame.left.size() && png("o.png").size() == frame.left.size()));
}

BOOST_AUTO_TEST_CASE(smoothing_fills_and_lowers_the_error) {
  const auto scores_with = [&](const std::string& flag) {
    BOOST_TEST(vclx("stereo l.png r.png -o d.png --disparities 32 --preset fast " + flag).status ==
               0);
    return vx::stereo::score(vx::io::read_disparity(here / "d.png"), frame.truth);
  };
  const vx::stereo::scores smoothed = scores_with("--smooth");
  BOOST_TEST(smoothed.density > 99.999);
  BOOST_TEST(smoothed.mean_error < scores_with("--fill").mean_error);
}

/// A sanitizer needs terabytes of address space, and so do GPUs' drivers.
bool needs_little_address_space() {
  return std::getenv("ASAN_OPTIONS") == nullptr && std::getenv("TSAN_OPTIONS") == nullptr &&
         device().device().platform == "Portable Computing Language";
}

BOOST_AUTO_TEST_CASE(a_limit_on_memory_is_heeded_or_named, *only_if(needs_little_address_space)) {
  const std::string few_threads = "POCL_DEVICES=pthread POCL_MAX_PTHREAD_COUNT=2 ";
  const std::string limited = few_threads + "prlimit --as=1600000000";
  // So that no kernel is compiled under the limit.
  BOOST_TEST(vclx("flow l.png r.png -o f.flo", few_threads).status == 0);
  const std::string stereo = " -o d.pfm --preset fast --disparities 256";
  BOOST_TEST(vclx("stereo l.png r.png" + stereo, few_threads).status == 0);
  vx::io::write_png(here / "tall.png", noise<std::uint8_t>({1000, 3000}, 1));
  BOOST_TEST(vclx("stereo tall.png tall.png" + stereo, limited).status == 0);
  vx::io::write_png(here / "large.png", vx::host_image<std::uint8_t>({8000, 6000}));
  const outcome refused = vclx("flow large.png large.png -o f.flo", limited);
  BOOST_TEST(refused.status == 1);
  BOOST_TEST(has(refused.err, "memory"));
}

BOOST_AUTO_TEST_CASE(devices_and_budgets_change_no_byte) {
  const auto written_with = [&](const std::string& options) {
    BOOST_TEST(vclx("stereo l.png r.png -o d.pfm --fill " + options).status == 0, options);
    return read_bytes(here / "d.pfm");
  };
  const std::string expected = written_with("");
  for (const char* options : {"--devices 0,0", "--devices all", "--memory-budget 0.01GiB"})
    BOOST_TEST((written_with(options) == expected), options);

  const std::string refusal =
      vclx("stereo l.png r.png -o d.pfm --disparities 32 --memory-budget 1k").err;
  BOOST_TEST(has(refusal, "the memory budget is 1024"));
  const std::string named =
      std::to_string(std::stol(refusal.substr(refusal.find("at least ") + 9)));
  BOOST_TEST((written_with("--disparities 32 --memory-budget " + named) ==
              written_with("--disparities 32")));
  fails("stereo l.png r.png -o old.pfm --memory-budget 1k", 1, "estimating the range needs");
}

BOOST_AUTO_TEST_CASE(smoothing_in_strips_leaves_no_seam) {
  const auto tall = vx::synthetic::street_pair({160, 400}, 32);
  vx::io::write_png(here / "l.png", tall.left);
  vx::io::write_png(here / "r.png", tall.right);
  const std::string smooth =
      "stereo l.png r.png --disparities 32 --preset fast --speckle-size 0 --smooth -o ";
  BOOST_TEST(vclx(smooth + "whole.pfm").status +
                 vclx(smooth + "cut.pfm --memory-budget 1.5M").status ==
             0);
  const auto whole = vx::io::read_disparity(here / "whole.pfm");
  const auto cut = vx::io::read_disparity(here / "cut.pfm");
  BOOST_TEST(std::equal(whole.begin(), whole.end(), cut.begin(),
                        [](float a, float b) { return std::abs(a - b) < 0.1F; }));
  fails(smooth + "old.pfm --memory-budget 1M", 1, "smoothing 160x400 pixels needs at least");
  for (const char* size : {"1M", "1048576B", "'1024 KiB'", "1.048576e6"})
    fails(smooth + "old.pfm --memory-budget " + size, 1, "budget is 1048576");
}

BOOST_AUTO_TEST_CASE(eval_prints_the_scores) {
  for (float& value : frame.truth)
    value += 2.5;
  vx::io::write_disparity(here / "d.tif", frame.truth);
  BOOST_TEST(vclx("eval d.tif truth.pfm --json").out ==
             R"({"pixels":21600,"density":100.0,"bad2":100.0,"d1":0.0,"mean_error":2.5})"
             "\n");
  fails("eval l.png truth.pfm", 1, "l.png: a PNG of disparities");
}

BOOST_AUTO_TEST_CASE(devices_and_the_demo) {
  const char* name = test::device().device().name.c_str();
  BOOST_TEST(has(vclx("devices").out, name));
  const outcome demo = vclx("demo -o 'new/demo folder'");
  BOOST_TEST(demo.status == 0);
  BOOST_TEST(has(demo.out, name));
  BOOST_TEST(has(demo.out, " 5 given to 5 fingers"));
  BOOST_TEST(vx::stereo::score(vx::io::read_disparity(here / "new/demo folder/disparity.pfm"),
                               vx::io::read_disparity(here / "new/demo folder/truth.pfm"))
                 .d1 < 2);
  BOOST_TEST(vx::flow::score(vx::io::read_flow(here / "new/demo folder/flow.flo"),
                             vx::io::read_flow(here / "new/demo folder/true-flow.flo"))
                 .epe < 1);
  BOOST_TEST(has(demo.out, "iterations with multigrid"));
  // Eight panels of 960x400 in two columns.
  const vx::extent sheet = size_of(vx::io::read_image(here / "new/demo folder/sheet.png"));
  BOOST_TEST((sheet.width > 2 * 960 && sheet.height > 4 * 400));
}

BOOST_AUTO_TEST_CASE(bad_usage) {
  const std::string stereo = "stereo l.png r.png -o old.pfm ";
  fails("", 2, "subcommand");
  fails("sterio a", 2, "sterio");
  fails(stereo + "--speckle-size 0 --speckle-tolerance 5", 2, "the filter is off");
  fails("stereo l.png r.png", 2, "--output or another output is required");
  fails("stereo l.png r.png -o d.jpg", 2, ".pfm, .png, .tif or .tiff");
  fails("stereo l.png r.png -o ./l.png", 2, "also an input");
  fails(stereo + "--picture p.bmp", 2, "must end in .png");
  fails(stereo + "--disparities 0", 2, "from 1 to 2048");
  fails(stereo + "--disparities 1e2", 2, "whole number");
  fails(stereo + "--p2 300", 2, "from 0 to 240");
  fails(stereo + "--method bm --p1 5", 2, "--p1: not an option of --method bm");
  fails(stereo + "--block-size 5", 2, "not an option of --method sgm");
  fails(stereo + "--no-subpixel --refine", 2, "--refine");
  for (const char* devices : {"gpu", "0,", "0,,0", "-1"})
    fails(stereo + "--devices=" + devices, 2, "--devices");
  for (const char* size : {"0", "-2G", "2X", "G", "nan", "1e30", "2,5G"})
    fails(stereo + "--memory-budget=" + size, 2, "a size such as 2G");
  fails(stereo + "--format png", 2, "disagrees with --format");
}

BOOST_AUTO_TEST_CASE(failed_runs) {
  here.with("cut.png", read_bytes(here / "l.png").substr(0, 5000));
  vx::io::write_png(here / "small.png", frame.left.view().region(0, 0, {20, 10}));
  fails("stereo 'no\nsuch.png' r.png -o old.pfm", 1, "such.png: cannot be read");
  fails("stereo l.png cut.png -o old.pfm", 1, "cut.png: the file is cut off");
  fails("stereo l.png small.png -o old.pfm", 1, "is 240x90 but the right image is 20x10");
  fails("stereo l.png r.png -o old.pfm --picture absent/p.png", 1, "cannot be written");
  fails("stereo r.png l.png -o old.pfm --right-view r2.png", 1, "KITTI's PNG holds");
  fails("stereo r.png l.png -o d.png", 1, "swapped");
  fails("eval truth.pfm truth.pfm", 1, "standard output", R"(sh -c '"$0" "$@" >/dev/full')");
  fails("stereo l.png r.png -o old.pfm --devices 99", 1, "there is no device 99");

  const std::string no_platform = "env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS=\"$PWD\"";
  fails("stereo l.png r.png -o old.pfm", 1, "no OpenCL device found", no_platform);
  fails("devices", 1, "no OpenCL device found", no_platform);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace vclx_command_tests

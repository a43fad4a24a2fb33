// The vclx program, run as people and scripts run it.

#include <support/device.hpp>
#include <support/folder.hpp>
#include <support/images.hpp>

#include <viennacl_ext/io.hpp>
#include <viennacl_ext/stereo.hpp>
#include <viennacl_ext/synthetic.hpp>

#include <sys/wait.h>

namespace {

namespace vx = viennacl_ext;
using vx::io::detail::read_bytes;

struct outcome {
  int status;
  std::string out, err;
};

bool has(const std::string& text, const char* part) {
  BOOST_TEST_INFO("expected \"" << part << "\" in: " << text);
  return text.find(part) != std::string::npos;
}

/// A folder with l.png, r.png and truth.pfm.
struct workplace {
  workplace() {
    vx::io::write_png(here / "l.png", frame.left);
    vx::io::write_png(here / "r.png", frame.right);
    vx::io::write_disparity(here / "truth.pfm", frame.truth);
  }

  outcome vclx(const std::string& arguments, const std::string& before = "") const {
    const test::folder logs;
    const int status =
        std::system(("cd '" + (here / "").string() + "' && " + before + " '" VCLX "' " + arguments +
                     " >'" + (logs / "out").string() + "' 2>'" + (logs / "err").string() + "'")
                        .c_str());
    return {WEXITSTATUS(status), read_bytes(logs / "out"), read_bytes(logs / "err")};
  }

  /// With one line that names the cause, and no file made or changed.
  void fails(const std::string& arguments, int status, const char* cause,
             const std::string& before = "") const {
    here.with("old.pfm", "older");
    const long files = here.files();
    const outcome result = vclx(arguments, before);
    BOOST_TEST_CONTEXT(arguments) {
      BOOST_TEST(result.status == status);
      BOOST_TEST(has(result.err, cause));
      BOOST_TEST(std::count(result.err.begin(), result.err.end(), '\n') == 1);
      BOOST_TEST(here.files() == files);
      BOOST_TEST(read_bytes(here / "old.pfm") == "older");
    }
  }

  vx::host_image<std::uint8_t> png(const char* name) const {
    return std::get<vx::host_image<std::uint8_t>>(vx::io::read_grey(here / name));
  }

  test::folder here;
  vx::synthetic::stereo_frame frame = vx::synthetic::street_pair({240, 90}, 32);
};

} // namespace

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
  const outcome swapped = vclx("stereo r.png l.png -o d.pfm --disparities 32");
  BOOST_TEST(swapped.status == 0);
  BOOST_TEST(has(swapped.err, "warning: the images look swapped"));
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

BOOST_AUTO_TEST_CASE(eval_prints_the_scores) {
  for (float& value : frame.truth)
    value += 2.5;
  vx::io::write_disparity(here / "d.tif", frame.truth);
  BOOST_TEST(
      vclx("eval d.tif truth.pfm --json").out ==
      R"({"pixels": 21600, "density": 100.000, "bad2": 100.000, "d1": 0.000, "mean_error": 2.500})"
      "\n");
  fails("eval l.png truth.pfm", 1, "l.png: a PNG of disparities");
}

BOOST_AUTO_TEST_CASE(devices_and_the_demo) {
  const char* name = test::device().device().name.c_str();
  BOOST_TEST(has(vclx("devices").out, name));
  const outcome demo = vclx("demo -o 'new/demo folder'");
  BOOST_TEST(demo.status == 0);
  BOOST_TEST(has(demo.out, name));
  BOOST_TEST(vx::stereo::score(vx::io::read_disparity(here / "new/demo folder/disparity.pfm"),
                               vx::io::read_disparity(here / "new/demo folder/truth.pfm"))
                 .d1 < 2);
}

BOOST_AUTO_TEST_CASE(bad_usage) {
  const std::string stereo = "stereo l.png r.png -o old.pfm ";
  fails("", 2, "subcommand");
  fails("sterio a", 2, "sterio");
  fails(stereo + "--speckle-size 0 --speckle-tolerance 5", 2, "the filter is off");
  fails("stereo l.png r.png", 2, "--output is required");
  fails("stereo l.png r.png -o d.jpg", 2, ".pfm, .png or .tif");
  fails("stereo l.png r.png -o ./l.png", 2, "also an input");
  fails(stereo + "--picture p.bmp", 2, "must end in .png");
  fails(stereo + "--disparities 0", 2, "from 1 to 2048");
  fails(stereo + "--disparities 1e2", 2, "whole number");
  fails(stereo + "--p2 300", 2, "from 0 to 240");
  fails(stereo + "--method bm --p1 5", 2, "--p1: not an option of --method bm");
  fails(stereo + "--block-size 5", 2, "not an option of --method sgm");
  fails(stereo + "--no-subpixel --refine", 2, "--refine");
  fails(stereo + "--devices gpu", 2, "--devices");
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
  fails("stereo l.png r.png -o old.pfm", 1, "standard output", R"(sh -c '"$0" "$@" >/dev/full')");
  fails("stereo l.png r.png -o old.pfm --devices 99", 1, "there is no device 99");

  const std::string no_platform = "env -u OCL_ICD_FILENAMES OCL_ICD_VENDORS=\"$PWD\"";
  fails("stereo l.png r.png -o old.pfm", 1, "no OpenCL device found", no_platform);
  fails("devices", 1, "no OpenCL device found", no_platform);
}

BOOST_AUTO_TEST_SUITE_END()

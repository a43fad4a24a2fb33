#include <vclx/workplace.hpp>

#include <regex>
#include <yaml-cpp/yaml.h>

namespace vclx_geometry_tests {

namespace {

using namespace test;
using vx::concat;
using vx::synthetic::camera;

/// Raw views of the street in L/ and R/, from a rig that drives 0.4 m a frame, and its rig.yml.
/// swapped.yml has the right camera first.
struct raw_drive : workplace {
  raw_drive() {
    camera left{{320, 140}, 240};
    left.k1 = -0.1;
    for (const char* side : {"L", "R"})
      std::filesystem::create_directory(here / side);
    for (int time = 0; time < 4; ++time, left = left.moved({0, 0, 0.4})) {
      vx::io::write_png(here / concat("L/", time, ".png"), render(street, left));
      vx::io::write_png(here / concat("R/", time, ".png"), render(street, left.moved({0.5, 0, 0})));
    }
    const std::string eye = "[240, 0, 159.5, 0, 240, 69.5, 0, 0, 1]\n",
                      lens = "[-0.1, 0, 0, 0, 0]\n";
    const std::string cameras =
        concat("image_size: [320, 140]\nM1: ", eye, "M2: ", eye, "D1: ", lens, "D2: ", lens,
               "R: [1, 0, 0, 0, 1, 0, 0, 0, 1]\n");
    here.with("rig.yml", cameras + "T: [-0.5, 0, 0]\n");
    here.with("swapped.yml", cameras + "T: [500, 0, 0]\n");
  }

  std::vector<double> numbers_in(const char* name) const {
    std::ifstream file(here / name);
    std::vector<double> numbers;
    for (std::string word; file >> word;)
      numbers.push_back(std::stod(word));
    return numbers;
  }

  vx::synthetic::scene street = vx::synthetic::street();
};

} // namespace

BOOST_FIXTURE_TEST_SUITE(geometry, raw_drive)

BOOST_AUTO_TEST_CASE(a_raw_pair_gives_depth_and_a_cloud_in_metres) {
  const std::string outputs =
      " --disparities 48 -o d.pfm --depth z.pfm --cloud c.ply --max-depth 30";
  BOOST_TEST_REQUIRE(vclx("stereo L/0.png R/0.png --calib rig.yml" + outputs).status == 0);
  const auto depth = vx::io::read_disparity(here / "z.pfm");
  const auto truth = true_disparity(street, {{320, 140}, 240}, 0.5);
  std::size_t known = 0, right = 0;
  for (std::size_t i = 0; i < truth.size().pixels(); ++i) {
    known += depth.data()[i] > 0;
    right += std::abs(120 / depth.data()[i] - truth.data()[i]) < 1;
    BOOST_TEST_REQUIRE(!(depth.data()[i] > 30));
  }
  BOOST_TEST(known > 20'000U);
  BOOST_TEST(right > known * 95 / 100);
  const std::string cloud = read_bytes(here / "c.ply");
  BOOST_TEST(has(cloud.substr(0, 200), concat("element vertex ", known, '\n')));
  BOOST_TEST(cloud.size() - cloud.find("end_header\n") - 11 == 15 * known);

  const outcome swapped =
      vclx("stereo R/0.png L/0.png --calib swapped.yml --calib-unit mm" + outputs);
  BOOST_TEST(has(swapped.err, "the cameras are swapped"));
  BOOST_TEST((read_bytes(here / "c.ply") == cloud));

  // In two steps, and as a sequence.
  BOOST_TEST(vclx("rectify L/0.png R/0.png --calib rig.yml -o out").status == 0);
  BOOST_TEST(
      vclx("stereo out/left.png out/right.png --calib out/rectified-calib.txt" + outputs).status ==
      0);
  BOOST_TEST((read_bytes(here / "c.ply") == cloud));
  BOOST_TEST(
      vclx("stereo L R --calib rig.yml --disparities 48 -o ds --cloud cs --max-depth 30").status ==
      0);
  BOOST_TEST((read_bytes(here / "cs/0.ply") == cloud));
}

BOOST_AUTO_TEST_CASE(rectify_keeps_colour_and_takes_sequences) {
  vx::io::write_png(here / "red.png", vx::host_image<vx::rgb16>({320, 140}, {40000, 2, 3}));
  BOOST_TEST(vclx("rectify red.png red.png --calib rig.yml --zoom 0.5 -o out").status == 0);
  const auto colours =
      std::get<vx::host_image<vx::rgb16>>(vx::io::read_image(here / "out/right.png"));
  BOOST_TEST(
      (colours(160, 70).red == 40000 && colours(160, 70).blue == 3 && colours(0, 0).red == 0));
  BOOST_TEST((png("out/left-mask.png")(160, 70) == 255 && png("out/left-mask.png")(0, 0) == 0));

  here.with("L/0.png", "broken");
  BOOST_TEST(vclx("rectify L R --calib rig.yml -o all").status == 1);
  BOOST_TEST(vclx("rectify L/3.png R/3.png --calib rig.yml -o out").status == 0);
  BOOST_TEST(same_pixels(png("all/right/3.png"), png("out/right.png")));
  BOOST_TEST(read_bytes(here / "all/rectified-calib.txt") ==
             read_bytes(here / "out/rectified-calib.txt"));
}

BOOST_AUTO_TEST_CASE(odometry_writes_a_line_for_each_frame_and_none_is_made_up) {
  const std::string run = "odometry L R --calib rig.yml -o poses.txt --covariance c.txt --moving m";
  const outcome whole = vclx(run);
  BOOST_TEST((whole.status == 0 && whole.err.empty()), whole.err);
  BOOST_TEST_REQUIRE(numbers_in("poses.txt").size() == 4U * 12);
  BOOST_TEST(std::abs(numbers_in("poses.txt").back() - 1.2) < 0.012);
  BOOST_TEST((numbers_in("c.txt").size() == 4 * 36 && numbers_in("c.txt").back() > 0));
  BOOST_TEST(png("m/3.png").size() == vx::extent({320, 140}));

  const vx::host_image<std::uint8_t> blank({320, 140}, 90);
  vx::io::write_png(here / "L/1.png", blank);
  std::filesystem::remove(here / "L/2.png");
  const outcome gaps = vclx(run + " --preset fast");
  BOOST_TEST(gaps.status == 1);
  BOOST_TEST((has(gaps.err, "1.png: lost") && has(gaps.err, "2 of 4 frames failed")));
  const std::vector<double> poses = numbers_in("poses.txt");
  BOOST_TEST(std::count_if(poses.begin() + 12, poses.end() - 12,
                           [](double v) { return std::isnan(v); }) == 24);
  BOOST_TEST(std::abs(poses.back() - 1.2) < 0.024);

  for (const char* name : {"L/3.png", "R/3.png"})
    vx::io::write_png(here / name, vx::host_image<std::uint16_t>(blank.size()));
  BOOST_TEST(has(vclx("odometry L R --calib rig.yml -o new/p.txt --moving new/m").err,
                 "L/3.png: the images have 16 bits, unlike those before"));
  vx::io::write_png(here / "R/3.png", blank);
  vx::io::write_png(here / "L/3.png", blank);
  BOOST_TEST(has(vclx("odometry L R --calib rig.yml -o none.txt").err, "no poses were written"));
  BOOST_TEST(!exists(here / "none.txt"));
}

BOOST_AUTO_TEST_CASE(what_is_too_far_for_a_png_or_a_cloud_is_left_out) {
  BOOST_TEST_REQUIRE(vclx("stereo l.png r.png --focal 200 --baseline 10 --calib-unit m -o d.pfm "
                          "--depth z.png --cloud c.ply")
                         .status == 0);
  const auto disparity = vx::io::read_disparity(here / "d.pfm"),
             depth = vx::io::read_disparity(here / "z.png");
  std::size_t far = 0, points = 0;
  for (std::size_t i = 0; i < depth.size().pixels(); ++i) {
    const float metres = 2000 / disparity.data()[i];
    far += metres > 256;
    points += disparity.data()[i] >= 2;
    BOOST_TEST_REQUIRE(
        (metres < 256 ? std::abs(depth.data()[i] - metres) < 0.01 : std::isnan(depth.data()[i])));
  }
  BOOST_TEST(far > 100U);
  BOOST_TEST(has(read_bytes(here / "c.ply").substr(0, 200), concat("vertex ", points, '\n')));
}

BOOST_AUTO_TEST_CASE(timed_poses_of_the_body_from_exchanged_folders_and_their_score) {
  std::string chain;
  for (const int n : {0, 1}) // the body's x is ahead, and its y to the left
    chain +=
        concat("cam", n, ":\n  T_imu_cam: [0,0,1,0, -1,0,0,", -0.5 * n, ", 0,-1,0,0, 0,0,0,1]\n",
               "  camera_model: pinhole\n  intrinsics: [240, 240, 159.5, 69.5]\n"
               "  distortion_model: radtan\n  distortion_coeffs: [-0.1, 0, 0, 0]\n"
               "  resolution: [320, 140]\n");
  here.with("chain.yaml", chain);
  here.with("clock.txt", "7.0\n7.1\n7.2\n7.3\n");
  const outcome done = vclx("odometry R L --calib chain.yaml --times clock.txt -o poses.txt "
                            "--pose-format tum --pose-frame body");
  BOOST_TEST((done.status == 0 && has(done.err, "in the other order")));
  const std::vector<double> poses = numbers_in("poses.txt");
  BOOST_TEST_REQUIRE(poses.size() == 4U * 8);
  BOOST_TEST((poses[24] == 7.3 && std::abs(poses[25] - 1.2) < 0.012 && poses[31] > 0.9999));

  here.with("truth.txt", "6.9 0 0 0 0 0 0 1\n7.1 0.8 0 0 0 0 0 1\n7.3 1.6 0 0 0 0 0 1\n");
  const std::string scores = vclx("eval poses.txt truth.txt --json").out;
  BOOST_TEST(has(scores, R"("frames":4,"density":100.0,"length":1.2,"ate":0.00)"));
}

BOOST_AUTO_TEST_CASE(a_frame_that_both_cameras_lack_keeps_its_line) {
  for (const char* name : {"L/2.png", "R/2.png"})
    std::filesystem::remove(here / name);
  const outcome run = vclx("odometry L R --calib rig.yml -o poses.txt");
  BOOST_TEST((run.status == 0 && has(run.err, "the recording skips 1 frame")), run.err);
  const std::vector<double> poses = numbers_in("poses.txt");
  BOOST_TEST_REQUIRE(poses.size() == 4U * 12);
  BOOST_TEST((std::isnan(poses[24]) && std::abs(poses.back() - 1.2) < 0.024));
}

BOOST_AUTO_TEST_CASE(odometry_ignores_what_a_mask_over_the_raw_left_images_hides) {
  // The lower rows of the first pair stay, as a bonnet would.
  constexpr int edge = 70;
  for (const char* side : {"L/", "R/"})
    for (int time = 1; time < 4; ++time) {
      const auto first = png(concat(side, "0.png"));
      auto pixels = png(concat(side, time, ".png"));
      std::copy(first.row(edge), first.end(), pixels.row(edge));
      vx::io::write_png(here / concat(side, time, ".png"), pixels);
    }
  vx::host_image<std::uint8_t> mask({320, 140});
  vx::io::write_png(here / "black.png", mask);
  std::fill(mask.begin(), mask.row(edge), 255);
  vx::io::write_png(here / "mask.png", mask);
  for (const std::string rig : {"L R --calib rig.yml", "R L --calib swapped.yml --calib-unit mm"}) {
    const outcome masked = vclx("odometry " + rig + " -o poses.txt --mask mask.png");
    BOOST_TEST_REQUIRE(masked.status == 0, masked.err);
    BOOST_TEST(std::abs(numbers_in("poses.txt").back() - 1.2) < 0.03);
  }

  const std::string run = "odometry L R --calib rig.yml -o old.pfm --mask ";
  fails(run + "black.png", 1, "black.png: the mask is black all over");
  fails(run + "l.png", 1, "l.png: the mask is 240x90 but the left image, as recorded, is 320x140");
  fails(run + "absent.png", 1, "absent.png: cannot be read");
  fails("odometry L R --calib rig.yml -o mask.png --mask mask.png", 2, "mask.png");
}

BOOST_AUTO_TEST_CASE(a_signal_keeps_the_poses_so_far) {
  for (int time = 4; time < 500; ++time)
    for (const char* side : {"L/", "R/"})
      std::filesystem::create_symlink(time % 2 == 0 ? "2.png" : "3.png",
                                      here / concat(side, time, ".png"));
  const outcome cut = vclx("odometry L R --calib rig.yml -o poses.txt --moving m",
                           once_there("m/3.png", "kill -INT $$"));
  BOOST_TEST((cut.status == 1 && has(cut.err, "of 500 frames; their results are kept")));
  const std::vector<double> poses = numbers_in("poses.txt");
  BOOST_TEST_REQUIRE(
      (poses.size() >= 4U * 12 && poses.size() < 500U * 12 && poses.size() % 12 == 0));
  BOOST_TEST(std::abs(poses[4 * 12 - 1] - 1.2) < 0.012);
}

BOOST_AUTO_TEST_CASE(rectified_images_and_their_calibration_are_of_one_run) {
  const std::string run = "rectify L R --calib rig.yml -o out";
  BOOST_TEST(vclx(run).status == 0);
  const auto whole = contents("out");
  std::filesystem::remove(here / "out/rectified-calib.txt");
  fails(run + " --resume --zoom 0.7", 1, "made with other settings");
  fails("rectify L R --calib swapped.yml --calib-unit mm -o out --resume", 1,
        "made with other settings");
  BOOST_TEST(vclx(run + " --resume").status == 0);
  BOOST_TEST((contents("out") == whole));
  fails("rectify L/0.png R/0.png --calib rig.yml --zoom 0.7 -o out", 1, "a result of another run");

  fails("rectify out/left/0.png out/right/0.png --calib rig.yml -o out --overwrite", 1,
        "another run");
  for (const std::string side : {"L", "R"}) {
    std::filesystem::create_directory(here / ("next" + side));
    std::filesystem::copy_file(here / (side + "/1.png"), here / ("next" + side + "/7.png"));
  }
  fails("rectify nextL nextR --calib rig.yml -o out --resume", 1, "a result of another run");

  std::filesystem::copy_file(here / "l.png", here / "left.png");
  fails("rectify L/0.png R/0.png --calib rig.yml -o .", 1, "left.png: vclx has no record");
}

BOOST_AUTO_TEST_CASE(a_recording_gives_grids_and_a_map) {
  const std::string run =
      "map L R --calib rig.yml -o out --max-voxels 200000 --range 10 --cell-size 0.2 --heights";
  BOOST_TEST_REQUIRE(vclx(run).status == 0);
  BOOST_TEST(std::abs(numbers_in("out/poses.txt").back() - 1.2) < 0.012);
  BOOST_TEST(vx::io::read_disparity(here / "out/depth/3.pfm").width() == 320);
  BOOST_TEST(vx::io::read_disparity(here / "out/heights/3.pfm").width() == 100);
  BOOST_TEST(has(read_bytes(here / "out/map.ply"), "property uchar red"));
  BOOST_TEST(has(read_bytes(here / "out/obstacles.csv"), "height,cells\n0,"));
  BOOST_TEST(has(read_bytes(here / "out/ranges.csv"), "\n3,nan,"));
  BOOST_TEST(size_of(vx::io::read_image(here / "out/path.png")).height > 600);

  // As map_server does: the origin is the lower left corner, and the shades are thresholded.
  const auto occupancy_at = [&](const std::string& name, double x, double y) {
    const YAML::Node map = YAML::LoadFile(here / name);
    const auto image =
        png(std::filesystem::path(name).parent_path() / map["image"].as<std::string>());
    const auto index = [&](double place, int axis) {
      return static_cast<int>((place - map["origin"][axis].as<double>()) /
                              map["resolution"].as<double>());
    };
    const double shade = (255 - image(index(x, 0), image.height() - 1 - index(y, 1))) / 255.0;
    return shade > map["occupied_thresh"].as<double>() ? 100
           : shade < map["free_thresh"].as<double>()   ? 0
                                                       : -1;
  };
  for (const auto& [name, driven] : {std::pair("out/grids/3.yaml", 1.2), {"out/map.yaml", 0}}) {
    BOOST_TEST_INFO_SCOPE(name);
    // The street's box on the left begins 7 m ahead of the start.
    BOOST_TEST(std::max(occupancy_at(name, 6.9 - driven, 3), occupancy_at(name, 7.1 - driven, 3)) ==
               100);
    BOOST_TEST(occupancy_at(name, 9 - driven, 0.3) == 0);
    BOOST_TEST(occupancy_at(name, 9 - driven, 3.3) == -1);
  }

  // A lost frame has its grid, and its own earlier results do not stop a run.
  for (const char* name : {"L/1.png", "R/1.png"})
    vx::io::write_png(here / name, vx::host_image<std::uint8_t>({320, 140}, 90));
  const outcome gap = vclx(run);
  BOOST_TEST(gap.status == 1);
  BOOST_TEST((has(gap.err, "1.png: lost") && has(gap.err, "1 of the frames had no pose")));
  BOOST_TEST(occupancy_at("out/grids/1.yaml", 8, 0.3) == -1);
  BOOST_TEST(occupancy_at("out/map.yaml", 9, 0.3) == 0);

  // Nothing links the first frame to the others, so they cannot share a map.
  const camera elsewhere = camera{{320, 140}, 240, {0, 0, 30}}.turned(3);
  vx::io::write_png(here / "L/1.png", render(street, elsewhere));
  vx::io::write_png(here / "R/1.png", render(street, elsewhere.moved({0.5, 0, 0})));
  for (const std::string side : {"L/", "R/"}) {
    std::filesystem::remove(here / (side + "0.png"));
    std::filesystem::copy(here / (side + "3.png"), here / (side + "4.png"));
  }
  BOOST_TEST(
      has(vclx(run + " --overwrite --no-depth").err, "longest stretch, from L/3.png to L/4.png"));
  BOOST_TEST(!exists(here / "out/depth/4.pfm"));

  here.with("out/poses.txt", "someone's own");
  fails(run, 1, "poses.txt: vclx has no record");
  fails(run + " --max-slope 80", 2, "max_slope");
  fails(run + " --ground-up 0,1", 2, "three numbers");
}

BOOST_AUTO_TEST_CASE(the_robots_loop_of_the_tutorial) {
  BOOST_TEST(
      std::system(concat("cd '", (here / "").string(), "' && '" ROBOT_LOOP "' rig.yml L R >out.txt")
                      .c_str()) == 0);
  std::smatch last;
  const std::string printed = read_bytes(here / "out.txt");
  BOOST_TEST_REQUIRE(
      std::regex_search(
          printed, last,
          std::regex(
              "(\\S+) m up; (\\S+) m from the start\n(in the way: .*\n)+[1-9]\\d{3,} voxels\n$")),
      printed);
  BOOST_TEST(
      (std::abs(std::stod(last[1]) - 1.5) < 0.1 && std::abs(std::stod(last[2]) - 1.2) < 0.012),
      printed);
}

BOOST_AUTO_TEST_CASE(refusals) {
  const char* sizes = "rig.yml: the calibration is for images of 320x140, but these are 240x90";
  fails("stereo l.png r.png -o old.pfm --calib rig.yml", 1, sizes);
  fails("rectify l.png r.png -o out --calib rig.yml", 1, sizes);
  fails("rectify l.png r.png -o out --calib truth.pfm", 1, "truth.pfm: it is not text");
  fails("rectify --calib rig.yml l.png r.png -o out", 2, "l.png is no calibration file");
  fails("odometry --calib rig.yml L R -o old.pfm", 2, "after the images");
  fails("rectify l.png r.png -o out", 2, "--calib");
  fails("stereo l.png r.png -o old.pfm --cloud c.ply", 2, "--calib");
  fails("stereo l.png r.png -o old.pfm --calib rig.yml --max-depth 3", 2, "--depth or --cloud");
  fails("stereo l.png r.png -o old.pfm --calib rig.yml --calib-unit feet", 2, "--calib-unit");
  fails("stereo l.png r.png -o old.pfm --calib rig.yml --cameras 2,3", 1, "only KITTI's");
  fails("stereo L/0.png R/0.png -o old.pfm --calib rig.yml --memory-budget 1M", 1,
        "a calibration needs a memory budget");
  fails("stereo R/0.png L/0.png --calib swapped.yml --depth old.pfm", 1, "with --calib-unit");
  fails("stereo l.png r.png --focal 200 --baseline 120 --depth old.pfm", 2, "--calib-unit");
  here.with("tilted.yml",
            std::regex_replace(read_bytes(here / "rig.yml"), std::regex("69.5(.*\nD1)"), "75.5$1"));
  fails("odometry L R --calib tilted.yml -o old.pfm", 1, "does not suit these images");
  here.with("small.txt", "P0: 9 0 8 0 0 9 8 0 0 0 1 0\nP1: 9 0 8 -1 0 9 8 0 0 0 1 0\n");
  fails("stereo L R --calib small.txt -o out", 1, "about 16x16, but these are 320x140");
  fails("rectify L R --calib tilted.yml -o out", 1, "does not suit these images");
  fails("odometry L R --calib rig.yml -o old.pfm --pose-frame body", 2, "no body or IMU");
  fails("odometry l r --calib rig.yml -o old.pfm", 1, "l: cannot be read: No such file");
  fails("odometry L R --calib small.txt -o old.pfm", 1, "L/0.png: ");
  fails("odometry L R --calib rig.yml -o rig.yml", 2, "also an input");
  fails("odometry l.png r.png --calib rig.yml -o old.pfm", 1, "folder or a pattern");
  fails("odometry L R --calib rig.yml -o old.pfm --disparities 0", 2, "disparities");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace vclx_geometry_tests

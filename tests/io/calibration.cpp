#include <support/errors.hpp>
#include <support/folder.hpp>

#include <viennacl_ext/io/calibration.hpp>

namespace io_calibration_tests {
namespace {

namespace vx = viennacl_ext;
namespace io = vx::io;
namespace geometry = vx::geometry;
using boost::test_tools::tolerance;
using test::says;
using texts = std::vector<std::string>;

std::string replaced(std::string text, const std::string& old, const std::string& fresh) {
  for (std::size_t at = text.find(old); at < text.size(); at = text.find(old, at + fresh.size()))
    text.replace(at, old.size(), fresh);
  return text;
}

// One rig in every form: 64x48 pixels, a focal length of 50 and a baseline of 0.25 m.

std::string matrix(const std::string& key, const std::string& data, const char* tag = "") {
  return key + ':' + tag + "\n  rows: 3\n  data: [" + data + "]\n";
}

constexpr const char *intrinsics = "50., 0, 32, 0, 50, 24, 0, 0, 1",
                     *identity = "1,0,0, 0,1,0, 0,0,1";

texts opencv() {
  const auto own = [](const char* key, const char* data) {
    return matrix(key, data, " !!opencv-matrix");
  };
  return {"%YAML:1.0\n---\n" + own("M1", intrinsics) + own("D1", "0.1,0,0,0,0") +
              own("M2", intrinsics) + own("D2", "0.1,0,0,0,0"),
          "%YAML:1.0\n" + own("R", identity) + own("T", "-0.25, 0, 0")};
}

texts ros() {
  const auto camera = [](const std::string& shift) {
    return "image_width: 64\nimage_height: 48\n" + matrix("camera_matrix", intrinsics) +
           "distortion_model: plumb_bob\n" + matrix("distortion_coefficients", "0.1,0,0,0,0") +
           matrix("rectification_matrix", identity) +
           matrix("projection_matrix", "50,0,32," + shift + ",0,50,24,0,0,0,1,0");
  };
  return {camera("0"), camera("-12.5")};
}

texts ost() {
  const auto camera = [](const std::string& shift) {
    return "# oST\n[image]\nwidth\n64\nheight\n48\n[narrow]\ncamera matrix\n50 0 32\n0 50 24\n0 0 "
           "1\n"
           "distortion\n0.1 0 0 0 0\nrectification\n1 0 0\n0 1 0\n0 0 1\nprojection\n50 0 32 " +
           shift + "\n0 50 24 0\n0 0 1 0\n";
  };
  return {camera("0") + camera("-12.5")};
}

texts euroc() {
  const auto camera = [](const std::string& x) {
    return matrix("T_BS", "1,0,0," + x + ", 0,1,0,0, 0,0,1,0, 0,0,0,1") +
           "resolution: [64, 48]\ncamera_model: pinhole\nintrinsics: [50, 50, 32, 24] #fu\n"
           "distortion_model: radial-tangential\ndistortion_coefficients: [0.1, 0, 0, 0]\n";
  };
  return {camera("0"), camera("0.25")};
}

texts kitti() {
  return {"P0: 50 0 32 0 0 50 24 0 0 0 1 0\nP1: 50 0 32 -12.5 0 50 24 0 0 0 1 0\n"};
}

texts middlebury() {
  return {"cam0=[50 0 32; 0 50 24; 0 0 1]\ncam1=[50 0 35; 0 50 24; 0 0 1]\ndoffs=3\nbaseline=250\n"
          "width=64\nheight=48\n"};
}

/// A rig with nothing symmetric about it, and its numbers as text.
struct crooked_rig {
  Eigen::Vector3d turn{0.01, -0.03, 0.02};
  /// From the first camera's frame to the second's, and to the body's.
  Eigen::Isometry3d link = Eigen::Translation3d(-0.12, 0.002, -0.003) *
                           Eigen::AngleAxisd(turn.norm(), turn.normalized());
  Eigen::Isometry3d to_body = Eigen::Translation3d(0.1, 0.2, 0.3) *
                              Eigen::AngleAxisd(1.5, Eigen::Vector3d(1, 2, 3).normalized());
  std::array<Eigen::Vector4d, 2> intrinsics{{{700, 705, 645, 365}, {710, 712, 630, 355}}};
  std::array<Eigen::Vector4d, 2> lens{{{-0.1, 0.02, 0.003, -0.004}, {-0.2, 0.05, -0.006, 0.007}}};

  static std::string listed(const Eigen::MatrixXd& values, const char* comma = ", ",
                            const char* open = "", const char* close = "") {
    return vx::concat(
        values.format(Eigen::IOFormat(17, Eigen::DontAlignCols, comma, comma, open, close)));
  }
  static std::string nested(const Eigen::MatrixXd& values) {
    return '[' + listed(values, ", ", "[", "]") + ']';
  }
  Eigen::Matrix3d matrix(int n) const {
    const Eigen::Vector4d& k = intrinsics[n];
    return Eigen::Matrix3d{{k[0], 0, k[2]}, {0, k[1], k[3]}, {0, 0, 1}};
  }
  Eigen::Isometry3d body_from(int n) const { return n == 0 ? to_body : to_body * link.inverse(); }

  std::string scalars(int n, const std::string& prefix, const char* equals) const {
    std::string text;
    const std::array names{"fx", "fy", "cx", "cy", "k1", "k2", "p1", "p2"};
    for (int i = 0; i < 8; ++i)
      text += vx::concat(prefix, names[i], equals, i < 4 ? intrinsics[n][i] : lens[n][i - 4], '\n');
    return text;
  }

  std::string kalibr(const std::string& first_pose, const std::string& second_pose) const {
    std::string text;
    for (const int n : {0, 1})
      text += vx::concat("cam", n, ":\n  ", n == 0 ? first_pose : second_pose,
                         "\n  camera_model: pinhole\n  distortion_model: radtan\n  intrinsics: [",
                         listed(intrinsics[n]), "]\n  distortion_coeffs: [", listed(lens[n]),
                         "]\n  resolution: [1280, 720]\n");
    return text;
  }

  std::string xml() const {
    const auto node = [](const std::string& key, const std::string& data) {
      return vx::concat('<', key, " type_id=\"opencv-matrix\"><dt>d</dt><data>\n", data,
                        "</data></", key, ">\n");
    };
    std::string text = "<?xml version=\"1.0\"?>\n<opencv_storage>\n<!-- a remark -->\n";
    for (const int n : {0, 1})
      text += node(vx::concat('M', n + 1), listed(matrix(n), " ")) +
              node(vx::concat('D', n + 1), listed(lens[n], " ") + " 0.");
    return text + node("R", listed(link.linear(), " ")) +
           node("T", listed(link.translation(), " ")) + "</opencv_storage>\n";
  }

  std::string zed() const {
    return "[LEFT_CAM_HD]\n" + scalars(0, "", "=") + "[RIGHT_CAM_HD]\n" + scalars(1, "", " = ") +
           "[STEREO]\nBaseline=120\nTY=-2\nTZ=3\nRX_HD=0.01\nCV_HD=-0.03\nRZ_HD=0.02\n";
  }

  std::string oak() const {
    std::string cameras;
    for (const int n : {1, 0})
      cameras += vx::concat(
          n == 0 ? ", [" : "[", n + 1, R"(, {"cameraType": 0, "width": 1280, "height": 720, )",
          R"("intrinsicMatrix": )", nested(matrix(n)), R"(, "distortionCoeff": [)", listed(lens[n]),
          R"(, 0.0], "extrinsics": {"toCameraSocket": )", n == 0 ? 2 : -1,
          R"(, "rotationMatrix": )", nested(link.linear()),
          R"(, "translation": {"x": -12.0, "y": 0.2, "z": -0.3}}}])");
    return "{\"cameraData\": [" + cameras +
           R"(], "stereoRectificationData": {"leftCameraSocket": 1, "rightCameraSocket": 2}})";
  }

  std::string orb_slam() const {
    const auto pose = [](const char* key, const Eigen::Isometry3d& value) {
      return vx::concat(key, ": !!opencv-matrix\n  rows: 4\n  data: [", listed(value.matrix()),
                        "]\n");
    };
    return "%YAML:1.0\nCamera.type: \"PinHole\"\nCamera.width: 1280\nCamera.height: 720\n" +
           scalars(0, "Camera1.", ": ") + scalars(1, "Camera2.", ": ") +
           pose("Stereo.T_c1_c2", link.inverse()) + pose("IMU.T_b_c1", to_body);
  }
};

struct files : test::folder {
  geometry::calibration read(const texts& contents, const std::string& old = "",
                             const std::string& fresh = "",
                             const io::calibration_options& options = {}) const {
    std::vector<std::filesystem::path> paths;
    for (const std::string& text : contents)
      paths.push_back(with("part" + std::to_string(paths.size()),
                           old.empty() ? text : replaced(text, old, fresh)));
    return io::read_calibration(paths, options);
  }

  void refuses(const texts& contents, const char* old, const char* fresh, const char* cause) const {
    BOOST_CHECK_EXCEPTION(read(contents, old, fresh), io::file_error, says(cause));
  }
};

geometry::rectified_rig rig_of(const geometry::calibration& read) {
  return rectification_for(read, {64, 48}).rig;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(calibration_files, files)

BOOST_AUTO_TEST_CASE(texts_in_memory_are_read_as_files_are) {
  const texts both = ros();
  const auto found = io::parse_calibration({{"left", both[0]}, {"right", both[1]}});
  BOOST_TEST(found.rectified.value().rig.baseline == 0.25);
  BOOST_CHECK_EXCEPTION(io::parse_calibration({{"left", both[0]}, {"right", ""}}), io::file_error,
                        says("right: the file is empty"));
}

BOOST_AUTO_TEST_CASE(every_form_gives_the_rig_however_it_was_saved) {
  for (texts form : {opencv(), ros(), ost(), euroc(), kitti(), middlebury()})
    BOOST_TEST_CONTEXT(form.front()) {
      for (const bool marked : {false, true}) {
        for (const char* line_end : {"\n", "\r\n", "  \n\n", " # remark\n"}) {
          const geometry::calibration found = read(form, "\n", line_end);
          BOOST_TEST(rig_of(found).baseline == 0.25, tolerance(1e-12));
          BOOST_TEST(rig_of(found).focal_y == 50);
          BOOST_TEST(found.warnings.empty());
          BOOST_TEST((!found.raw || found.raw->second.distortion[0] == 0.1));
        }
        if (!marked)
          form.front().insert(0, "\xEF\xBB\xBF");
      }
    }
  BOOST_TEST(rig_of(read(middlebury())).depth_at(2) == 2.5, tolerance(1e-12));
}

BOOST_AUTO_TEST_CASE(each_makers_conventions_lead_to_one_rig) {
  const crooked_rig rig;
  const auto pose = [&](const char* key, const Eigen::Isometry3d& value) {
    return key + rig.nested(value.matrix());
  };
  for (const auto& [text, has_body] : std::vector<std::pair<std::string, bool>>{
           {rig.kalibr("cam_overlaps: [1]", pose("T_cn_cnm1: ", rig.link)), false},
           {rig.kalibr(pose("T_cam_imu: ", rig.body_from(0).inverse()),
                       pose("T_cam_imu: ", rig.body_from(1).inverse())),
            true},
           {rig.kalibr(pose("T_imu_cam: ", rig.body_from(0)),
                       pose("T_imu_cam: ", rig.body_from(1))),
            true},
           {rig.xml(), false},
           {rig.zed(), false},
           {rig.oak(), false},
           {rig.orb_slam(), true}})
    BOOST_TEST_CONTEXT(text) {
      const geometry::calibration found = read({"\xEF\xBB\xBF" + text}, "\n", "\r\n");
      const geometry::raw_rig& raw = found.raw.value();
      BOOST_TEST(raw.first_to_second.isApprox(rig.link, 1e-12));
      for (const int n : {0, 1}) {
        const geometry::camera& eye = n == 0 ? raw.first : raw.second;
        BOOST_TEST((eye.matrix == rig.matrix(n) && eye.lens == geometry::lens_model::pinhole));
        BOOST_TEST((Eigen::Vector4d(eye.distortion.data()) == rig.lens[n]));
      }
      const auto left_to_body = rectification_for(found, {1280, 720}).left_to_body;
      BOOST_TEST_REQUIRE(left_to_body.has_value() == has_body);
      // The rectified right camera lies on the left one's x axis.
      if (left_to_body)
        BOOST_TEST((*left_to_body * Eigen::Vector3d(rig.link.translation().norm(), 0, 0))
                       .isApprox(rig.body_from(1).translation(), 1e-9));
    }
  refuses({rig.zed()}, "-0.03", "-0,03", "CV_HD");
  refuses({rig.oak()}, "0.003", "0,003", "decimal comma");
  refuses({rig.kalibr("", "")}, "pinhole", "omni", "must be pinhole");
}

BOOST_AUTO_TEST_CASE(ros_with_binning_a_region_or_the_right_camera_as_origin) {
  texts binned = ros();
  for (std::string& camera : binned)
    camera +=
        "binning_x: 2\nbinning_y: 2\nroi: {x_offset: 8, y_offset: 4, width: 48, height: 40}\n";
  const geometry::rectified_rig rig = rectification_for(read(binned), {24, 20}).rig;
  BOOST_TEST(std::vector({rig.focal_x, rig.centre_x, rig.centre_y, rig.baseline}) ==
                 std::vector({25.0, 12.0, 10.0, 0.25}),
             tolerance(1e-12) << boost::test_tools::per_element());
  BOOST_TEST(rig_of(read(ros(), "0.1,0,0,0,0", "")).baseline == 0.25, tolerance(1e-12));

  const geometry::rectification how =
      rectification_for(read({replaced(ros().back(), "-12.5", "12.5"), ros().front()}), {64, 48});
  BOOST_TEST((!how.swapped && std::abs(how.rig.baseline - 0.25) < 1e-12));
}

BOOST_AUTO_TEST_CASE(so_do_forms_that_scripts_write) {
  texts echoed;
  for (const char* shift : {"0", "-12.5"})
    echoed.push_back(vx::concat(
        "height: 48\nwidth: 64\ndistortion_model: \"plumb_bob\"\nD: [0, 0, 0, 0, 0]\nK: [",
        intrinsics, "]\nR: [[1,0,0], [0,1,0], [0,0,1]]\nP: [50,0,32,", shift,
        ",0,50,24,0,0,0,1,0]\nbinning_x: 0\n---\n"));
  BOOST_TEST(rig_of(read(echoed)).baseline == 0.25, tolerance(1e-12));
  BOOST_TEST(rig_of(read(kitti(), " 0", ", 0")).baseline == 0.25, tolerance(1e-12));
  const texts unlabelled{replaced(replaced(kitti().front(), "P0: ", ""), "P1: ", "")};
  BOOST_TEST(rig_of(read(unlabelled, "\n", "\r\n")).baseline == 0.25, tolerance(1e-12));
  refuses(unlabelled, "-12.5", "x", "P1 holds \"x\"");
  // A file of two poses has the same shape.
  refuses({"1 0 0 0 0 1 0 0 0 0 1 0\n1 0 0 0.02 0 1 0 0 0 0 1 0.9\n"}, "", "", "poses");
}

BOOST_AUTO_TEST_CASE(a_missing_key_is_named) {
  refuses(opencv(), "D2", "X", "part1: the key D2 or distCoeffs2 is missing");
  refuses(opencv(), "T:", "R1:", "part1: the key T is missing");
  refuses({opencv().back()}, "", "", "part0: the key M1 or");
  refuses(ros(), "projection_matrix", "x", "part0: the key projection_matrix or");
  refuses(ost(), "rectification", "x", "part0: the key rectification_matrix or rectification or");
  refuses(euroc(), "T_BS", "x", "the key T_BS is missing");
  refuses(kitti(), "P1", "x", "part0: the key P1 is missing");
  refuses(middlebury(), "doffs", "x", "part0: the key doffs is missing");
  refuses({crooked_rig().zed()}, "RZ_HD", "x", "the key STEREO.RZ_HD");
  refuses({crooked_rig().orb_slam()}, "Camera2.k1", "x", "the key Camera2.k1 is missing");
  refuses({ros().front()}, "", "", "calibrations of 2 cameras, not 1");
}

BOOST_AUTO_TEST_CASE(a_number_that_is_not_finite_is_named) {
  refuses(opencv(), "-0.25", ".Nan", "part1: T holds \".Nan\"");
  refuses(ros(), "-12.5", "inf", "part1: projection_matrix holds \"inf\"");
  refuses(ost(), "0.1", "nan", "part0: distortion holds \"nan\"");
  refuses(ost(), "0.1", "0,1", "part0: distortion holds \"0,1\"");
  refuses(euroc(), "0.25", "1e999", "part1: T_BS holds");
  refuses(kitti(), ": 50", ": nan", "part0: P0 holds \"nan\"");
  refuses(middlebury(), "250", "nan", "part0: baseline holds");
}

BOOST_AUTO_TEST_CASE(a_zero_baseline_is_named) {
  refuses(opencv(), "-0.25", "0", "part1: T gives a baseline of 0");
  refuses(ros(), "-12.5", "0", "part1: projection_matrix gives a baseline of 0");
  refuses(euroc(), "0.25", "0", "part1: T_BS gives a baseline of 0");
  refuses(kitti(), "-12.5", "0", "part0: P1 gives a baseline of 0");
  refuses(middlebury(), "250", "0", "part0: baseline gives a baseline of 0");
}

BOOST_AUTO_TEST_CASE(other_faults_are_named) {
  refuses(opencv(), "1,0,0, 0,1", "2,0,0, 0,1", "R is not a rotation");
  refuses(opencv(), "0.1,0,", "0.1,0,0,", "D1 has 6 numbers");
  refuses(euroc(), "0.1, 0, 0, 0", "0,1, 0, 0, 0", "as if from a decimal comma");
  refuses(opencv(), "50.,", "0,", "M1 is no camera's");
  refuses(opencv(), "-0.25, 0, 0]", "-0.25, 0", "YAML is broken at line");
  refuses(ros(), "plumb_bob", "omni", "distortion_model must be");
  refuses(ros(), "64", "64.5", "image_width must be a whole number");
  refuses({ros().front(), replaced(ros().back(), "48", "50")}, "", "", "64x50 pixels");
  refuses(kitti(), "-12.5 0 50 24", "-12.5 0 50 30", "P1 is not rectified");
  refuses({kitti().front() + "P1: 1\n"}, "", "", "P1 is given a second time");
  refuses({kitti().front(), ros().front()}, "", "", "part1: it is in ROS's form");
  refuses({" \n"}, "", "", "empty");
  refuses({"<?xml version=\"1.0\"?><a><M1>"}, "", "", "its XML is broken");
  refuses({"Dear reader"}, "", "", "no calibration");
  refuses({std::string("P\0", 2)}, "", "", "UTF-8");
  refuses({std::string(2'000'000, 'x')}, "", "", "limit");
  refuses({std::string(100'000, '[')}, "", "", "YAML is broken");
}

BOOST_AUTO_TEST_CASE(what_the_files_leave_open_is_refused_until_given) {
  BOOST_CHECK_EXCEPTION(read(opencv(), "-0.25", "-250"), io::unit_error, says("give the unit"));
  BOOST_CHECK_EXCEPTION(read(ros(), "-12.5", "-12500"), io::unit_error, says("baseline of 250"));
  const geometry::calibration in_mm = read(opencv(), "-0.25", "-250", {0.001});
  BOOST_TEST((in_mm.warnings.empty() && std::abs(rig_of(in_mm).baseline - 0.25) < 1e-12));

  texts four = opencv();
  four.front() = replaced(four.front(), "0.1,0,", "0.1,");
  BOOST_CHECK_EXCEPTION(rig_of(read(four)), geometry::calibration_error, says("a fisheye's"));
  four.front() += "distortion_model: equidistant\n";
  BOOST_TEST((read(four).raw.value().first.lens == geometry::lens_model::equidistant));

  const texts both{kitti().front() +
                   "P2: 50 0 32 5 0 50 24 0 0 0 1 0\nP3: 50 0 32 -10 0 50 24 0 0 0 1 0"};
  BOOST_TEST(rectification_for(read(both), {64, 48}).warnings.size() == 1U);
  BOOST_TEST(rig_of(read(both, "", "", {{}, std::array{2, 3}})).baseline == 0.3, tolerance(1e-12));
  BOOST_TEST(rectification_for(read(both, "", "", {{}, std::array{3, 2}}), {64, 48}).swapped);
}

BOOST_AUTO_TEST_CASE(an_option_that_the_files_contradict_is_refused) {
  using geometry::lens_model;
  BOOST_TEST(read(ros(), "", "", {{}, {}, lens_model::pinhole, {64, 48}}).raw.has_value());
  BOOST_CHECK_EXCEPTION(read(ros(), "", "", {{}, {}, lens_model::equidistant}), io::file_error,
                        says("not the given equidistant"));
  BOOST_CHECK_EXCEPTION(read(ros(), "", "", {{}, {}, {}, {128, 96}}), io::file_error,
                        says("64x48, not the given 128x96"));
}

BOOST_AUTO_TEST_CASE(opencvs_rotation_may_be_a_vector) {
  const auto turned_x = [&](const char* vector) -> Eigen::Vector3d {
    return read(opencv(), identity, vector).raw.value().first_to_second.linear().col(0);
  };
  BOOST_TEST(turned_x("0, 0, 0") == Eigen::Vector3d::UnitX());
  BOOST_TEST(turned_x("0, 0, 0.1").isApprox(Eigen::Vector3d(std::cos(0.1), std::sin(0.1), 0)));
}

BOOST_AUTO_TEST_CASE(a_rectified_rig_reads_back) {
  io::write_calibration(*this / "a.txt", {{64, 48}, 51.5, 1 / 0.03, 2.5, 24, 7.1, -7});
  const geometry::rectified_rig back = rig_of(io::read_calibration({*this / "a.txt"}));
  BOOST_TEST(std::vector({back.focal_x, back.focal_y, back.centre_x, back.baseline,
                          back.disparity_offset}) == std::vector({51.5, 1 / 0.03, 2.5, 7.1, -7.0}),
             tolerance(1e-12) << boost::test_tools::per_element());
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace io_calibration_tests

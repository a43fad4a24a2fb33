#include <support/errors.hpp>
#include <support/folder.hpp>

#include <viennacl_ext/io/calibration.hpp>
#include <viennacl_ext/io/ply.hpp>
#include <viennacl_ext/io/poses.hpp>

namespace io_geometry_tests {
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

BOOST_FIXTURE_TEST_SUITE(geometry_files, files)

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
  refuses(opencv(), "50.,", "0,", "M1 is no camera's");
  refuses(opencv(), "-0.25, 0, 0]", "-0.25, 0", "YAML is broken at line");
  refuses(ros(), "plumb_bob", "omni", "distortion_model must be");
  refuses(ros(), "64", "64.5", "image_width must be a whole number");
  refuses({ros().front(), replaced(ros().back(), "48", "50")}, "", "", "64x50 pixels");
  refuses(kitti(), "-12.5 0 50 24", "-12.5 0 50 30", "P1 is not rectified");
  refuses({kitti().front() + "P1: 1\n"}, "", "", "P1 is given a second time");
  refuses({kitti().front(), ros().front()}, "", "", "part1: it is in ROS's form");
  refuses({" \n"}, "", "", "empty");
  refuses({"<?xml version=\"1.0\"?>"}, "", "", "XML");
  refuses({"Dear reader"}, "", "", "no calibration");
  refuses({std::string("P\0", 2)}, "", "", "UTF-8");
  refuses({std::string(2'000'000, 'x')}, "", "", "limit");
  refuses({std::string(100'000, '[')}, "", "", "YAML is broken");
}

BOOST_AUTO_TEST_CASE(what_is_assumed_is_said_and_can_be_set) {
  BOOST_TEST(read(opencv(), "-0.25", "-250").warnings.size() == 1U);
  const geometry::calibration in_mm = read(opencv(), "-0.25", "-250", {0.001});
  BOOST_TEST((in_mm.warnings.empty() && std::abs(rig_of(in_mm).baseline - 0.25) < 1e-12));

  texts four = opencv();
  four.front() = replaced(four.front(), "0.1,0,", "0.1,");
  BOOST_TEST(read(four).warnings.size() == 1U);
  four.front() += "distortion_model: equidistant\n";
  BOOST_TEST((read(four).raw.value().first.lens == geometry::lens_model::equidistant));

  const texts both{kitti().front() +
                   "P2: 50 0 32 5 0 50 24 0 0 0 1 0\nP3: 50 0 32 -10 0 50 24 0 0 0 1 0"};
  BOOST_TEST(read(both).warnings.size() == 1U);
  BOOST_TEST(rig_of(read(both, "", "", {{}, std::array{2, 3}})).baseline == 0.3, tolerance(1e-12));
  BOOST_TEST(rectification_for(read(both, "", "", {{}, std::array{3, 2}}), {64, 48}).swapped);
}

BOOST_AUTO_TEST_CASE(a_rectified_rig_reads_back) {
  io::write_calibration(*this / "a.txt", {{64, 48}, 51.5, 1 / 0.03, 2.5, 24, 0.1, -7});
  const geometry::rectified_rig back = rig_of(io::read_calibration({*this / "a.txt"}));
  BOOST_TEST(std::vector({back.focal_x, back.focal_y, back.centre_x, back.baseline,
                          back.disparity_offset}) == std::vector({51.5, 1 / 0.03, 2.5, 0.1, -7.0}),
             tolerance(1e-12) << boost::test_tools::per_element());
}

BOOST_AUTO_TEST_CASE(poses_read_back_with_their_gaps) {
  const Eigen::Isometry3d pose =
      Eigen::Translation3d(1, -2, 1e-7) * Eigen::AngleAxisd(0.3, Eigen::Vector3d::UnitY());
  io::write_poses(*this / "a.txt", {Eigen::Isometry3d::Identity(), std::nullopt, pose});
  BOOST_TEST(io::detail::read_bytes(*this / "a.txt").rfind("1 0 0 0 0 1 0 0 0 0 1 0\nnan nan", 0) ==
             0U);
  const io::trajectory back = io::read_poses(*this / "a.txt");
  BOOST_TEST((back.size() == 3 && !back[1] && back[2].value().matrix() == pose.matrix()));
  BOOST_CHECK_EXCEPTION(io::read_poses(with("b.txt", "1 2 3\n")), io::file_error, says("frame 0"));
}

BOOST_AUTO_TEST_CASE(ply_has_the_usual_header_and_packed_vertices) {
  geometry::host_point_cloud cloud{vx::host_image<float>({3, 2}, 1),
                                   vx::host_image<vx::rgb>({1, 2}, {'r', 'g', 'b'})};
  cloud.positions(2, 1) = -2;
  io::write_ply(*this / "a.ply", cloud);
  const std::string one("\0\0\x80\x3F", 4), minus_two("\0\0\0\xC0", 4);
  BOOST_TEST(io::detail::read_bytes(*this / "a.ply") ==
             "ply\nformat binary_little_endian 1.0\ncomment metres; x right, y down, z ahead\n"
             "element vertex 2\nproperty float x\nproperty float y\nproperty float z\n"
             "property uchar red\nproperty uchar green\nproperty uchar blue\nend_header\n" +
                 one + one + one + "rgb" + one + one + minus_two + "rgb");
  cloud.colours = vx::host_image<vx::rgb>({1, 1});
  BOOST_CHECK_THROW(io::write_ply(*this / "a.ply", cloud), io::file_error);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace io_geometry_tests

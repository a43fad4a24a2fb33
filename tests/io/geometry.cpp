#include <support/errors.hpp>
#include <support/folder.hpp>

#include <viennacl_ext/io/ply.hpp>
#include <viennacl_ext/io/poses.hpp>

namespace io_geometry_tests {

namespace vx = viennacl_ext;
namespace io = vx::io;
namespace geometry = vx::geometry;
using test::says;

BOOST_FIXTURE_TEST_SUITE(geometry_files, test::folder)

BOOST_AUTO_TEST_CASE(timed_poses_of_tum_and_euroc) {
  const Eigen::Isometry3d pose = Eigen::Translation3d(1, 2, 3) * Eigen::Quaterniond(0.8, 0.6, 0, 0);
  io::output_file file(*this / "own.txt");
  write_timed_pose(file, std::chrono::nanoseconds(1403636579'003555584), pose);
  file.commit();
  BOOST_TEST(io::detail::read_bytes(file.path()).rfind("1403636579.003555584 1 2 3 0.", 0) == 0U);
  for (const std::filesystem::path& path :
       {*this / "own.txt", with("tum.txt", "# t x y z\r\n1403636579.003556\t1 2 3 0.6 0 0 0.8\r\n"),
        with("tabs.txt", "#t\tq_w []\tq_x\tq_y\tq_z\n1403636579003555584\t1 2 3 0.8 0.6 0 0\n"),
        with("tum.csv", "# t,x,y,z,qx,qy,qz,qw\n1403636579003555584,1,2,3,0.6,0,0,0.8\n"),
        with("data.csv", "#timestamp, p\n1403636579003555584,1,2,3,0.8,0.6,0,0,7,7,7\n")}) {
    const geometry::timed_pose read = io::read_timed_poses(path).at(0);
    BOOST_TEST(std::abs(read.time - 1403636579.003556) < 2e-6);
    BOOST_TEST(read.pose.isApprox(pose, 1e-12));
  }
  for (const auto& [text, cause] : {std::pair("1,5 1 2 3 0,6 0 0 0,8", "pose 1 is neither"),
                                    {"1 1 2 3 0 0 0 2", "length is not 1"},
                                    {"2 0 0 0 0 0 0 1\n1 0 0 0 0 0 0 1", "pose 2 is earlier"}})
    BOOST_CHECK_EXCEPTION(io::read_timed_poses(with("bad.txt", text)), io::file_error, says(cause));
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

#include <geometry/public_rigs.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/geometry/ground.hpp>
#include <viennacl_ext/geometry/obstacle_finder.hpp>
#include <viennacl_ext/geometry/odometry.hpp>
#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/io/images.hpp>
#include <viennacl_ext/io/poses.hpp>
#include <viennacl_ext/stereo/survey.hpp>

#include <iomanip>

BOOST_AUTO_TEST_SUITE(geometry_public)

namespace vx = viennacl_ext;
namespace geometry = vx::geometry;
using namespace test;
using boost::test_tools::tolerance;

namespace {

/// One of KITTI's rectified recordings in the public data.
class kitti_sequence {
public:
  explicit kitti_sequence(const char* name) : folder_(public_data() / "sequence" / name) {}

  geometry::rectified_rig rig() const {
    return rectification_for(vx::io::read_calibration({folder_ / "calib.txt"}), {1226, 370}).rig;
  }

  vx::io::trajectory true_poses() const { return vx::io::read_poses(folder_ / "poses.txt"); }
  vx::grey_image left(std::size_t frame) const { return image_of("left", frame); }
  vx::grey_image right(std::size_t frame) const { return image_of("right", frame); }

private:
  vx::grey_image image_of(const char* side, std::size_t frame) const {
    return vx::io::read_grey(folder_ / side /
                             vx::concat(std::setw(6), std::setfill('0'), frame, ".png"));
  }

  std::filesystem::path folder_;
};

} // namespace

BOOST_AUTO_TEST_CASE(each_form_gives_its_baseline_and_agrees_with_our_rectification) {
  struct known {
    geometry::calibration read;
    vx::extent size;
    double baseline;
  };
  const auto kitti = [](int first) {
    return public_calibration("calib/kitti-raw", {"calib_cam_to_cam.txt"},
                              {{}, std::array{first, first + 1}});
  };
  for (const auto& [read, size, baseline] : std::vector<known>{
           {euroc_calibration(), {752, 480}, 0.11008},
           {opencv_calibration("calib/opencv-barryliang"), {640, 512}, 92.055},
           {opencv_calibration("calib/opencv-elp"), {1280, 720}, 2.4574},
           {opencv_calibration("calib/opencv-zed"), {1280, 720}, 4.7233},
           {public_calibration("calib/ros-camdepth", {"left.yaml", "right.yaml"}),
            {1920, 1080},
            0.24211},
           {public_calibration("calib/ros-tp3", {"right.yaml", "left.yaml"}), {640, 480}, 0.059656},
           {public_calibration("calib/ros-tp3", {"ost.txt"}), {640, 480}, 0.059656},
           {public_calibration("calib/kalibr-fla", {"camchain-imucam-fla.yaml"}),
            {960, 800},
            0.20006},
           {public_calibration("calib/kalibr-t265", {"kalibr_imucam_chain.yaml"}),
            {848, 800},
            0.062741},
           {public_calibration("calib/kalibr-tum-vi", {"kalibr_imucam_chain.yaml"}),
            {512, 512},
            0.101087},
           {public_calibration("calib/zed", {"zed-cam-sn-1010.conf"}), {1280, 720}, 0.12},
           {public_calibration("calib/oak", {"14442C10218CCCD200.json"}), {640, 400}, 0.07551},
           {public_calibration("calib/opencv-xml", {"intrinsics.xml", "extrinsics.xml"}, {1.0}),
            {640, 480},
            64.884},
           {kitti(0), {1392, 512}, 0.53715},
           {kitti(2), {1392, 512}, 0.53272},
           {public_calibration("stereo/kitti2012-000027", {"calib.txt"}), {1241, 376}, 0.53717},
           {public_calibration("stereo/midd2014-adirondack", {"calib.txt"}), {718, 496}, 0.176252}})
    BOOST_TEST_CONTEXT(size) {
      const geometry::rectification own = rectification_for(read, size);
      BOOST_TEST(own.rig.baseline == baseline, tolerance(1e-4));
      BOOST_TEST(own.swapped == (baseline > 90));
      if (!own.views)
        continue;
      // Any two rectifications differ only by a turn about the baseline.
      const geometry::rectification ours = rectification_for(read, size, {}, 1.0);
      BOOST_TEST(ours.rig.baseline == baseline, tolerance(1e-3));
      const auto turn = [&](int side) -> Eigen::Matrix3d {
        return own.views.value()[side].rotation * ours.views.value()[side].rotation.transpose();
      };
      BOOST_TEST((turn(0) - turn(1)).norm() < 1e-4);
      BOOST_TEST(turn(0)(0, 0) > 0.9999);
    }

  const geometry::rectification synced = rectification_for(kitti(2), {1242, 375});
  BOOST_TEST(!synced.views.has_value());
  BOOST_TEST(rectification_for(kitti(2), {1392, 512}).rig.size == synced.rig.size);
  BOOST_CHECK_EXCEPTION(rectification_for(kitti(0), {1226, 370}), vx::argument_error,
                        says("1392x512, but these are 1226x370"));
}

BOOST_AUTO_TEST_CASE(every_scenes_calibration_fits_its_images) {
  int scenes = 0;
  for (const auto& scene : std::filesystem::directory_iterator(public_data() / "stereo"))
    if (exists(scene.path() / "calib.txt")) {
      const vx::grey_image left = vx::io::read_grey(scene.path() / "left.png");
      const geometry::rectified_rig rig =
          rectification_for(vx::io::read_calibration({scene.path() / "calib.txt"}),
                            vx::stereo::frame(left).size())
              .rig;
      BOOST_TEST((rig.depth_at(30) > 1 && rig.depth_at(30) < 20), scene.path());
      ++scenes;
    }
  BOOST_TEST(scenes == 12);
}

BOOST_AUTO_TEST_CASE(real_pairs_come_out_in_rows_and_in_order) {
  for (const std::string rig : {"euroc-v1_01", "opencv-barryliang"}) {
    const auto raw = [&](const char* name) {
      return std::get<0>(vx::io::read_grey(public_data() / "calib" / rig / name));
    };
    const bool is_euroc = rig[0] == 'e';
    geometry::rectifier rectify(
        device(), rectification_for(is_euroc ? euroc_calibration()
                                             : opencv_calibration("calib/opencv-barryliang"),
                                    raw("left0.png").size()));
    geometry::rectified_pair<std::uint8_t> pair;
    rectify(raw("left0.png"), raw("right0.png"), pair);
    const vx::stereo::survey seen(device(), {pair.left, rectify.left_mask()},
                                  {pair.right, rectify.right_mask()});
    BOOST_TEST_MESSAGE(rig << ": rows differ by " << seen.vertical_offset());
    BOOST_TEST(seen.vertical_offset() < (is_euroc ? 0.25 : 0.75));
    for (const std::string& warning : seen.warnings({}))
      BOOST_ERROR(rig << ": " << warning);
  }
}

BOOST_AUTO_TEST_CASE(kittis_ground_is_its_road_and_its_lane_is_free) {
  const kitti_sequence kitti("kitti-drive");
  const geometry::rectified_rig rig = kitti.rig();
  geometry::ground_finder find(device(), rig);
  geometry::obstacle_finder find_obstacles(device(), rig);
  geometry::obstacle_grid grid;
  double least_free = 1;
  vx::stereo::sgm match(device());
  vx::stereo::result matched;
  constexpr double height = 1.65;
  struct trial {
    const char* help;
    bool takes_last;
    double expected_height, most_off = 0, most_turn = 0;
    std::optional<geometry::ground_plane> last{};
  };
  std::array<trial, 3> trials{
      {{"nothing", false, 0}, {"the last plane", true, 0}, {"the height", false, height}}};
  for (int frame = 0; frame < 51; ++frame) {
    match(kitti.left(frame), kitti.right(frame), matched);
    for (trial& each : trials) {
      geometry::ground_params prm;
      prm.expected_height = each.expected_height;
      find.set_params(prm);
      const geometry::ground_plane found =
          find(matched.disparity, {{}, each.takes_last ? each.last : std::nullopt}).value();
      each.most_off = std::max(each.most_off, std::abs(found.camera_height - height));
      each.most_turn =
          std::max(each.most_turn, (found.normal - each.last.value_or(found).normal).norm() /
                                       geometry::detail::degree);
      each.last = found;
    }
    // The lane is 2 m wide, from the first ground in view to 20 m.
    find_obstacles(matched.disparity, trials[0].last.value(), grid);
    const Eigen::Vector2i corner = grid.layout.cell_at({19.95, 0.95}).value();
    const auto lane = grid.cells.region(corner.x(), corner.y(), {20, 130}).download();
    BOOST_TEST(std::count(lane.begin(), lane.end(), geometry::occupancy::occupied) == 0);
    least_free =
        std::min(least_free, 1.0 * std::count(lane.begin(), lane.end(), geometry::occupancy::free) /
                                 lane.size().pixels());
    BOOST_TEST(grid.obstacles.size() > 3U);
  }
  BOOST_TEST_MESSAGE("at least " << 100 * least_free << "% of the lane is free");
  BOOST_TEST(least_free > 0.98);
  for (const trial& each : trials) {
    BOOST_TEST_MESSAGE("given " << each.help << ", heights are up to " << each.most_off
                                << " m off; turns reach " << each.most_turn << " degrees");
    BOOST_TEST(each.most_off <= 0.07);
    BOOST_TEST(each.most_turn <= 1.5);
  }
}

BOOST_AUTO_TEST_CASE(kittis_drive_ends_near_its_true_end) {
  const kitti_sequence kitti("kitti-odometry");
  const vx::io::trajectory truth = kitti.true_poses();
  geometry::odometry follow(device(), kitti.rig());
  Eigen::Vector3d end = Eigen::Vector3d::Zero();
  for (std::size_t frame = 0; frame < truth.size(); ++frame)
    end = follow.next(kitti.left(frame), kitti.right(frame)).pose.value().translation();
  const Eigen::Vector3d true_end = truth.back().value().translation();
  const double drift = 100 * (end - true_end).norm() / true_end.norm();
  BOOST_TEST_MESSAGE("drift: " << drift << "% of " << true_end.norm() << " m");
  BOOST_TEST(drift <= 1.5);
}

BOOST_AUTO_TEST_CASE(on_kittis_long_drive_only_the_oncoming_car_moves) {
  const kitti_sequence kitti("kitti-drive");
  const vx::io::trajectory truth = kitti.true_poses();
  geometry::odometry follow(device(), kitti.rig());
  vx::io::trajectory found;
  vx::image<std::uint8_t> moving;
  std::size_t on_carriageway = 0, elsewhere = 0;
  for (std::size_t frame = 0; frame < truth.size(); ++frame) {
    found.push_back(follow.next(kitti.left(frame), kitti.right(frame)).pose);
    follow.mark_moving(moving);
    const vx::host_image<std::uint8_t> mask = moving.download();
    // The car comes along the other carriageway, at the left of these rows.
    for (int y = 0; y < mask.height(); ++y)
      for (int x = 0; x < mask.width(); ++x)
        (frame >= 20 && x < 480 && y >= 175 && y < 255 ? on_carriageway : elsewhere) +=
            mask(x, y) / 255;
  }
  BOOST_TEST_MESSAGE("moving: " << on_carriageway << " on the carriageway, " << elsewhere
                                << " elsewhere");
  BOOST_TEST(on_carriageway > 5000U);
  BOOST_TEST(elsewhere < 150 * truth.size());

  const auto drift_from = [&](std::size_t first) {
    const auto way = [&](const vx::io::trajectory& poses) -> Eigen::Vector3d {
      return (poses[first].value().inverse() * poses.back().value()).translation();
    };
    const double drift = 100 * (way(found) - way(truth)).norm() / way(truth).norm();
    BOOST_TEST_MESSAGE("drift from frame " << first << ": " << drift << "% of " << way(truth).norm()
                                           << " m");
    return drift;
  };
  BOOST_TEST(drift_from(0) <= 1);
  // Up to here the true poses turn at one constant rate, which the images do not show.
  BOOST_TEST(drift_from(12) <= 0.7);
}

BOOST_AUTO_TEST_CASE(two_of_kittis_steps_miss_a_double_one_by_about_their_deviation) {
  const kitti_sequence kitti("kitti-odometry");
  geometry::odometry follow(device(), kitti.rig());
  const auto step_to = [&](int frame) {
    return follow.next(kitti.left(frame), kitti.right(frame)).motion;
  };
  double squares = 0, variances = 0;
  for (int first = 0; first < 10; first += 2) {
    follow.reset();
    step_to(first);
    const geometry::ego_motion one = step_to(first + 1).value(), two = step_to(first + 2).value();
    follow.reset();
    step_to(first);
    const geometry::ego_motion both = step_to(first + 2).value();
    squares += ((one.transform * two.transform).translation() - both.transform.translation())
                   .squaredNorm();
    variances += (one.covariance + two.covariance + both.covariance).diagonal().head<3>().sum();
  }
  const double deviations = std::sqrt(squares / variances);
  BOOST_TEST_MESSAGE("they miss by " << deviations << " deviations");
  BOOST_TEST((deviations > 1.0 / 3 && deviations < 3));
}

BOOST_AUTO_TEST_SUITE_END()

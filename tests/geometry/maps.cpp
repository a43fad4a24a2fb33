#include <geometry/yards.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>

#include <viennacl_ext/geometry/grid_mosaic.hpp>
#include <viennacl_ext/geometry/reprojector.hpp>
#include <viennacl_ext/geometry/voxel_map.hpp>

#include <set>

namespace geometry_maps_tests {
namespace {

using namespace test;
namespace occupancy = geometry::occupancy;
using voxel_index = std::array<int, 3>;

const geometry::rectified_rig any_rig{{32, 24}, 30, 30, 15.5, 11.5, 1};

Eigen::Vector3d point_of(const vx::host_image<float>& positions, int i) {
  return Eigen::Vector3f(positions.row(i)).cast<double>();
}

voxel_index index_of(const Eigen::Vector3d& point, double size) {
  const Eigen::Vector3i index = (point / size).array().floor().cast<int>();
  return {index.x(), index.y(), index.z()};
}

/// Whole coordinates and a half, at which no rounding changes a voxel of 1 m.
vx::host_image<float> random_points(int count, int spread, unsigned seed) {
  std::mt19937 random(seed);
  vx::host_image<float> points({3, count});
  for (float& coordinate : points)
    coordinate = static_cast<float>(random() % spread) - spread / 2.0F + 0.5F;
  return points;
}

/// Each point must come back once, in its own colour, where the pose puts it.
void check_voxels_against_a_set(int count, int max_voxels) {
  const vx::host_image<float> points = random_points(count, 12, 1);
  const auto colour_at = [](const voxel_index& index) {
    return vx::rgb{static_cast<std::uint8_t>(index[0]), static_cast<std::uint8_t>(index[1]), 7};
  };
  const Eigen::Isometry3d pose =
      Eigen::Translation3d(100, -3, 7) * Eigen::AngleAxisd(90 * degree, Eigen::Vector3d::UnitY());
  vx::host_image<vx::rgb> colours({1, count});
  std::set<voxel_index> wanted;
  for (int i = 0; i < count; ++i) {
    colours(0, i) = colour_at(index_of(pose * point_of(points, i), 1));
    if (points(2, i) <= 4)
      wanted.insert(index_of(pose * point_of(points, i), 1));
  }
  geometry::voxel_map map(device(), any_rig, {1, 4, 2, max_voxels});
  map.add(points, colours, pose);
  map.add(points, colours, pose);
  const geometry::host_point_cloud found = map.download();
  BOOST_TEST(found.size() == wanted.size());
  for (int i = 0; i < found.positions.height(); ++i) {
    const voxel_index index = index_of(point_of(found.positions, i), 1);
    const vx::rgb colour = colour_at(index);
    BOOST_TEST_REQUIRE(wanted.erase(index) == 1U);
    BOOST_TEST_REQUIRE(std::memcmp(found.colours.row(i), &colour, sizeof(colour)) == 0);
  }
  BOOST_TEST(!map.has_forgotten());
}

} // namespace

/// A rig that drives towards a wall, past a crate that may go.
struct approach {
  approach() { seen.things = {box_at(0, 8, {20, 4, 1}), box_at(0, 4.05, {1, 0.8, 0.5}, 0.3)}; }

  void step(bool masks_crate = false) {
    seen.eye = seen.eye.moved({0, 0, 0.02});
    const vx::host_image<float> disparity = seen.disparity();
    vx::host_image<std::uint8_t> moving(disparity.size());
    for (int y = 0; masks_crate && y < moving.height(); ++y)
      for (int x = 0; x < moving.width(); ++x)
        moving(x, y) = vx::synthetic::detail::cast({seen.things[1]}, seen.eye, x, y, 0).depth < 5;
    reproject(disparity, cloud);
    map.add(cloud, pose_of(seen.eye), moving);
  }

  /// All the others must lie on the wall or the floor.
  int points_on_crate() const {
    const geometry::host_point_cloud found = map.download();
    int on_crate = 0;
    for (int i = 0; i < found.positions.height(); ++i) {
      const Eigen::Vector3d point = point_of(found.positions, i);
      const bool is_near = point.y() < -0.29 && point.z() < 4.56;
      on_crate += is_near;
      BOOST_TEST_REQUIRE((is_near || std::abs(point.y()) < 0.1 || std::abs(point.z() - 8) < 0.1));
    }
    BOOST_TEST(found.size() > 3000U);
    return on_crate;
  }

  yard seen{camera_at(1.5, {240, 180}, 240), 0.5};
  geometry::reprojector reproject{device(), seen.rig()};
  geometry::point_cloud cloud;
  geometry::voxel_map map{device(), seen.rig(), {0.1, 0, 3, 1 << 16}};
};

BOOST_AUTO_TEST_SUITE(maps)

BOOST_AUTO_TEST_CASE(voxels_are_those_of_a_set) {
  check_voxels_against_a_set(5000, 1 << 12);
}

BOOST_FIXTURE_TEST_CASE(what_is_masked_or_brief_never_enters, approach) {
  for (int i = 0; i < 4; ++i)
    step(true);
  BOOST_TEST(points_on_crate() == 0);
  step();
  step();
  BOOST_TEST(points_on_crate() == 0);
  step();
  BOOST_TEST(points_on_crate() >= 80);
  map.set_params({0.1, 0, 4, 1 << 16});
  BOOST_TEST(points_on_crate() == 0);
  map.set_params({0.2, 0, 4, 1 << 16});
  BOOST_TEST(map.download().size() == 0U);
}

BOOST_FIXTURE_TEST_CASE(what_has_left_is_removed_but_what_is_hidden_stays, approach) {
  for (int i = 0; i < 10; ++i)
    step();
  const int before = points_on_crate();
  seen.things.push_back(box_at(0, 2, {20, 4, 0.1}));
  step();
  step();
  BOOST_TEST(points_on_crate() == before);
  seen.things.resize(1);
  for (int i = 0; i < 3; ++i)
    step();
  BOOST_TEST(before >= 80);
  BOOST_TEST(points_on_crate() == 0);
}

BOOST_AUTO_TEST_CASE(memory_is_flat_over_10000_frames_and_the_newest_stays) {
  const vx::context ctx = fresh_count();
  geometry::voxel_map map(ctx, any_rig, {1, 100, 1, 1 << 10});
  const vx::image<float> points(ctx, random_points(40, 8, 2));
  const std::size_t bytes = ctx.allocated_bytes();
  constexpr int frames = 10'000;
  for (int frame = 1; frame <= frames; ++frame)
    map.add(points, {}, Eigen::Isometry3d(Eigen::Translation3d(10 * frame, 0, 0)));
  BOOST_TEST(ctx.peak_bytes() == bytes);
  BOOST_TEST(map.has_forgotten());
  const geometry::host_point_cloud found = map.download();
  BOOST_TEST(found.colours.empty());
  BOOST_TEST(found.size() > 800U);
  BOOST_TEST(found.positions(0, 0) > 10 * (frames - 60));
  BOOST_TEST(found.positions(0, found.positions.height() - 1) > 10 * frames);
  map.clear();
  BOOST_TEST(map.download().size() == 0U);
}

BOOST_AUTO_TEST_CASE(bad_clouds_and_poses_are_refused) {
  geometry::voxel_map map(device(), any_rig, {1, 100, 1, 256});
  Eigen::Isometry3d pose = Eigen::Isometry3d::Identity();
  vx::host_image<float> points({3, 2}, NAN);
  points(0, 1) = points(1, 1) = points(2, 1) = 1e30F;
  map.add(points, {}, pose);
  map.add(geometry::point_cloud(), pose);
  BOOST_TEST(map.download().size() == 0U);
  BOOST_CHECK_EXCEPTION(map.add(vx::host_image<float>({2, 5}), {}, pose), vx::argument_error,
                        says("3 coordinates"));
  BOOST_CHECK_EXCEPTION(map.add(points, vx::host_image<vx::rgb>({1, 3}), pose), vx::argument_error,
                        says("colours"));
  pose.translation().x() = NAN;
  BOOST_CHECK_EXCEPTION(map.add(points, {}, pose), vx::argument_error, says("pose"));
}

BOOST_AUTO_TEST_CASE(a_mosaic_puts_grids_where_their_poses_say) {
  yard seen{camera_at(1, {200, 150}, 200, -15), 0.4, {box_at(2.5, 5.05, {0.9, 0.6, 0.9})}};
  const Eigen::Isometry3d to_origin = pose_of(seen.eye).inverse();
  geometry::obstacle_finder find(device(), seen.rig(), {8, 0.1});
  geometry::obstacle_grid grid;
  geometry::grid_mosaic mosaic;
  BOOST_TEST(mosaic.whole().cells.empty());
  // From the start, and then from the crate's far right.
  const vx::synthetic::camera second =
      vx::synthetic::camera{seen.eye.size, 200, {6, -1, 9}}.turned(-135 * degree, -15 * degree);
  for (const vx::synthetic::camera& eye : {vx::synthetic::camera(seen.eye), second}) {
    seen.eye = eye;
    find(seen.disparity(), seen.plane(), grid);
    mosaic.add(grid.layout, grid.cells.download(), to_origin * pose_of(eye));
  }
  for (const int longest_side : {1000, 60}) {
    const geometry::occupancy_map map = mosaic.whole(longest_side);
    BOOST_TEST(std::max(map.cells.width(), map.cells.height()) <= longest_side);
    Eigen::AlignedBox2d taken;
    for (int row = 0; row < map.cells.height(); ++row)
      for (int column = 0; column < map.cells.width(); ++column)
        if (map.cells(column, row) == occupancy::occupied)
          taken.extend(map.layout.centre_of(column, row));
    BOOST_TEST((taken.min() - Eigen::Vector2d(5.05, -2.95)).norm() < 1.5 * map.layout.cell_size);
    BOOST_TEST((taken.max() - Eigen::Vector2d(5.95, -2.05)).norm() < 1.5 * map.layout.cell_size);
    // Only the second saw this, from behind the crate.
    const Eigen::Vector2i cell = map.layout.cell_at({7, -3.6}).value();
    BOOST_TEST(map.cells(cell.x(), cell.y()) == occupancy::free);
  }
}

BOOST_AUTO_TEST_CASE(tiny, *boost::unit_test::label("tiny")) {
  check_voxels_against_a_set(60, 256);
  geometry::voxel_map map(device(), any_rig, {1, 100, 1, 256});
  for (const unsigned seed : {1, 2, 3})
    map.add(random_points(150, 20, seed), {}, Eigen::Isometry3d::Identity());
  BOOST_TEST(map.has_forgotten());
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace geometry_maps_tests

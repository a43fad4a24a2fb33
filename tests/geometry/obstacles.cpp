#include <geometry/yards.hpp>
#include <support/device.hpp>
#include <support/draws.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/geometry/depth_pipeline.hpp>

namespace geometry_obstacles_tests {
namespace {

using namespace test;
using geometry::host_obstacle_grid;
namespace occupancy = geometry::occupancy;

host_obstacle_grid grid_of(const yard& seen, const geometry::obstacle_params& prm = {}) {
  geometry::obstacle_grid grid;
  geometry::obstacle_finder(device(), seen.rig(), prm)(seen.disparity(), seen.plane(), grid);
  return download(grid);
}

geometry::depth_pipeline pipeline_for(const yard& seen, geometry::depth_params prm = {}) {
  prm.wanted.obstacles = true;
  prm.stereo.check = false;
  return {device(), geometry::rectification{seen.rig(), seen.eye.size}, prm};
}

std::array<vx::host_image<std::uint8_t>, 2> pair_of(const yard& seen) {
  return {render(seen.all(), seen.eye), render(seen.all(), seen.eye.moved({seen.baseline, 0, 0}))};
}

/// From the rendered pair alone.
host_obstacle_grid matched_grid_of(const yard& seen) {
  const auto [left, right] = pair_of(seen);
  geometry::depth_pipeline::host_result out;
  pipeline_for(seen)(left, right, out);
  return out.grid;
}

int state_at(const host_obstacle_grid& grid, double x, double y) {
  const Eigen::Vector2i cell = grid.layout.cell_at({x, y}).value();
  return grid.cells(cell.x(), cell.y());
}

double height_at(const host_obstacle_grid& grid, double x, double y) {
  const Eigen::Vector2i cell = grid.layout.cell_at({x, y}).value();
  return grid.heights(cell.x(), cell.y());
}

auto count_of(const host_obstacle_grid& grid, std::uint8_t state) {
  return std::count(grid.cells.begin(), grid.cells.end(), state);
}

double range_ahead(const host_obstacle_grid& grid) {
  return grid.ranges(grid.ranges.width() / 2, 0);
}

void check_score(const grid_score& score, double least_free, double most_hidden_but_free) {
  BOOST_TEST_MESSAGE(score);
  BOOST_TEST(score.found == score.things);
  BOOST_TEST(score.occupied < 0.01 * score.in_sight);
  BOOST_TEST(score.free > least_free * score.in_sight);
  BOOST_TEST(score.hidden_but_free <= most_hidden_but_free * score.hidden);
}

/// Cubes at seven bearings, of which every other is about as far off as allowed. With a `ramp`, the
/// ground rises from half way.
yard with_cubes(yard seen, double side, double nearest, double farthest, unsigned seed,
                double ramp = 0) {
  draws between(seed);
  if (ramp != 0)
    seen.ground.push_back(ramp_at(farthest / 2, ramp));
  const double spacing = std::atan(seen.eye.size.width / 2.0 / seen.eye.focal) / 4.5;
  for (int i = -3; i <= 3; ++i) {
    const double bearing = (i + between(-0.1, 0.1)) * spacing;
    const double range = between(i % 2 == 0 ? 0.93 * farthest : nearest, farthest);
    const double ahead = range * std::cos(bearing);
    seen.things.push_back(box_at(range * std::sin(bearing), ahead, {side, side, side},
                                 std::max(ahead - farthest / 2, 0.0) * std::tan(ramp * degree),
                                 between(70, 190)));
  }
  return seen;
}

yard rover(vx::synthetic::scene things = {}) {
  return {camera_at(1, {400, 300}, 400, -10), 0.3, std::move(things)};
}

} // namespace

BOOST_AUTO_TEST_SUITE(obstacles)

BOOST_AUTO_TEST_CASE(a_car_finds_every_cube_of_30_cm_within_15_m_in_its_images) {
  const yard seen = with_cubes({camera_at(1.65, {640, 200}, 720, -7), 0.54}, 0.3, 7, 15, 1);
  const host_obstacle_grid grid = matched_grid_of(seen);
  check_score(seen.score(grid, 15), 0.85, 0.02);
  BOOST_TEST(grid.obstacles.size() == seen.things.size());
}

BOOST_AUTO_TEST_CASE(cameras_of_any_attitude) {
  const std::vector<std::array<double, 2>> attitudes{{-10, 0}, {-25, 20}, {-20, -90}, {-15, 180}};
  std::size_t turn = 0;
  for (const auto [pitch, roll] : attitudes)
    BOOST_TEST_CONTEXT("pitch " << pitch << ", roll " << roll) {
      const yard seen =
          with_cubes({camera_at(0.3, {360, 360}, 330, pitch, roll), 0.07}, 0.1, 1, 2.5, 2);
      geometry::obstacle_params prm;
      prm.variant = shape_in_turn(turn++);
      check_score(seen.score(grid_of(seen, prm), 2.5), 0.85, 0);
    }
  const yard below{camera_at(2, {200, 200}, 150, -90),
                   0.2,
                   {box_at(0.5, -0.8, {0.3, 0.3, 0.3}), box_at(-0.6, 0.4, {0.3, 0.3, 0.3})}};
  const host_obstacle_grid grid = grid_of(below);
  check_score(below.score(grid, 2), 0.75, 0);
  BOOST_TEST(state_at(grid, -0.65, -0.5) == occupancy::occupied);
}

BOOST_AUTO_TEST_CASE(the_list_and_the_ranges_have_true_lengths) {
  const host_obstacle_grid grid =
      grid_of(rover({box_at(-2, 8, {1, 1.4, 0.2}), box_at(0, 4.02, {0.6, 0.5, 0.2})}));
  BOOST_TEST_REQUIRE(grid.obstacles.size() == 2U);
  const geometry::obstacle &near = grid.obstacles[0], &far = grid.obstacles[1];
  const double cell = grid.layout.cell_size;
  BOOST_TEST(std::abs(near.distance - 4.02) < cell);
  BOOST_TEST(std::abs(near.height - 0.5) < 0.02);
  BOOST_TEST(std::abs(far.height - 1.4) < 0.04);
  BOOST_TEST((far.centre - Eigen::Vector2d(8, 2)).norm() < 2 * cell);
  BOOST_TEST((far.box.min() - Eigen::Vector2d(8, 1.5)).norm() < 1.5 * cell);
  BOOST_TEST((far.box.max() - Eigen::Vector2d(8.2, 2.5)).norm() < 1.5 * cell);
  BOOST_TEST(near.cells + far.cells == count_of(grid, occupancy::occupied));
  BOOST_TEST(std::abs(height_at(grid, 4.05, 0) - 0.5) < 0.02);

  for (int i = 0; i < grid.ranges.width(); ++i) {
    const double bearing = grid.bearing_of(i), range = grid.ranges(i, 0);
    BOOST_TEST_INFO("bearing " << bearing << ": " << range);
    if (std::abs(bearing) < std::atan(0.3 / 4.02))
      BOOST_TEST(std::abs(range - 4.02) < cell);
    else if (bearing > std::atan(1.5 / 8) && bearing < std::atan(2.5 / 8))
      BOOST_TEST(std::abs(range - 8 / std::cos(bearing)) < 1.5 * cell);
    else if (bearing < -0.15 && bearing > -0.4)
      BOOST_TEST(std::isinf(range));
    else
      BOOST_TEST((std::abs(bearing) < 0.5 || std::isnan(range)));
  }
}

BOOST_AUTO_TEST_CASE(a_ramp_is_free_whichever_part_gives_the_plane) {
  const yard seen = with_cubes(rover(), 0.3, 3, 10, 3, 10);
  const host_obstacle_grid grid = grid_of(seen);
  check_score(seen.score(grid, 10), 0.85, 0.01);

  yard bare = rover();
  bare.ground = seen.ground;
  BOOST_TEST(std::abs(height_at(grid_of(bare), 9, 0) - 4 * std::tan(10 * degree)) < 0.05);
  const Eigen::Vector3d normal(0, -std::cos(10 * degree), -std::sin(10 * degree));
  geometry::obstacle_grid on_ramp;
  geometry::obstacle_finder(device(), bare.rig())(
      bare.disparity(),
      {pose_of(bare.eye).linear().transpose() * normal, normal.dot(Eigen::Vector3d(0, -1, -5))},
      on_ramp);
  check_score(bare.score(download(on_ramp), 10), 0.85, 0);

  bare.ground.back() = ramp_at(5, 35);
  BOOST_TEST(std::abs(range_ahead(grid_of(bare)) - 5.3) < 0.3);
}

BOOST_AUTO_TEST_CASE(ground_that_falls_away_is_no_obstacle) {
  yard seen = rover({box_at(1, 8, {0.4, 0.5, 0.4}, -0.5)});
  seen.ground = {floor_up_to(4), ramp_at(4, -7)};
  const host_obstacle_grid grid = matched_grid_of(seen);
  check_score(seen.score(grid, 10), 0.7, 0.02);
  BOOST_TEST(grid.obstacles.size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_platform_and_a_drop_are_not_free_but_a_low_step_is) {
  const host_obstacle_grid platform = grid_of(rover({box_at(0, 4, {20, 0.25, 10})}));
  BOOST_TEST(std::abs(range_ahead(platform) - 4) < 0.1);
  yard edge = rover();
  edge.ground = {floor_up_to(4), box_at(0, 0, {100, 1, 100}, -1.4)};
  const host_obstacle_grid drop = grid_of(edge),
                           step = grid_of(rover({box_at(0, 4, {20, 0.05, 10})}));
  for (int ahead = 5; ahead < 12; ++ahead) {
    BOOST_TEST(state_at(platform, ahead, 0) != occupancy::free);
    BOOST_TEST(state_at(drop, ahead, 0) == occupancy::unknown);
    BOOST_TEST(state_at(step, ahead, 0) == occupancy::free);
  }
  BOOST_TEST(state_at(drop, 3.5, 0) == occupancy::free);
}

BOOST_AUTO_TEST_CASE(what_hangs_low_blocks_the_ground_below_it) {
  const yard seen = rover({box_at(0, 5.02, {3, 0.1, 0.5}, 0.7), box_at(0, 9, {3, 0.3, 0.3}, 2.2)});
  const host_obstacle_grid grid = grid_of(seen);
  BOOST_TEST(state_at(grid, 5.05, 0) == occupancy::occupied);
  BOOST_TEST(state_at(grid, 7, 0) == occupancy::free);
  BOOST_TEST(grid.obstacles.size() == 1U);
  geometry::obstacle_params low_robot;
  low_robot.max_height = 0.5;
  BOOST_TEST(state_at(grid_of(seen, low_robot), 5.05, 0) == occupancy::free);
}

BOOST_AUTO_TEST_CASE(thresholds_follow_the_error_of_the_depth) {
  // Errors of 0.4 pixels lift the far ground by more than min_height.
  const yard seen{camera_at(1, {400, 300}, 800, -8), 0.1};
  vx::host_image<float> disparity = seen.disparity();
  std::mt19937 random(1);
  for (float& value : disparity)
    value += random() % 2 == 0 ? 0.4F : -0.4F;
  geometry::obstacle_params prm;
  prm.min_height = 0.03;
  const auto occupied_with = [&](double error) {
    prm.disparity_error = error;
    geometry::obstacle_grid grid;
    geometry::obstacle_finder(device(), seen.rig(), prm)(disparity, seen.plane(), grid);
    return count_of(download(grid), occupancy::occupied);
  };
  BOOST_TEST(occupied_with(1) == 0);
  BOOST_TEST(occupied_with(0.01) > 100);
  // Beyond 4.8 m the error of a height is above min_height, so nothing is known to be clear.
  prm.disparity_error = 0.5;
  const host_obstacle_grid exact = grid_of(seen, prm);
  BOOST_TEST(state_at(exact, 4.5, 0) == occupancy::free);
  BOOST_TEST(state_at(exact, 5.1, 0) == occupancy::unknown);
}

BOOST_AUTO_TEST_CASE(a_wall_that_hides_the_ground_is_an_obstacle) {
  const yard open{camera_at(1, {240, 160}, 200, -10), 0.3};
  yard walled = open;
  walled.things = {box_at(0, 1.22, {20, 5, 1})};
  const auto [left, right] = pair_of(open);
  const auto [wall_left, wall_right] = pair_of(walled);
  geometry::depth_pipeline see = pipeline_for(open);
  geometry::depth_pipeline::host_result out;
  see(left, right, out);
  for (const bool remembers : {true, false}) {
    see(wall_left, wall_right, out);
    BOOST_TEST(!out.ground);
    BOOST_TEST(count_of(out.grid, occupancy::free) == 0);
    BOOST_TEST(std::abs(range_ahead(out.grid) - 1.22) < 0.15);
    BOOST_TEST(std::isnan(out.grid.obstacles.at(0).height) == !remembers);
    see.reset();
  }
}

BOOST_AUTO_TEST_CASE(what_is_masked_or_filled_in_is_unknown_within_any_budget) {
  const yard seen{camera_at(1, {240, 160}, 200, -10), 0.3};
  const auto [left, right] = pair_of(seen);
  // The left pixels that the right mask hides find no match.
  vx::host_image<std::uint8_t> mask(left.size(), 1), right_mask = mask;
  for (int y = 85; y < 135; ++y) {
    std::fill_n(mask.row(y) + 150, 60, 0);
    std::fill_n(right_mask.row(y), 100, 0);
  }
  geometry::depth_params prm;
  prm.stereo.matching().fill = true;
  prm.obstacles.range = 5;
  prm.obstacles.cell_size = 0.1;
  geometry::depth_pipeline::host_result out, in_turns;
  pipeline_for(seen, prm)({left, mask}, {right, right_mask}, out);
  BOOST_TEST(out.filled.empty());
  BOOST_TEST(std::isfinite(out.disparity(80, 110)));
  BOOST_TEST(state_at(out.grid, 3, 0.6) == occupancy::unknown);
  BOOST_TEST(state_at(out.grid, 3, -0.9) == occupancy::unknown);
  BOOST_TEST(state_at(out.grid, 1.85, 0) == occupancy::free);

  prm.stereo.matching().memory_budget = 4 << 20;
  geometry::depth_pipeline tight = pipeline_for(seen, prm);
  BOOST_TEST(!tight.stays_on_device(left.size()));
  tight({left, mask}, {right, right_mask}, in_turns);
  BOOST_TEST(std::equal(out.grid.cells.begin(), out.grid.cells.end(), in_turns.grid.cells.begin()));
}

BOOST_AUTO_TEST_CASE(memory_is_as_forecast_and_bad_input_is_refused) {
  const yard seen = rover();
  const vx::context ctx = fresh_count();
  geometry::obstacle_finder find(ctx, seen.rig());
  geometry::obstacle_grid grid;
  const vx::host_image<float> disparity = seen.disparity();
  find(disparity, seen.plane(), grid);
  BOOST_TEST(ctx.peak_bytes() == geometry::obstacle_finder::device_bytes(seen.rig(), {}));
  BOOST_CHECK_EXCEPTION(find(vx::host_image<float>({3, 3}), seen.plane(), grid), vx::argument_error,
                        says("3x3"));
  BOOST_CHECK_EXCEPTION(find(disparity, {{0, 0, 0}, 1}, grid), vx::argument_error, says("normal"));
  BOOST_CHECK_EXCEPTION(find.set_params({100, 0.01}), vx::argument_error, says("in cells"));
  BOOST_CHECK_EXCEPTION(find.set_params({0, 0, 1, 0.5}), vx::argument_error, says("max_height"));
}

BOOST_AUTO_TEST_CASE(tiny, *boost::unit_test::label("tiny")) {
  const yard seen{camera_at(1, {40, 30}, 40, -25), 1, {box_at(0, 2.1, {0.8, 0.9, 0.2})}};
  geometry::obstacle_params prm{4, 0.5, 0.3};
  prm.bearings = 36;
  prm.variant = vx::kernel_variant::portable;
  const host_obstacle_grid grid = grid_of(seen, prm);
  BOOST_TEST(grid.obstacles.size() == 1U);
  BOOST_TEST(std::abs(range_ahead(grid) - 2.25) < 0.1);
  BOOST_TEST(count_of(grid, occupancy::free) > 0);
}

// The figures of the performance page.
BOOST_AUTO_TEST_CASE(many_rigs, *boost::unit_test::disabled()) {
  struct trial {
    const char* name;
    yard rig;
    double side, nearest, farthest;
  };
  for (const trial& each :
       {trial{"car", {camera_at(1.65, {1242, 375}, 720), 0.54}, 0.3, 6.5, 15},
        trial{"rover", {camera_at(1.2, {640, 480}, 500, -8, 4), 0.3}, 0.3, 3, 15},
        trial{"narrow", {camera_at(1, {1280, 720}, 700, -5), 0.12}, 0.3, 2.5, 15},
        trial{"indoor", {camera_at(0.3, {640, 480}, 400, -10, -6), 0.075}, 0.1, 0.7, 3}})
    for (const double ramp : {0, 7}) {
      grid_score sum;
      for (unsigned seed = 31; seed < 37; ++seed) {
        const yard seen = with_cubes(each.rig, each.side, each.nearest, each.farthest, seed, ramp);
        sum += seen.score(matched_grid_of(seen), each.farthest);
      }
      BOOST_TEST_MESSAGE(each.name << ", ramp of " << ramp << ": " << sum);
      BOOST_TEST(sum.occupied < 0.01 * sum.in_sight);
      BOOST_TEST(sum.found == sum.things);
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace geometry_obstacles_tests

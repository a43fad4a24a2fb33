#include <support/errors.hpp>

#include <viennacl_ext/tracking/homography.hpp>
#include <viennacl_ext/tracking/tracker.hpp>

#include <functional>
#include <random>

namespace tracking_tracks_tests {
namespace {

namespace vx = viennacl_ext;
namespace tracking = vx::tracking;
using boost::test_tools::tolerance;
using test::says;

tracking::blob spot(int x, int y, int side = 9) {
  return {side * side, 1.0 * x, 1.0 * y, {x - side / 2, y - side / 2, {side, side}}};
}

std::string told(const std::vector<tracking::track>& tracks) {
  std::string text;
  for (const tracking::track& each : tracks)
    text += vx::concat(each.id, ' ', to_string(each.state), ' ', std::lround(each.x), ';');
  return text;
}

} // namespace

BOOST_AUTO_TEST_SUITE(tracks)

BOOST_AUTO_TEST_CASE(the_assignment_is_the_cheapest_of_all) {
  std::mt19937 random(1);
  for (int trial = 0; trial < 2000; ++trial) {
    const int rows = trial % 7, columns = trial / 7 % 7;
    const double idle = 14;
    std::array<std::array<double, 6>, 6> costs{};
    for (auto& row : costs)
      for (double& cost : row)
        cost = random() % 4 == 0 ? HUGE_VAL : static_cast<double>(random() % 20);
    const std::function<double(int, int)> cheapest = [&](int row, int taken) {
      double best = row == rows ? 0 : idle + cheapest(row + 1, taken);
      for (int column = 0; row < rows && column < columns; ++column)
        if ((taken >> column & 1) == 0)
          best = std::min(best, costs[row][column] + cheapest(row + 1, taken | 1 << column));
      return best;
    };

    std::vector<tracking::detail::row_choices> choices(rows);
    for (int row = 0; row < rows; ++row)
      for (int column = 0; column < columns; ++column)
        choices[row].emplace_back(column, costs[row][column]);
    const std::vector<int> chosen =
        tracking::detail::shortest_augmenting_paths(choices, columns, idle);
    double sum = 0;
    for (int row = 0; row < rows; ++row) {
      sum += chosen[row] < 0 ? idle : costs[row][chosen[row]];
      BOOST_TEST_REQUIRE(
          (chosen[row] < 0 || std::count(chosen.begin(), chosen.end(), chosen[row]) == 1));
    }
    BOOST_TEST_REQUIRE(sum == cheapest(0, 0));
  }
}

BOOST_AUTO_TEST_CASE(the_tree_finds_what_a_look_at_every_blob_finds) {
  std::mt19937 random(2);
  const auto below = [&](int limit) { return static_cast<int>(random() % limit); };
  for (int trial = 0; trial < 300; ++trial) {
    std::vector<tracking::blob> blobs(trial);
    for (tracking::blob& each : blobs)
      each = spot(below(200), below(1 + trial % 100), 1 + 2 * below(12));
    const tracking::detail::blob_tree tree(blobs);
    const int x = below(200), y = below(100), radius = below(80);
    std::vector<int> around;
    tree.add_around(x, y, around);
    std::vector<tracking::detail::blob_tree::neighbour> expected;
    for (int i = 0; i < trial; ++i) {
      const double across = std::abs(blobs[i].x - x), down = std::abs(blobs[i].y - y);
      if (across * across + down * down <= radius * radius)
        expected.emplace_back(across * across + down * down, i);
      if (2 * std::max(across, down) <= blobs[i].box.size.width + 1)
        BOOST_TEST_REQUIRE(std::count(around.begin(), around.end(), i) == 1);
    }
    std::sort(expected.begin(), expected.end());
    expected.resize(std::min<std::size_t>(expected.size(), 7));
    auto found = tree.nearest(x, y, radius, 7);
    std::sort(found.begin(), found.end());
    BOOST_TEST_REQUIRE((found == expected));
  }
}

BOOST_AUTO_TEST_CASE(a_crowd_keeps_its_ids_while_some_leave) {
  std::mt19937 random(3);
  for (const int side : {20, 50, 120}) {
    std::vector<tracking::blob> crowd;
    crowd.reserve(vx::extent{side, side}.pixels());
    for (int i = 0; i < side * side; ++i)
      crowd.push_back(spot(12 * (i % side) + static_cast<int>(random() % 4),
                           12 * (i / side) + static_cast<int>(random() % 4), 3));
    std::shuffle(crowd.begin(), crowd.end(), random);
    tracking::tracker follow{tracking::tracker_params({12 * side, 12 * side})};
    for (int frame = 0; frame < 5; ++frame) {
      std::size_t kept = 0;
      for (const tracking::track& each : follow(crowd, frame))
        kept += each.is_visible() && each.id <= static_cast<int>(crowd.size()) &&
                each.box == crowd[each.id - 1].box;
      BOOST_TEST(kept == crowd.size());
      crowd.resize(crowd.size() * 9 / 10);
      for (tracking::blob& each : crowd)
        each = spot(each.box.x + 3, each.box.y + 2, 3);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_touch_goes_down_moves_is_missed_and_goes_up) {
  tracking::tracker follow;
  BOOST_TEST(told(follow({spot(10, 10)}, 5)) == "1 down 10;");
  const auto moved = follow({spot(35, 5)}, 5.5);
  BOOST_TEST(
      (told(moved) == "1 moved 35;" && moved[0].velocity_x == 50 && moved[0].velocity_y == -10));
  BOOST_TEST(told(follow({}, 6)) == "1 missing 35;");
  BOOST_TEST(told(follow({spot(135, -15)}, 7.5)) == "1 moved 135;");
  for (const double time : {7.51, 7.52, 7.53})
    BOOST_TEST(told(follow({}, time)) == "1 missing 135;");
  BOOST_TEST(told(follow({}, 7.54)) == "1 up 135;");
  BOOST_TEST(told(follow({spot(135, -15)}, 7.55)) == "2 down 135;");
  for (const double time : {7.55, 1.0, double{NAN}})
    BOOST_CHECK_EXCEPTION(follow({}, time), vx::argument_error, says("later than the last"));
  BOOST_TEST(told(follow.finish()) == "2 up 135;");
  BOOST_TEST(follow({}, 0).empty());
}

BOOST_AUTO_TEST_CASE(a_lift_and_a_press_in_one_frame_get_different_ids) {
  tracking::tracker follow;
  follow({spot(10, 10), spot(30, 10)}, 0);
  BOOST_TEST(told(follow({spot(30, 10), spot(50, 10)}, 1)) == "1 missing 10;2 moved 30;3 down 50;");
  BOOST_TEST(told(follow({spot(30, 10), spot(200, 10)}, 2)) ==
             "1 missing 10;2 moved 30;3 missing 50;4 down 200;");
}

BOOST_AUTO_TEST_CASE(a_finger_may_turn_back_at_speed) {
  tracking::tracker follow;
  double time = 0;
  for (const int x : {100, 120, 140, 160, 140, 120, 140})
    BOOST_TEST(follow({spot(x, 10)}, ++time).size() == 1U);
}

BOOST_AUTO_TEST_CASE(a_merge_that_lasts_becomes_one_track) {
  tracking::tracker_params prm;
  prm.merge_grace = 2;
  prm.grace = 0;
  tracking::tracker follow(prm);
  for (const double time : {0, 1})
    follow({spot(10, 10), spot(20, 10)}, time);
  for (const double time : {2, 3})
    BOOST_TEST(told(follow({spot(14, 10, 19)}, time)) == "1 merged 9;2 merged 19;");
  BOOST_TEST(told(follow({spot(13, 10, 19)}, 4)) == "1 moved 13;2 up 19;");
}

BOOST_AUTO_TEST_CASE(a_homography_is_recovered_with_its_derivative) {
  const auto truth = [](double x, double y) {
    const double depth = 1 + 3e-4 * x - 2e-4 * y;
    return vx::position{static_cast<float>((1.1 - 6e-4 * x + 1e-4 * y) / depth),
                        static_cast<float>((5e-5 * x + 1e-3 * y - 0.1) / depth)};
  };
  std::vector<tracking::calibration_point> points;
  for (const vx::position at :
       {vx::position{100, 90}, {1800, 60}, {1700, 1000}, {50, 950}, {900, 400}}) {
    points.push_back({at, truth(at.x, at.y)});
    if (points.size() < 4) {
      BOOST_CHECK_EXCEPTION(tracking::homography{points}, vx::argument_error, says("at least 4"));
      continue;
    }
    const tracking::homography map(points);
    BOOST_TEST(map(333, 777)[0] == truth(333, 777).x, tolerance(1e-5));
    BOOST_TEST(map(333, 777)[1] == truth(333, 777).y, tolerance(1e-5));
    BOOST_TEST(map.step_at(333, 777, 4, 2)[0] == truth(335, 778).x - truth(331, 776).x,
               tolerance(1e-3));
    BOOST_TEST(map.area_ratio(333, 777) < 0);
  }
  BOOST_TEST((tracking::homography(vx::extent{4, 2})(-0.5, 1.5) == std::array{0.0, 1.0}));

  const auto refuses = [](const std::array<vx::position, 4>& seen) {
    BOOST_CHECK_EXCEPTION(
        tracking::homography(
            {{seen[0], {0, 0}}, {seen[1], {1, 0}}, {seen[2], {1, 1}}, {seen[3], {0, 1}}}),
        vx::argument_error, says("calibration points"));
  };
  refuses({{{0, 0}, {5, 5}, {9, 9}, {0, 9}}});
  refuses({{{0, 0}, {9, 0}, {1, 8}, {7, 9}}});
  refuses({{{0, 0}, {9, 0}, {9, NAN}, {0, 9}}});
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace tracking_tracks_tests

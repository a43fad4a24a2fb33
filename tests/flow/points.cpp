#include <flow/scenes.hpp>

#include <viennacl_ext/flow/point_tracker.hpp>

#include <set>

namespace flow_points_tests {
namespace {

using namespace test;
using vx::flow::point, vx::flow::point_tracker, vx::flow::tracked_point;
using points = std::vector<tracked_point>;

constexpr vx::extent size{200, 140};

point_tracker tracker(int corners, vx::kernel_variant variant = vx::kernel_variant::automatic) {
  return point_tracker(device(), {corners, 1, {}, variant});
}

double gap(point a, point b) {
  return std::hypot(a.x - b.x, a.y - b.y);
}

point place(const tracked_point& own) {
  return {own.x, own.y};
}

template <typename Condition>
int count(const points& all, Condition condition) {
  return static_cast<int>(std::count_if(all.begin(), all.end(), condition));
}

int followed(const points& all) {
  return count(all, [](const tracked_point& each) { return each.age > 0; });
}

bool covers(vx::rectangle part, point at) {
  return at.x >= part.x && at.x < part.x + part.size.width && at.y >= part.y &&
         at.y < part.y + part.size.height;
}

bytes painted(bytes frame, vx::rectangle part, std::uint8_t value) {
  for (int y = 0; y < part.size.height; ++y)
    std::fill_n(frame.row(part.y + y) + part.x, part.size.width, value);
  return frame;
}

} // namespace

BOOST_AUTO_TEST_SUITE(point_tracks)

BOOST_AUTO_TEST_CASE(a_tiny_sequence, *boost::unit_test::label("tiny")) {
  for (const vx::kernel_variant variant : shapes()) {
    point_tracker track = tracker(3, variant);
    const bytes mask = painted(bytes({28, 24}, 1), {0, 0, {3, 3}}, 0);
    track.next({texture(mask.size()), mask});
    const std::int64_t own = track.add({{14, 12}, {-0.5F, 23.5F}});
    const points found = track.next(texture(mask.size(), {1, -1}));
    BOOST_TEST(count(found, [&](const tracked_point& each) {
                 return each.id == own && gap(place(each), {15, 11}) < 0.1;
               }) == 1);
  }
}

BOOST_AUTO_TEST_CASE(ids_stay_with_their_points_and_corners_are_replenished) {
  constexpr int wanted = 80;
  constexpr flow_vector step{17.3F, -4.6F};
  for (const vx::kernel_variant variant : shapes()) {
    point_tracker track = tracker(wanted, variant);
    std::map<std::int64_t, std::pair<point, int>> starts;
    points now;
    for (int time = 0; time < 7; ++time) {
      const std::int64_t last_id = starts.empty() ? 0 : starts.rbegin()->first;
      now = track.next(texture(size, {step.x * time, step.y * time}));
      BOOST_TEST(static_cast<int>(now.size()) == wanted);
      BOOST_TEST(followed(now) >= (time > 0 ? 0.8 * wanted : 0));
      BOOST_TEST(std::is_sorted(now.begin(), now.end(),
                                [](const auto& a, const auto& b) { return a.id < b.id; }));
      for (const tracked_point& each : now) {
        const auto [start, born] =
            starts.emplace(each.id, std::pair(place(each), time)).first->second;
        BOOST_TEST(each.age == time - born);
        BOOST_TEST((each.id > last_id) == (each.age == 0));
        BOOST_TEST(each.motion.is_known() == (each.age > 0));
        BOOST_TEST(!((each.motion - step).length() > 0.35));
        BOOST_TEST(gap(place(each), {start.x + step.x * each.age, start.y + step.y * each.age}) <
                   0.6);
      }
    }
    BOOST_TEST(starts.rbegin()->first == static_cast<std::int64_t>(starts.size()));
    // The strip that has come into view is filled too.
    for (const int left : {0, 50, 100, 150})
      for (const int top : {0, 70})
        BOOST_TEST(count(now, [&](const tracked_point& each) {
                     return covers({left, top, {50, 70}}, place(each));
                   }) >= 4);
  }
}

BOOST_AUTO_TEST_CASE(the_strongest_corners_are_taken_and_no_edge_or_noise) {
  bytes frame = noise<std::uint8_t>({480, 300}, 3, 6);
  const vx::rectangle bright{30, 40, {130, 200}}, faint{300, 50, {140, 190}};
  frame = painted(painted(frame, bright, 200), faint, 60);
  const auto corners_of = [](const points& found, vx::rectangle box) {
    return count(found, [&](const tracked_point& each) {
      const auto near_an_end = [](float at, int first, int side) {
        return std::abs(std::abs(at - first - (side - 1) / 2.0) - side / 2.0) < 3;
      };
      return near_an_end(each.x, box.x, box.size.width) &&
             near_an_end(each.y, box.y, box.size.height);
    });
  };
  for (const vx::kernel_variant variant : shapes()) {
    const points all = tracker(500, variant).next(frame), best = tracker(4, variant).next(frame);
    BOOST_TEST(all.size() == 8U);
    BOOST_TEST(corners_of(all, bright) + corners_of(all, faint) == 8);
    BOOST_TEST(corners_of(best, bright) == 4);
  }
}

BOOST_AUTO_TEST_CASE(a_drive_agrees_with_its_truth) {
  const vx::synthetic::flow_frames drive = vx::synthetic::street_drive({400, 200});
  for (const vx::kernel_variant variant : shapes()) {
    point_tracker track = tracker(400, variant);
    const points before = track.next(drive.first), after = track.next(drive.second);
    const auto error = [&](const tracked_point& each) {
      const tracked_point& start = before.at(each.id - 1);
      return (each.motion - drive.truth(static_cast<int>(start.x), static_cast<int>(start.y)))
          .length();
    };
    const int good =
        count(after, [&](const auto& each) { return each.age > 0 && error(each) < 0.5; });
    BOOST_TEST(good > 0.75 * before.size());
    BOOST_TEST(count(after, [&](const auto& each) { return each.age > 0 && error(each) > 3; }) <=
               4);
  }
}

BOOST_AUTO_TEST_CASE(a_large_frame_and_a_change_of_light) {
  constexpr vx::extent wide{1700, 120};
  bytes later = texture(wide, {-150.4F, 9.7F});
  for (std::uint8_t& pixel : later)
    pixel = pixel * 3 / 4 + 5;
  const std::vector<point> found = tracker(0)(texture(wide), later, {{900.25F, 60.5F}, {400, 30}});
  BOOST_TEST(gap(found[0], {749.85F, 70.2F}) < 0.15);
  BOOST_TEST(gap(found[1], {249.6F, 39.7F}) < 0.15);
}

BOOST_AUTO_TEST_CASE(a_small_thing_is_followed_before_a_still_scene) {
  point_tracker track = tracker(0);
  const auto frame = [](int time) {
    return with_patch(texture(size), {20 + time * (time + 3), 60 + 2 * time, {12, 12}});
  };
  BOOST_TEST(track.next(frame(0)).empty());
  BOOST_TEST(track.add({{26, 66}, {150, 30}}) == 1);
  for (int time = 1; time < 6; ++time) {
    const points found = track.next(frame(time));
    BOOST_REQUIRE(found.size() == 2);
    BOOST_TEST(found[0].is_given == 1);
    BOOST_TEST(gap(place(found[0]), {26.0F + time * (time + 3), 66.0F + 2 * time}) < 0.3);
    BOOST_TEST(gap(place(found[1]), {150, 30}) < 0.01);
  }
}

BOOST_AUTO_TEST_CASE(what_cannot_be_told_is_lost) {
  const vx::rectangle cover{120, 20, {60, 50}}, plain{20, 20, {70, 100}};
  const auto scene = [&](int shift) {
    const bytes flat =
        painted(texture(size, {1.0F * shift, 0}), {plain.x + shift, plain.y, plain.size}, 90);
    return painted(flat, {55 + shift, 20, {35, 100}}, 160);
  };
  const std::vector<point> given{{110, 100}, {150, 45}, {35, 70}, {55, 70},
                                 {198, 100}, {-3, 5},   {NAN, 1}, {5, INFINITY}};
  for (const vx::kernel_variant variant : shapes()) {
    const std::vector<point> found =
        tracker(9, variant)(scene(0), with_patch(scene(4), cover), given);
    BOOST_TEST(gap(found[0], {114, 100}) < 0.1);
    // Hidden, plain, on a straight edge, leaving, and never within the frame.
    for (std::size_t i = 1; i < given.size(); ++i)
      BOOST_TEST(std::isnan(found[i].x + found[i].y), "point " << i);
  }
}

BOOST_AUTO_TEST_CASE(a_chessboard_is_not_followed_a_period_off) {
  constexpr flow_vector step{2.25F, 1};
  for (const int side : {14, 18}) {
    point_tracker track = tracker(100);
    points found;
    for (int time = 0; time < 3; ++time) {
      found = track.next(
          vx::synthetic::detail::for_each_pixel<std::uint8_t>({320, 240}, [&](double x, double y) {
            const auto wave = [&](double at) {
              return std::clamp(side * std::sin(M_PI * at / side) / 4, -1.0, 1.0);
            };
            return std::lround(128 + 90 * wave(x - step.x * time) * wave(y - step.y * time));
          }));
      BOOST_TEST(
          count(found, [&](const auto& each) { return (each.motion - step).length() > 1; }) == 0);
    }
    BOOST_TEST(followed(found) > 70);
  }
}

BOOST_AUTO_TEST_CASE(a_cut_ends_the_tracks) {
  point_tracker track = tracker(300);
  BOOST_TEST(track.next(texture(size)).size() > 200U);
  const points after = track.next(texture(size, {}, 5));
  BOOST_TEST(after.size() > 200U);
  BOOST_TEST(followed(after) == 0);
}

BOOST_AUTO_TEST_CASE(no_point_is_under_a_mask) {
  const vx::rectangle hidden{100, 30, {60, 80}};
  const bytes mask = painted(bytes(size, 1), hidden, 0);
  point_tracker track = tracker(200);
  for (int time = 0; time < 3; ++time) {
    const points found = track.next({with_patch(texture(size, {8.0F * time, 0}), hidden), mask});
    BOOST_TEST(followed(found) >= (time > 0 ? 120 : 0));
    for (const tracked_point& each : found) {
      BOOST_TEST(!covers(hidden, place(each)));
      BOOST_TEST(!((each.motion - flow_vector{8, 0}).length() > 1));
    }
  }
}

BOOST_AUTO_TEST_CASE(corners_that_gather_make_room_and_given_points_stay) {
  const auto frame = [](int time) {
    vx::synthetic::scene wall{{vx::synthetic::shape::box, {0, 0, 5}, {40, 40, 1}}};
    return render(wall, vx::synthetic::camera{size, 300, {0, 0, 4 - 4 * std::pow(1.1, time)}});
  };
  point_tracker track = tracker(60);
  track.next(frame(0));
  track.add({{120, 80}, {121, 80}});
  points found;
  for (int time = 1; time < 12; ++time)
    found = track.next(frame(time));
  BOOST_TEST(count(found, [](const auto& each) { return each.is_given; }) == 2);
  BOOST_TEST(count(found, [](const auto& each) {
               return !covers({50, 35, {100, 70}}, place(each));
             }) >= 10);
  for (const tracked_point& one : found)
    BOOST_TEST(count(found, [&](const auto& other) {
                 return one.is_given == 0 && other.id < one.id && gap(place(one), place(other)) < 3;
               }) == 0);
}

BOOST_AUTO_TEST_CASE(a_sequence_allocates_nothing_and_may_ask_for_more) {
  const vx::context ctx = fresh_count();
  point_tracker track(ctx, {30});
  vx::image<tracked_point> slots;
  track.next(texture(size), slots);
  track.next(texture(size, {1, 0}), slots);
  const std::size_t held = ctx.allocated_bytes();
  track.next(texture(size, {2, 0}), slots);
  BOOST_TEST(ctx.allocated_bytes() == held);
  BOOST_TEST(slots.download()(0, 0).age == 2);
  track.set_params({90});
  const points more = track.next(texture(size, {3, 0}));
  BOOST_TEST(more.size() == 90U);
  BOOST_TEST(more[0].age == 3);
}

BOOST_AUTO_TEST_CASE(a_refused_call_leaves_the_sequence) {
  point_tracker track = tracker(20);
  BOOST_CHECK_EXCEPTION(track.add({{1, 1}}), vx::argument_error, says("give the first to next"));
  track.next(texture(size));
  for (const point outside : {point{200, 5}, point{5, -1}, point{NAN, 5}, point{5, NAN}})
    BOOST_CHECK_EXCEPTION(track.add({outside}), vx::argument_error, says("not within the frame"));
  BOOST_CHECK_EXCEPTION(track.next(texture({30, 30})), vx::argument_error, says("30x30"));
  BOOST_TEST(followed(track.next(texture(size))) == 20);
  for (const vx::extent tiny : {vx::extent{1, 1}, vx::extent{9, 2}}) {
    track.reset();
    track.next(texture(tiny));
    track.add({{0, 0}});
    BOOST_TEST(track.next(bytes(tiny)).empty());
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace flow_points_tests

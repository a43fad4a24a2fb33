#include <geometry/rigs.hpp>
#include <support/device.hpp>
#include <support/draws.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/geometry/odometry.hpp>

namespace geometry_odometry_tests {
namespace {

using namespace test;
using geometry::odometry_status;
using vx::synthetic::camera;
using vx::synthetic::scene;
using bytes = vx::host_image<std::uint8_t>;

constexpr double baseline = 0.5;
constexpr camera start{{480, 200}, 330}, small{{280, 150}, 200};
constexpr auto box = vx::synthetic::shape::box;

geometry::odometry_params narrow() {
  geometry::odometry_params prm;
  prm.stereo.disparities = 64;
  return prm;
}

template <typename T>
geometry::odometry_step show(geometry::odometry<T>& follow, const scene& bodies, const camera& eye,
                             double time = 0) {
  using sample = std::conditional_t<std::is_void_v<T>, std::uint8_t, T>;
  const auto seen = [&](const camera& from) {
    return converted<sample>(render(bodies, from, time), [](int value) {
      return sizeof(sample) == 1 ? value : 200 * value + 9;
    });
  };
  return follow.next(seen(eye), seen(eye.moved({baseline, 0, 0})));
}

void check_close(const Eigen::Isometry3d& found, const Eigen::Isometry3d& truth, double metres,
                 double degrees) {
  const Eigen::Isometry3d miss = truth.inverse() * found;
  BOOST_TEST_MESSAGE("off by " << miss.translation().norm() << " m and "
                               << degrees_of(miss.linear()) << " degrees");
  BOOST_TEST(miss.translation().norm() < metres);
  BOOST_TEST(degrees_of(miss.linear()) < degrees);
}

} // namespace

BOOST_AUTO_TEST_SUITE(odometry)

BOOST_AUTO_TEST_CASE(a_lorry_that_fills_a_fifth_is_outvoted_and_marked) {
  const camera later = start.moved({0.08, -0.03, 0.6}).turned(0.03, -0.012, 0.02);
  for (const vx::synthetic::vec3 velocity :
       {vx::synthetic::vec3{0.25, 0, 0}, {-0.1, 0, 0.6}, {0, 0, -0.4}}) {
    const vx::synthetic::body lorry{
        vx::synthetic::shape::box, {2.2, 0.2, 6.3}, {1.4, 1.3, 0.5}, 150, velocity};
    scene bodies = still_street();
    bodies.push_back(lorry);
    geometry::odometry follow(device(), rig_of(start, baseline), narrow());
    BOOST_TEST((show(follow, bodies, start).status == odometry_status::started));
    const geometry::odometry_step step = show(follow, bodies, later, 1);
    check_close(step.pose.value(), pose_of(later), 0.004, 0.015);

    vx::image<std::uint8_t> moving;
    follow.mark_moving(moving);
    const bytes mask = moving.download();
    const auto on_lorry = true_disparity({lorry}, later, baseline, 1);
    double lorry_pixels = 0, hits = 0, false_alarms = 0;
    for (std::size_t i = 0; i < start.size.pixels(); ++i) {
      const bool moves = on_lorry.data()[i] > 0;
      lorry_pixels += moves;
      (moves ? hits : false_alarms) += mask.data()[i] == 255;
    }
    const auto all = static_cast<double>(start.size.pixels());
    BOOST_TEST_MESSAGE("moving " << lorry_pixels / all << ", found " << hits / lorry_pixels
                                 << ", false " << false_alarms / (all - lorry_pixels));
    BOOST_TEST(lorry_pixels / all >= 0.2);
    BOOST_TEST(hits / lorry_pixels > 0.8);
    BOOST_TEST(false_alarms / (all - lorry_pixels) < 0.02);
  }
}

using depths = std::tuple<std::uint8_t, std::uint16_t>;

BOOST_AUTO_TEST_CASE_TEMPLATE(poses_chain_and_their_errors_fit_the_covariance, T, depths) {
  geometry::odometry<T> follow(device(), rig_of(start, baseline), narrow());
  camera eye = start;
  geometry::odometry_step step = show(follow, still_street(), eye);
  double squares = 0;
  const int steps = 5;
  for (int i = 0; i < steps; ++i) {
    const camera before =
        std::exchange(eye, eye.moved({0.02 * i, 0, 0.1 * i}).turned(-0.02 * i, 0.01, -0.01));
    step = show(follow, still_street(), eye);
    const geometry::ego_motion found = step.motion.value();
    const Eigen::Isometry3d truth = pose_of(before).inverse() * pose_of(eye);
    const Eigen::AngleAxisd turn(found.transform.linear() * truth.linear().transpose());
    Eigen::Matrix<double, 6, 1> miss;
    miss << found.transform.translation() - truth.translation(), turn.angle() * turn.axis();
    squares += (miss.array().square() / found.covariance.diagonal().array()).mean() / steps;
  }
  check_close(step.pose.value(), pose_of(eye), 0.008, 0.03);
  BOOST_TEST_MESSAGE("errors are " << std::sqrt(squares) << " of those stated");
  BOOST_TEST(squares > 1.0 / 9);
  BOOST_TEST(squares < 9);
}

BOOST_AUTO_TEST_CASE(too_little_texture_is_lost_and_the_gap_is_bridged) {
  geometry::odometry follow(device(), rig_of(start, baseline), narrow());
  bytes stripes(start.size), ramp(start.size);
  for (int y = 0; y < start.size.height; ++y)
    for (int x = 0; x < start.size.width; ++x) {
      stripes(x, y) = static_cast<std::uint8_t>(y * y % 200);
      ramp(x, y) = static_cast<std::uint8_t>(x / 4 + y / 3);
    }
  const bytes plain(start.size, 90);
  unsigned seed = 0;
  const auto dark = [&] { return noise<std::uint8_t>(start.size, ++seed, 6); };
  const auto is_lost = [&](const bytes& left, const bytes& right) {
    const geometry::odometry_step step = follow.next(left, right);
    return step.status == odometry_status::lost && !step.pose && !step.motion;
  };

  BOOST_TEST(show(follow, still_street(), start).pose.has_value());
  for (int repeat = 0; repeat < 2; ++repeat)
    BOOST_TEST(is_lost(dark(), dark()));
  for (const bytes& blank : {plain, plain, stripes, stripes, ramp, ramp})
    BOOST_TEST(is_lost(blank, blank));
  vx::image<std::uint8_t> moving;
  follow.mark_moving(moving);
  BOOST_TEST(same_pixels(moving.download(), bytes(start.size)));

  const camera later = start.moved({0, 0, 1});
  const geometry::odometry_step step = show(follow, still_street(), later);
  BOOST_TEST((step.status == odometry_status::tracked));
  check_close(step.pose.value(), pose_of(later), 0.006, 0.02);

  follow.reset();
  BOOST_TEST(is_lost(plain, plain));
  const scene elsewhere{{vx::synthetic::shape::box, {0, 0, 7}, {30, 30, 1}}};
  BOOST_TEST((show(follow, elsewhere, start).status == odometry_status::started));
  BOOST_TEST((show(follow, still_street(), start).status == odometry_status::lost));
  const geometry::odometry_step resumed = show(follow, still_street(), later);
  BOOST_TEST((resumed.status == odometry_status::resumed));
  check_close(resumed.pose.value(), pose_of(later), 0.006, 0.02);
}

BOOST_AUTO_TEST_CASE(what_passes_close_by_does_not_drive_the_rig) {
  draws between(2);
  for (int trial = 0; trial < 4; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const scene room{{vx::synthetic::shape::box, {0, 0, between(12, 16)}, {40, 40, 1}}};
    scene crossed = room;
    // It hides 35 to 55% of the view.
    crossed.push_back({vx::synthetic::shape::box,
                       {between(-0.6, 0), 0, 5.1},
                       {between(1.3, 2), 9, 0.1},
                       150,
                       {between(0.1, 0.3), 0, 0}});
    const auto eye_at = [&](int time) { return start.moved({0, 0, trial % 2 * 0.1 * time}); };

    geometry::odometry knowing(device(), rig_of(start, baseline), narrow());
    geometry::odometry fresh(device(), rig_of(start, baseline), narrow());
    for (const int time : {-2, -1})
      BOOST_TEST(show(knowing, room, eye_at(time)).pose.has_value());
    for (const int time : {0, 1, 2}) {
      check_close(show(knowing, crossed, eye_at(time), time).pose.value(),
                  pose_of(eye_at(-2)).inverse() * pose_of(eye_at(time)), 0.02, 0.1);
      // With no past, either part could be the still one.
      if (const auto pose = show(fresh, crossed, eye_at(time), time).pose)
        check_close(*pose, pose_of(eye_at(time)), 0.02, 0.1);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_passer_by_who_comes_to_fill_the_view_loses_frames_but_not_the_path) {
  draws between(3);
  for (int trial = 0; trial < 2; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const double speed = between(0.55, 0.65);
    const scene crossed{{box, {0, 0, between(12, 16)}, {40, 40, 1}},
                        {box, {-6.6, 0, 5.1}, {4, 9, 0.1}, 150, {speed, 0, 0}}};
    const auto eye_at = [&](int time) { return small.moved({0, 0, trial * 0.05 * time}); };
    geometry::odometry follow(device(), rig_of(small, baseline), narrow());
    int posed = 0;
    for (int time = 0; time < 13; ++time)
      if (const auto pose = show(follow, crossed, eye_at(time), time).pose) {
        check_close(*pose, pose_of(eye_at(time)), 0.05, 0.3);
        ++posed;
      }
    BOOST_TEST((posed >= 6 && posed < 13));
  }
}

BOOST_AUTO_TEST_CASE(a_slow_passer_by_is_not_blended_with_the_scene) {
  draws between(4);
  for (int trial = 0; trial < 4; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    const scene room{{box, {0, 0, between(14, 18)}, {40, 40, 1}}};
    scene crossed = room;
    // It moves by 1.5 to 2.5 pixels.
    crossed.push_back(
        {box, {0, 0, 5.1}, {between(1.2, 1.7), 9, 0.1}, 150, {between(0.04, 0.06), 0, 0}});
    const auto eye_at = [&](int time) { return small.moved({0, 0, trial % 2 * 0.1 * time}); };
    geometry::odometry follow(device(), rig_of(small, baseline), narrow());
    for (int time = 0; time < 5; ++time)
      check_close(show(follow, time < 2 ? room : crossed, eye_at(time), time).pose.value(),
                  pose_of(eye_at(time)), 0.03, 0.15);
  }
}

BOOST_AUTO_TEST_CASE(a_bonnet_does_not_hold_the_rig_still_and_can_be_masked) {
  draws between(5);
  for (const bool is_masked : {false, true, true}) {
    const int edge = static_cast<int>(small.size.height * (is_masked ? between(0.5, 0.6) : 0.72));
    const bytes paint = render(scene{{box, {0, 0, 6}, {9, 9, 1}}}, {{400, 150}, small.focal});
    bytes mask(small.size);
    std::fill(mask.begin(), mask.row(edge), 255);
    const auto seen = [&](const camera& eye, int disparity) {
      bytes pixels = render(still_street(), eye);
      for (int y = edge; y < pixels.height(); ++y)
        std::copy_n(paint.row(y) + disparity, pixels.width(), pixels.row(y));
      return pixels;
    };
    geometry::odometry follow(device(), rig_of(small, baseline), narrow());
    const double speed = between(0.3, 0.5);
    for (int time = 0; time < 5; ++time) {
      const camera eye = small.moved({0, 0, speed * std::max(time - 2, 0)});
      const bytes left = seen(eye, 0), right = seen(eye.moved({baseline, 0, 0}), 40);
      const auto pose =
          (is_masked ? follow.next({left, mask}, right) : follow.next(left, right)).pose;
      BOOST_TEST((pose || !is_masked));
      if (pose)
        check_close(*pose, pose_of(eye), 0.03, 0.1);
    }
  }
}

BOOST_AUTO_TEST_CASE(posts_and_an_error_of_the_disparity_do_not_move_but_a_walker_does) {
  draws between(6);
  for (int trial = 0; trial < 4; ++trial) {
    BOOST_TEST_INFO_SCOPE("trial " << trial);
    scene bodies = still_street();
    for (int post = 0; post < 14; ++post)
      bodies.push_back({box,
                        {(post % 2 == 0 ? 1 : -1) * between(2, 6.5), 0, between(6, 14)},
                        {between(0.03, 0.12), 4, 0.05},
                        between(50, 200)});
    const vx::synthetic::body walker{
        box, {between(-0.8, 0), 0.6, 7}, {0.3, 0.9, 0.1}, 200, {0.15, 0, 0}};
    bodies.push_back(walker);
    geometry::rectified_rig rig = rig_of(start, baseline);
    rig.disparity_offset = between(-0.5, 0.5);
    geometry::odometry follow(device(), rig, narrow());
    const camera later = start.moved({0, 0, between(0.9, 1.3)}).turned(between(-0.02, 0.02));
    static_cast<void>(show(follow, bodies, start));
    BOOST_TEST_REQUIRE(show(follow, bodies, later, 1).pose.has_value());

    vx::image<std::uint8_t> moving;
    follow.mark_moving(moving);
    const bytes mask = moving.download();
    vx::synthetic::body surroundings = walker;
    surroundings.half_size = {0.55, 1.05, 0.1};
    const auto on_walker = true_disparity({walker}, later, baseline, 1);
    const auto near_walker = true_disparity({surroundings}, later, baseline, 1);
    int walker_pixels = 0, hits = 0, false_alarms = 0;
    for (std::size_t i = 0; i < start.size.pixels(); ++i) {
      walker_pixels += on_walker.data()[i] > 0;
      hits += on_walker.data()[i] > 0 && mask.data()[i] == 255;
      false_alarms += !(near_walker.data()[i] > 0) && mask.data()[i] == 255;
    }
    BOOST_TEST_MESSAGE("found " << hits << " of " << walker_pixels << ", false " << false_alarms);
    BOOST_TEST(hits > 0.8 * walker_pixels);
    BOOST_TEST(false_alarms < 30);
  }
}

BOOST_AUTO_TEST_CASE(dots_that_move_with_the_cameras_do_not_hold_the_rig_still) {
  const scene room{{vx::synthetic::shape::box, {0, 0, 9}, {40, 40, 1}}};
  unsigned seed = 0;
  for (const auto& [brightness, one_in] : {std::pair(60, 40), {120, 40}, {120, 400}}) {
    const bytes lit = noise<std::uint8_t>({start.size.width + 32, start.size.height}, ++seed, 255);
    const bytes thinned = noise<std::uint8_t>(lit.size(), ++seed, one_in / 10);
    const auto with_dots = [&, added = brightness](const camera& eye, int shift) {
      bytes pixels = render(room, eye);
      for (int y = 0; y < pixels.height(); ++y)
        for (int x = 0; x < pixels.width(); ++x) {
          const int u = (x + shift) / 2, v = y / 2;
          pixels(x, y) = pixels(x, y) / 2 + (lit(u, v) < 50 && thinned(u, v) == 0 ? added : 0);
        }
      return pixels;
    };
    // The wall is 8 m away, so with this baseline the dots' disparity is 20 pixels.
    const double apart = 20 * 8 / start.focal;
    geometry::odometry follow(device(), rig_of(start, apart), narrow());
    const auto step_at = [&](const camera& eye) {
      return follow.next(with_dots(eye, 0), with_dots(eye.moved({apart, 0, 0}), 20));
    };
    BOOST_TEST(step_at(start).pose.has_value());
    check_close(step_at(start).pose.value(), pose_of(start), 0.005, 0.02);
    const camera later = start.moved({0.2, 0, 0});
    if (const auto pose = step_at(later).pose)
      check_close(*pose, pose_of(later), 0.03, 0.2);
  }
}

BOOST_AUTO_TEST_CASE(a_view_of_only_far_things_fixes_no_position) {
  geometry::odometry follow(device(), rig_of(start, baseline), narrow());
  const bytes stars = render(still_street(), start);
  static_cast<void>(follow.next(stars, stars));
  BOOST_TEST((follow.next(stars, stars).status == odometry_status::lost));
}

BOOST_AUTO_TEST_CASE(a_refused_frame_changes_nothing) {
  geometry::rectified_rig any_size = rig_of(start, baseline);
  any_size.size = {};
  geometry::odometry follow(device(), any_size, narrow());
  static_cast<void>(show(follow, still_street(), start));
  const bytes small({30, 20});
  const vx::host_image<std::uint16_t> deep(start.size);
  BOOST_CHECK_EXCEPTION(static_cast<void>(follow.next(small, small)), vx::argument_error,
                        says("30x20"));
  BOOST_CHECK_EXCEPTION(static_cast<void>(follow.next(deep, deep)), vx::argument_error,
                        says("16 bits"));
  check_close(show(follow, still_street(), start).pose.value(), pose_of(start), 0.002, 0.005);
  follow.reset();
  BOOST_TEST((follow.next(small, small).status == odometry_status::lost));
}

BOOST_AUTO_TEST_CASE(tiny, *boost::unit_test::label("tiny")) {
  // From true disparity and flow, with the right camera's centre 3 pixels to the right.
  const scene wall{{vx::synthetic::shape::box, {0, 0, 3}, {9, 9, 1}}};
  const camera earlier{{56, 40}, 40}, later = earlier.moved({0.05, 0, 0.1}).turned(0.02, 0, 0.03);
  struct view {
    vx::image<std::uint8_t> left, right;
    vx::image<float> disparity;
  };
  const auto view_from = [&](const camera& eye) {
    camera wider = eye.moved({0.3, 0, 0});
    wider.size.width += 6;
    vx::host_image<float> disparity = true_disparity(wall, eye, 0.3);
    for (float& value : disparity)
      value -= 3;
    return view{{device(), render(wall, eye)},
                vx::image<std::uint8_t>(device(), render(wall, wider)).region(0, 0, eye.size),
                {device(), disparity}};
  };
  const view one = view_from(earlier), two = view_from(later);
  const geometry::stereo_view<std::uint8_t> before{one.left, one.right, one.disparity},
      after{two.left, two.right, two.disparity};
  const vx::image<vx::flow_vector> flow(device(), true_flow(wall, later, earlier));
  geometry::rectified_rig rig = rig_of(earlier, 0.3);
  rig.disparity_offset = 3;
  geometry::motion_estimator estimate(device(), rig);
  const geometry::ego_motion found = estimate(before, after, flow).value();
  check_close(found.transform, pose_of(later), 0.02, 0.5);

  vx::image<std::uint8_t> moving;
  estimate.mark_moving(before, after, flow, found, moving);
  BOOST_TEST(same_pixels(moving.download(), bytes(earlier.size)));
  estimate.mark_moving(before, after, flow, {Eigen::Isometry3d(Eigen::Translation3d(0, 0.3, 0))},
                       moving);
  BOOST_TEST(moving.download()(28, 20) == 255);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace geometry_odometry_tests

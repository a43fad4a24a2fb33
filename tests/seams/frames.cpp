// Every algorithm takes every kind of frame.

#include <seams/footage.hpp>
#include <support/budget.hpp>

namespace seams_frames_tests {
namespace {

using namespace test;
using boost::unit_test::label;
using vx::imgproc::frame;
using device_bytes = vx::image<std::uint8_t>;
using frame_form = std::function<frame(const bytes&)>;

vx::host_image<vx::rgb> as_colour(const bytes& grey) {
  return converted<vx::rgb>(grey, [](std::uint8_t value) { return vx::rgb{value, value, value}; });
}

vx::host_image<std::uint16_t> as_deep(const bytes& grey) {
  return widened(grey, 256);
}

vx::host_image<vx::rgb16> as_deep_colour(const bytes& grey) {
  return converted<vx::rgb16>(grey, [](int value) {
    const auto deep = static_cast<std::uint16_t>(value << 8);
    return vx::rgb16{deep, deep, deep};
  });
}

/// In the middle of a larger image.
template <typename T>
vx::image<T> on_device(const vx::host_image<T>& pixels) {
  const vx::image<T> whole(device(), vx::extent{pixels.width() + 5, pixels.height() + 2});
  vx::image<T> part = whole.region(3, 1, pixels.size());
  part.upload(pixels);
  return part;
}

frame as_bgra(const bytes& grey) {
  bytes packed({4 * grey.width(), grey.height()});
  for (int y = 0; y < grey.height(); ++y)
    for (int x = 0; x < grey.width(); ++x)
      std::fill_n(&packed(4 * x, y), 3, grey(x, y));
  return {packed, vx::imgproc::pixel_format::bgra};
}

/// `job(as)` must give the same bits whichever form of one depth `as` gives its frames.
template <typename Job>
void takes_every_frame(const Job& job) {
  const std::vector<frame_form> shallow{
      [](const bytes& grey) { return grey; },
      [](const bytes& grey) { return on_device(grey); },
      [](const bytes& grey) { return vx::grey_image(grey); },
      [](const bytes& grey) { return vx::any_image(as_colour(grey)); },
      [](const bytes& grey) { return on_device(as_colour(grey)); },
      as_bgra};
  const std::vector<frame_form> deep{
      as_deep, [](const bytes& grey) { return vx::any_image(as_deep_colour(grey)); },
      [](const bytes& grey) { return on_device(as_deep_colour(grey)); }};
  for (const std::vector<frame_form>& alike : {shallow, deep}) {
    const bits expected = job(alike[0]);
    for (std::size_t i = 1; i < alike.size(); ++i)
      BOOST_TEST(job(alike[i]) == expected, "form " << i << " of " << alike.size());
  }
}

bytes with_noise_under(const bytes& mask, bytes grey) {
  const bytes other = noise<std::uint8_t>(grey.size(), 7);
  for (std::size_t i = 0; i < grey.size().pixels(); ++i)
    if (mask.data()[i] == 0)
      grey.data()[i] = other.data()[i];
  return grey;
}

} // namespace

BOOST_AUTO_TEST_SUITE(frames)

BOOST_AUTO_TEST_CASE(stereo) {
  const footage& seen = small_drive();
  vx::stereo::sgm match(device(), narrow<vx::stereo::sgm_params>());
  takes_every_frame([&](const frame_form& as) {
    return outputs_of<vx::stereo::result>([&](auto& out) {
      match({as(seen.left[0]), seen.mask}, as(seen.right[0]), out);
    });
  });
  takes_every_frame([&](const frame_form& as) {
    vx::stereo::sgm_params prm;
    vx::stereo::survey(device(), as(drive().left[0]), as(drive().right[0])).choose_range(prm);
    BOOST_TEST(prm.disparities <= 32);
    return bits(prm.disparities);
  });
}

BOOST_AUTO_TEST_CASE(flow) {
  const footage& seen = small_drive();
  vx::flow::estimator estimate(device());
  takes_every_frame([&](const frame_form& as) {
    return outputs_of<vx::flow::result>([&](auto& out) {
      estimate({as(seen.left[0]), on_device(seen.mask)}, as(seen.left[1]), out);
    });
  });
}

BOOST_AUTO_TEST_CASE(point_tracks) {
  takes_every_frame([](const frame_form& as) {
    vx::flow::point_tracker track(device());
    track.next({as(drive().left[0]), drive().mask});
    const std::vector<vx::flow::tracked_point> points = track.next(as(drive().left[1]));
    BOOST_TEST(points.at(0).age == 1);
    return bits(points);
  });
}

BOOST_AUTO_TEST_CASE(tracking) {
  takes_every_frame([](const frame_form& as) {
    vx::tracking::detector detect(device());
    detect(as(drive().left[0]));
    const std::vector<vx::tracking::blob> blobs = detect(as(drive().right[1]));
    BOOST_TEST(!blobs.empty());
    return bits(blobs);
  });
}

BOOST_AUTO_TEST_CASE(odometry) {
  const footage& seen = drive();
  takes_every_frame([&](const frame_form& as) {
    geometry::odometry follow(device(), seen.rig(),
                              {narrow<vx::stereo::sgm_params>(), {}, everything_wanted().motion});
    static_cast<void>(follow.next(as(seen.left[0]), as(seen.right[0])));
    const Eigen::Isometry3d pose = follow.next(as(seen.left[1]), as(seen.right[1])).pose.value();
    BOOST_TEST(std::abs(pose.translation().z() - footage::metres_a_frame) < 0.03);
    return bits(pose);
  });
}

BOOST_AUTO_TEST_CASE(the_rectifier_and_the_reprojector) {
  const footage& seen = small_drive();
  geometry::rectifier rectify(device(), seen.rectification());
  geometry::reprojector reproject(device(), seen.rig());
  takes_every_frame([&](const frame_form& as) {
    const frame left = as(seen.left[0]);
    return outputs_of<device_bytes, vx::image<std::uint16_t>, vx::image<vx::rgb>,
                      geometry::point_cloud>(
        [&](auto& grey, auto& deep, auto& colour, auto& cloud) {
          left.bits() == 8 ? rectify(geometry::side::left, left, grey)
                           : rectify(geometry::side::left, left, deep);
          rectify(geometry::side::left, left, colour);
          reproject(seen.disparity[0], left, cloud);
        });
  });

  vx::image<vx::rgb16> typed, of_frame;
  rectify(geometry::side::left, as_deep_colour(seen.left[0]), typed);
  rectify(geometry::side::left, frame(on_device(as_deep_colour(seen.left[0]))), of_frame);
  BOOST_TEST(bits(of_frame) == bits(typed));
  device_bytes grey;
  BOOST_CHECK_EXCEPTION(rectify(geometry::side::left, as_deep(seen.left[0]), grey),
                        vx::argument_error, says("16 bits, but the result takes 8"));
}

BOOST_AUTO_TEST_CASE(a_cloud_has_the_colours_and_the_mask_of_its_frame, *label("tiny")) {
  const std::array<std::uint8_t, 6> blue_green_red{1, 2, 3, 4, 5, 6};
  const std::array<std::uint8_t, 2> second_only{0, 1};
  const frame colours{vx::host_view<const std::uint8_t>(blue_green_red.data(), {6, 1}),
                      vx::imgproc::pixel_format::bgr};
  geometry::point_cloud cloud;
  geometry::reprojector(device(), {{2, 1}, 10, 10, 0, 0, 1})(
      floats({2, 1}, 5), {colours, vx::host_view<const std::uint8_t>(second_only.data(), {2, 1})},
      cloud);
  BOOST_TEST_REQUIRE(cloud.size() == 1U);
  BOOST_TEST(cloud.pixels().download()(0, 0) == 1U);
  BOOST_TEST(bits(cloud.colours()) == bits(vx::host_image<vx::rgb>({1, 1}, {6, 5, 4})));
}

BOOST_AUTO_TEST_CASE(a_disparity_is_unknown_where_either_of_its_pixels_is_masked, *label("tiny")) {
  bytes left({8, 1}, 1), right({8, 1}, 1);
  left(1, 0) = right(3, 0) = 0;
  floats expected({8, 1}, 2.25F);
  geometry::detail::disparity_input take({device(), vx::kernel_variant::automatic});
  const floats found = take(expected, left, right).download();
  expected(1, 0) = expected(5, 0) = NAN;
  BOOST_TEST(same_pixels(found, expected));
}

BOOST_AUTO_TEST_CASE(a_rectified_mask_follows_the_last_frame) {
  const footage& seen = small_drive();
  geometry::rectifier rectify(device(), seen.rectification());
  const bytes border = rectify.left_mask().download();
  const int x = 28, y = 20;
  BOOST_TEST_REQUIRE((seen.mask(x, y) == 0 && border(x, y) != 0));
  geometry::rectified_pair<std::uint8_t> pair;
  rectify({seen.left[0], seen.mask}, seen.right[0], pair);
  BOOST_TEST(rectify.left_mask().download()(x, y) == 0);
  BOOST_TEST(rectify.right_mask().download()(x, y) != 0);
  rectify(seen.left[0], seen.right[0], pair);
  BOOST_TEST(same_pixels(rectify.left_mask().download(), border));
}

BOOST_AUTO_TEST_CASE(what_a_mask_hides_has_no_effect_on_flow, *label("small")) {
  const footage& seen = small_drive();
  for (const vx::kernel_variant variant : vx::supported_variants(device().device())) {
    vx::flow::params prm{vx::flow::preset::fast, 1, true, true};
    prm.variant = variant;
    vx::flow::estimator estimate(device(), prm);
    vx::flow::result plain, disturbed;
    estimate({seen.left[0], seen.mask}, {seen.left[1], seen.mask}, plain);
    estimate({with_noise_under(seen.mask, seen.left[0]), seen.mask},
             {with_noise_under(seen.mask, seen.left[1]), seen.mask}, disturbed);
    BOOST_TEST(bits(disturbed) == bits(plain));
    const auto vectors = plain.forward.download();
    for (std::size_t i = 0; i < vectors.size().pixels(); ++i)
      BOOST_TEST(std::isnan(vectors.data()[i].x) == (seen.mask.data()[i] == 0));
  }
}

BOOST_AUTO_TEST_CASE(hot_pixels_under_a_mask_do_not_set_the_depth_of_a_frame) {
  const footage& seen = drive();
  const auto results_with = [&](std::uint16_t hidden, std::uint64_t budget) {
    const auto ten_bits = [&](const bytes& grey) {
      auto deep = widened(grey, 4);
      for (std::size_t i = 0; i < deep.size().pixels(); ++i)
        if (seen.mask.data()[i] == 0)
          deep.data()[i] = hidden;
      return frame(deep, seen.mask);
    };
    geometry::depth_params prm = everything_wanted();
    prm.wanted.pose = prm.wanted.moving = false;
    prm.stereo.smooth = true;
    prm.stereo.matching().memory_budget = budget;
    geometry::depth_pipeline::host_result out;
    geometry::depth_pipeline(device(), geometry::rectification{seen.rig(), seen.eye.size},
                             prm)(ten_bits(seen.left[0]), ten_bits(seen.right[0]), out);
    geometry::point_cloud cloud;
    geometry::reprojector(device(), seen.rig())(seen.disparity[0], ten_bits(seen.left[0]), cloud);

    geometry::odometry follow(device(), seen.rig(),
                              {narrow<vx::stereo::sgm_params>(), {}, prm.motion});
    static_cast<void>(follow.next(ten_bits(seen.left[0]), ten_bits(seen.right[0])));
    const auto step = follow.next(ten_bits(seen.left[1]), ten_bits(seen.right[1]));
    return std::pair(bits(out.disparity, out.cloud.colours, cloud), step.motion.value().support);
  };
  // Under the least budget the stages run one at a time, which is other code.
  const std::uint64_t least =
      first_accepted_budget([&](std::uint64_t budget) { results_with(0, budget); });
  for (const std::uint64_t budget : {std::uint64_t{0}, least}) {
    const auto dark = results_with(0, budget), hot = results_with(65535, budget);
    BOOST_TEST(hot.first == dark.first);
    BOOST_TEST(hot.second == dark.second, boost::test_tools::tolerance(0.03));
  }
}

BOOST_AUTO_TEST_CASE(a_masked_overlay_does_not_hold_the_flow_still) {
  const bytes ground = render(vx::synthetic::street(), drive().eye);
  const vx::extent size{160, 80};
  bytes mask(size, 1);
  for (int y = 30; y < 70; ++y)
    std::fill_n(mask.row(y) + 60, 40, 0);
  const bytes first = with_noise_under(mask, bytes(ground.view().region(10, 12, size)));
  const bytes second = with_noise_under(mask, bytes(ground.view().region(4, 10, size)));
  const auto share_wrong = [&](const bytes& given_mask) {
    vx::flow::result out;
    vx::flow::estimator{device()}({first, given_mask}, {second, given_mask}, out);
    const auto vectors = out.forward.download();
    double wrong = 0, all = 0;
    for (int y = 24; y < 76; ++y)
      for (int x = 50; x < 110; ++x)
        if (mask(x, y) != 0) {
          wrong += !(std::hypot(vectors(x, y).x - 6, vectors(x, y).y - 2) < 1);
          ++all;
        }
    return wrong / all;
  };
  BOOST_TEST(share_wrong(mask) < 0.02);
  BOOST_TEST(share_wrong({}) > 0.05);
}

BOOST_AUTO_TEST_CASE(a_masked_thing_is_no_blob_and_is_not_learnt, *label("small")) {
  const bytes table({32, 24}, 20);
  bytes touched = table, mask(table.size(), 1);
  for (int y = 8; y < 16; ++y) {
    std::fill_n(touched.row(y) + 4, 8, 220);
    std::fill_n(touched.row(y) + 20, 8, 220);
    std::fill_n(mask.row(y) + 20, 8, 0);
  }
  using namespace vx::tracking;
  for (const preset chosen : {preset::motion, preset::touch}) {
    detector_params prm(chosen);
    prm.grey.mirror_x = true;
    detector detect(device(), prm);
    for (int i = 0; i < 4; ++i)
      detect(table);
    const std::vector<blob> blobs = detect({touched, mask});
    BOOST_TEST_REQUIRE(blobs.size() == 1U);
    BOOST_TEST(blobs[0].x == 31 - 7.5, boost::test_tools::tolerance(0.02));
  }

  background_model model(device());
  device_bytes foreground, background;
  model(table, foreground, background);
  for (int i = 0; i < 8; ++i)
    model({touched, mask}, foreground, background);
  BOOST_TEST(background.download()(7, 10) == 220);
  BOOST_TEST(background.download()(23, 10) == 20);
}

BOOST_AUTO_TEST_CASE(masked_values_have_no_say_in_smoothing, *label("tiny")) {
  floats values({4, 3}, 2), expected = values;
  bytes mask(values.size(), 1);
  values(1, 1) = 3;
  mask(1, 1) = 0;
  expected(1, 1) = NAN;
  vx::image<float> smoothed;
  const bytes plain(values.size(), 255);
  BOOST_TEST(vx::imgproc::smoother<float>{device()}({device(), values}, {device(), plain},
                                                    {as_colour(plain), mask}, smoothed)
                 .converged());
  floats found = smoothed.download();
  for (float& each : found)
    each = std::round(each * 1000) / 1000;
  BOOST_TEST(same_pixels(found, expected));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace seams_frames_tests

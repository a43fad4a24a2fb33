#include <geometry/rigs.hpp>
#include <support/budget.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/core/profiler.hpp>
#include <viennacl_ext/geometry/depth_pipeline.hpp>
#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/parallel/frame_stream.hpp>
#include <viennacl_ext/parallel/pipeline_stage.hpp>
#include <viennacl_ext/parallel/split_over.hpp>

namespace geometry_pipeline_tests {
namespace {

using namespace test;
using geometry::depth_pipeline;
using bytes = vx::host_image<std::uint8_t>;

/// A distorted rig whose second camera is turned a little, and which drives 0.4 m a frame.
struct drive {
  static vx::synthetic::camera left_at(int time) {
    vx::synthetic::camera eye = vx::synthetic::camera{{320, 140}, 240}.moved({0, 0, 0.4 * time});
    eye.k1 = -0.1;
    return eye;
  }
  static vx::synthetic::camera right_at(int time) {
    return left_at(time).moved({0.5, 0, 0}).turned(0.01);
  }
  static bytes seen_by(const vx::synthetic::camera& eye) {
    return render(vx::synthetic::street(), eye);
  }

  drive() {
    prm.wanted = {true, true, true};
    prm.stereo.matching().disparities = 64;
    prm.max_depth = 30;
    for (int y = 60; y < 90; ++y)
      std::fill_n(mask.row(y) + 100, 33, 0);
  }

  depth_pipeline::host_result plain_result() const {
    depth_pipeline::host_result found;
    depth_pipeline(device(), how, prm)({left, mask}, right, found);
    return found;
  }

  geometry::rectification how = geometry::rectify(rig_of(left_at(0), right_at(0)));
  bytes left = seen_by(left_at(0)), right = seen_by(right_at(0)), mask{left.size(), 1};
  depth_pipeline::params prm;
};

template <typename Result>
void check_same_outputs(const Result& found, const depth_pipeline::host_result& expected) {
  const auto as_bytes = [](const vx::host_view<const vx::rgb>& colours) {
    return bytes({reinterpret_cast<const std::uint8_t*>(colours.row(0)), {3, colours.height()}});
  };
  using floats = vx::host_image<float>;
  BOOST_TEST(same_pixels(floats(found.disparity), expected.disparity));
  BOOST_TEST(same_pixels(floats(found.depth), expected.depth));
  BOOST_TEST(same_pixels(floats(found.cloud.positions), expected.cloud.positions));
  BOOST_TEST(same_pixels(as_bytes(found.cloud.colours), as_bytes(expected.cloud.colours)));
  BOOST_TEST(found.ground.value().camera_height == expected.ground.value().camera_height);
}

/// Masked wherever a masked raw pixel has a part in the blend.
bytes through_map(const bytes& raw_mask, const vx::host_image<vx::position>& map, bytes mask) {
  for (int y = 0; y < map.height(); ++y)
    for (int x = 0; x < map.width(); ++x) {
      double masked = 0;
      for (int tap = 0; tap < 4 && mask(x, y) != 0; ++tap) {
        const int u = static_cast<int>(map(x, y).x) + tap % 2,
                  v = static_cast<int>(map(x, y).y) + tap / 2;
        const double weight = (1.0 - std::abs(map(x, y).x - static_cast<float>(u))) *
                              (1.0 - std::abs(map(x, y).y - static_cast<float>(v)));
        masked += weight > 0 && raw_mask(u, v) == 0 ? weight : 0;
      }
      mask(x, y) = masked > 0.5 / 255 ? 0 : mask(x, y);
    }
  return mask;
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(depth_pipelines, drive)

BOOST_AUTO_TEST_CASE(it_gives_what_its_stages_do_one_by_one) {
  // Twelve bits whose top eight are the grey, half of it, and 9.
  const auto deep = [](const bytes& grey) {
    return converted<vx::rgb16>(grey, [](int level) {
      return vx::rgb16{static_cast<std::uint16_t>(16 * level),
                       static_cast<std::uint16_t>(level / 2 * 16), 9 * 16};
    });
  };
  const auto colours = converted<vx::rgb>(left, [](std::uint8_t level) {
    return vx::rgb{level, static_cast<std::uint8_t>(level / 2), 9};
  });
  using words = vx::host_image<std::uint16_t>;
  geometry::rectifier rectify(device(), how);
  geometry::rectified_pair<std::uint16_t> pair;
  vx::image<vx::rgb> rectified_colours;
  rectify(std::get<words>(vx::to_grey(deep(left))), std::get<words>(vx::to_grey(deep(right))),
          pair);
  rectify(geometry::side::left, colours, rectified_colours);
  const bytes joint = through_map(mask, rectification_map(how, geometry::side::left),
                                  rectify.left_mask().download());
  vx::stereo::result matched;
  vx::stereo::sgm(device(), std::get<vx::stereo::sgm_params>(prm.stereo.method))(
      {pair.left, joint}, {pair.right, rectify.right_mask()}, matched);
  geometry::reprojector reproject(device(), how.rig, {0, 30});
  vx::image<float> depth;
  geometry::point_cloud cloud;
  reproject(matched.disparity, depth);
  reproject(matched.disparity, rectified_colours, cloud);
  depth_pipeline::host_result expected, found;
  expected.disparity = matched.disparity.download();
  expected.depth = depth.download();
  expected.cloud = cloud.download();
  expected.ground = geometry::ground_finder(device(), how.rig)(matched.disparity);

  depth_pipeline(device(), how, prm)({deep(left), mask}, deep(right), found);
  check_same_outputs(found, expected);
  BOOST_TEST(std::abs(found.ground.value().camera_height - 1.5) < 0.1);
  BOOST_TEST((std::isnan(found.depth(115, 75)) && found.confidence.empty() && !found.step.pose));

  how.swapped = true;
  depth_pipeline(device(), how, prm)(deep(right), {deep(left), mask}, found);
  check_same_outputs(found, expected);
}

BOOST_AUTO_TEST_CASE(budgets_groups_and_streams_change_nothing) {
  const depth_pipeline::host_result expected = plain_result();
  vx::parallel::device_group group({device().device(), device().device()});
  depth_pipeline::host_result found;
  depth_pipeline(device(), how, prm, vx::parallel::split_over(group))({left, mask}, right, found);
  check_same_outputs(found, expected);

  using stage = vx::parallel::pipeline_stage<depth_pipeline>;
  for (const std::uint64_t budget : {0, 5 << 20, 200 << 20}) {
    prm.stereo.matching().memory_budget = budget;
    const vx::context counted = fresh_count();
    depth_pipeline limited(counted, how, prm);
    BOOST_TEST(limited.stays_on_device(left.size()) == (budget != 5 << 20));
    limited({left, mask}, right, found);
    check_same_outputs(found, expected);
    BOOST_TEST((budget == 0 || counted.peak_bytes() <= budget));

    vx::parallel::frame_stream<stage> stream(group, {3, 3}, how, prm);
    for (int frame = 0; frame < 3; ++frame)
      stream.submit({{left, mask}, right});
    stream.close();
    while (auto done = stream.receive())
      check_same_outputs(done->get(), expected);
  }

  prm.stereo.matching().memory_budget = 1 << 20;
  BOOST_CHECK_EXCEPTION(plain_result(), vx::budget_error, test::says("a calibration needs"));
  prm.wanted.pose = true;
  BOOST_CHECK_EXCEPTION(plain_result(), vx::budget_error, test::says("poses of 320x140"));
}

BOOST_AUTO_TEST_CASE(poses_share_the_one_match_and_keep_within_their_budget) {
  prm.wanted.moving = true;
  prm.flow.preset = vx::flow::preset::slow;
  prm.stereo.matching().memory_budget = 1;
  prm.stereo.matching().memory_budget = bytes_needed_by([&] { plain_result(); });
  const vx::context counted = fresh_count();
  depth_pipeline all(counted, how, prm);
  geometry::rectifier rectify(device(), how);
  geometry::rectified_pair<std::uint8_t> pair;
  geometry::odometry alone(device(), how.rig,
                           {std::get<vx::stereo::sgm_params>(prm.stereo.method), prm.flow, {}});
  depth_pipeline::host_result found;
  for (int time = 0; time < 3; ++time) {
    const bytes first = seen_by(left_at(time)), second = seen_by(right_at(time));
    all(first, second, found);
    rectify(first, second, pair);
    const geometry::odometry_step step =
        alone.next({pair.left, rectify.left_mask()}, {pair.right, rectify.right_mask()});
    BOOST_TEST((found.step.pose.value().matrix() == step.pose.value().matrix()));
  }
  BOOST_TEST(std::abs(found.step.pose->translation().norm() - 0.8) < 0.01);
  BOOST_TEST(found.moving.size() == left.size());
  BOOST_TEST(counted.peak_bytes() <= prm.stereo.matching().memory_budget);

  // Only the default preset's matcher refines its fractions, once for each match.
  prm.stereo.matching().memory_budget = 0;
  depth_pipeline whole(device(), how, prm);
  const vx::profiler profile(device());
  whole(left, right, found);
  const auto totals = profile.times();
  const auto refining = std::find_if(totals.begin(), totals.end(), [](const auto& each) {
    return each.name == "refine_fractions";
  });
  BOOST_TEST((refining != totals.end() && refining->launches == 1));
}

BOOST_AUTO_TEST_CASE(the_negative_disparities_of_converging_cameras_are_no_swap) {
  const bytes wall = noise<std::uint8_t>({340, 140}, 1);
  how.views.reset();
  how.rig.disparity_offset = 30;
  prm.stereo.range = vx::stereo::range_choice::estimated;
  depth_pipeline::host_result found;
  depth_pipeline(device(), how, prm)(wall.view().region(20, 0, left.size()),
                                     wall.view().region(0, 0, left.size()), found);
  BOOST_TEST(found.report.warnings.empty());
  BOOST_TEST(std::abs(found.depth(160, 70) - 240 * 0.5 / (30 - 20)) < 0.3);
}

BOOST_AUTO_TEST_CASE(refusals) {
  depth_pipeline::host_result found;
  BOOST_CHECK_EXCEPTION(depth_pipeline(device(), std::nullopt, prm), vx::argument_error,
                        test::says("need a rectification"));
  prm.wanted.pose = true;
  depth_pipeline follow(device(), how, prm);
  BOOST_CHECK_EXCEPTION(follow(bytes({9, 9}), bytes({9, 9}), found), vx::argument_error,
                        test::says("the calibration's is 320x140"));
  BOOST_CHECK_EXCEPTION(follow(right, left, found), geometry::calibration_error,
                        test::says("swapped"));
  follow(left, right, found);
  BOOST_TEST((found.step.status == geometry::odometry_status::started));
}

BOOST_AUTO_TEST_SUITE_END()

BOOST_AUTO_TEST_CASE(a_tiny_mask_goes_through_its_map, *boost::unit_test::label("tiny")) {
  vx::synthetic::camera eye{{30, 22}, 20};
  eye.k1 = -0.1;
  const geometry::rectification how =
      geometry::rectify(rig_of(eye, eye.moved({0.5, 0, 0}).turned(0.05)));
  const bytes raw = noise<std::uint8_t>(eye.size, 1, 9);
  geometry::detail::camera_rectifier rectify(device(), how, geometry::side::right);
  vx::image<std::uint8_t> mask;
  rectify.rectify_mask({device(), raw}, mask);
  BOOST_TEST(
      same_pixels(mask.download(), through_map(raw, rectification_map(how, geometry::side::right),
                                               rectify.border_mask().download())));
}

} // namespace geometry_pipeline_tests

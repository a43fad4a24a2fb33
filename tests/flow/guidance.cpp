// Reach, hints, sequences and regions.

#include <flow/scenes.hpp>

#include <viennacl_ext/flow/estimator.hpp>
#include <viennacl_ext/flow/score.hpp>

namespace flow_guidance_tests {

using namespace test;
using vx::flow::estimator;
using vx::flow::result;

namespace {

vx::flow::params short_sighted(preset level) {
  vx::flow::params prm{level, 4};
  prm.reach = {16, 16};
  return prm;
}

} // namespace

BOOST_AUTO_TEST_SUITE(guidance)

BOOST_AUTO_TEST_CASE(the_reach_can_be_lengthened) {
  const vx::extent size{1100, 96};
  const flow_vector far{700, 0};
  const vx::rectangle seen{0, 0, {90, 24}};
  for (const preset level : all_presets) {
    vx::flow::params prm{level, 4};
    prm.reach = {800, 400};
    result out;
    estimator(device(), prm)(texture(size), texture(size, far), out);
    BOOST_TEST(mean_error(out.forward, far, seen) < 0.3);
  }
}

BOOST_AUTO_TEST_CASE(a_pan_beyond_the_default_reach_is_followed) {
  std::mt19937 random(1);
  const auto jitter = [&] { return static_cast<float>(random() % 200) / 10; };
  for (const preset level : all_presets) {
    estimator estimate(device(), {level, 4});
    for (const auto& [size, pan] :
         {std::pair(vx::extent{200, 560}, flow_vector{jitter(), 170 + jitter()}),
          {{960, 130}, {290 + jitter(), jitter()}}}) {
      const vx::rectangle seen{0, 0, {size.width / 8, size.height / 8}};
      const bytes still = texture(size), moved = texture(size, pan);
      result out;
      estimate(still, moved, out);
      BOOST_TEST(mean_error(out.forward, pan, seen) < 0.4, level << " at " << size);
      const vx::rectangle seen_before{seen.size.width, seen.size.height, seen.size};
      estimate(moved, still, out);
      BOOST_TEST(mean_error(out.forward, flow_vector() - pan, seen_before) < 0.4);
    }
  }
}

BOOST_AUTO_TEST_CASE(a_hint_finds_what_is_out_of_reach) {
  const vx::extent size{640, 96};
  const flow_vector far{-400, 9};
  const vx::rectangle seen{105, 0, {55, 20}};
  const bytes first = texture(size), second = texture(size, far);
  for (const preset level : all_presets) {
    estimator estimate(device(), {level, 4});
    result out;
    estimate(first, second, out);
    BOOST_TEST(mean_error(out.forward, far, seen) > 100);
    estimate(first, second, out, {vectors({80, 12}, far + flow_vector{3, -2}), 8});
    BOOST_TEST(mean_error(out.forward, far, seen) < 0.3);
    estimate.set_regions({{580, 8, {40, 40}}});
    estimate(first, second, out, {vectors({80, 12}, far), 8});
    BOOST_TEST(mean_error(out.forward, far, {145, 2, {10, 10}}) < 0.3);
  }
}

BOOST_AUTO_TEST_CASE(a_wrong_hint_does_little_harm) {
  const auto drive = vx::synthetic::street_drive({320, 120});
  for (const preset level : all_presets) {
    estimator estimate(device(), {level});
    result out;
    const auto error_with = [&](const vx::flow::hints& hinted) {
      estimate(drive.first, drive.second, out, hinted);
      return vx::flow::score(out.forward.download(), drive.truth).epe;
    };
    const double unhinted = error_with({});
    for (const flow_vector wrong : {flow_vector{37, -21}, {-900, 0}})
      BOOST_TEST(error_with({vectors(drive.first.size(), wrong), 1}) < 1.15 * unhinted);
  }
}

BOOST_AUTO_TEST_CASE(a_sequence_without_temporal_hints_is_its_pairs) {
  vx::flow::params prm;
  prm.temporal_hints = false;
  estimator sequence(device(), prm), pairs(device(), prm);
  const auto frame = [](int time) {
    return with_patch(texture({90, 60}), {5 + 7 * time, 10, {30, 30}});
  };
  result found, expected;
  BOOST_TEST(!sequence.next(frame(0), found));
  BOOST_TEST(found.forward.empty());
  for (int time = 1; time < 4; ++time) {
    BOOST_TEST(sequence.next(frame(time), found));
    pairs(frame(time - 1), frame(time), expected);
    BOOST_TEST(same_pixels(found.forward.download(), expected.forward.download()));
  }
  sequence.reset();
  BOOST_TEST(!sequence.next(bytes({5, 5}), found));
}

BOOST_AUTO_TEST_CASE(temporal_hints_keep_a_motion_until_a_cut) {
  const vx::extent size{320, 96};
  const flow_vector speed{90, 0};
  const vx::rectangle seen{0, 0, {50, 24}};
  const auto frame = [&](float time, double scene = 0) {
    return texture(size, {time * speed.x, 0}, scene);
  };
  for (const preset level : all_presets) {
    estimator estimate(device(), short_sighted(level));
    result out, fresh;
    estimate(frame(0), frame(1), out, {vectors({40, 12}, speed), 8});
    estimate.next(frame(2), out);
    BOOST_TEST(mean_error(out.forward, speed, seen) < 0.3);
    estimate.set_regions({{0, 0, {300, 95}}});
    estimate.next_pair(frame(5), frame(6), out);
    BOOST_TEST(mean_error(out.forward, speed, seen) < 0.3);
    estimate.set_regions({});
    estimate.next_pair(frame(6), frame(7), out);
    BOOST_TEST(!estimate.at_scene_cut());

    estimate.next(frame(0, 3), out);
    BOOST_TEST(estimate.at_scene_cut());
    estimate.next(frame(1, 3), out);
    estimate(frame(0, 3), frame(1, 3), fresh);
    BOOST_TEST(same_pixels(out.forward.download(), fresh.forward.download()));
    BOOST_TEST(mean_error(fresh.forward, speed, seen) > 30);
  }
}

BOOST_AUTO_TEST_CASE(a_small_thing_on_a_flat_ground_is_no_cut) {
  const bytes sky({300, 200}, 60);
  estimator estimate(device(), {preset::fast});
  result out;
  estimate(with_patch(sky, {100, 80, {50, 40}}), with_patch(sky, {104, 80, {50, 40}}), out);
  BOOST_TEST(!estimate.at_scene_cut());
}

BOOST_AUTO_TEST_CASE(regions_at_any_place) {
  const vx::extent size{301, 203};
  const flow_vector shift{-9.5F, 7};
  const std::vector<vx::rectangle> regions{
      {101, 77, {33, 21}}, {130, 90, {1, 1}}, {191, 102, {10, 35}}};
  for (const int grid : {1, 4}) {
    vx::flow::params prm = short_sighted(grid == 1 ? preset::slow : preset::fast);
    prm.grid = grid;
    prm.cost = true;
    estimator estimate(device(), prm);
    estimate.set_regions(regions);
    result out;
    estimate(texture(size), texture(size, shift), out);
    const vectors found = out.forward.download();
    const bytes costs = out.cost.download();
    int wrong = 0;
    for (int y = 0; y < found.height(); ++y)
      for (int x = 0; x < found.width(); ++x) {
        const bool wanted = std::any_of(regions.begin(), regions.end(), [&](vx::rectangle each) {
          return (x + 1) * grid > each.x && x * grid < each.x + each.size.width &&
                 (y + 1) * grid > each.y && y * grid < each.y + each.size.height;
        });
        wrong += wanted ? !((found(x, y) - shift).length() < 0.4)
                        : found(x, y).is_known() || costs(x, y) != 255;
      }
    BOOST_TEST(wrong == 0);
    estimate.next(texture(size, shift + shift), out,
                  {vectors(vx::flow::grid_extent(size, 8), shift), 8});
    BOOST_TEST((out.forward.download()(110 / grid, 85 / grid) - shift).length() < 0.4);

    BOOST_CHECK_EXCEPTION(estimate(bytes({150, 203}), bytes({150, 203}), out), vx::argument_error,
                          says("leaves the 150x203 image"));
    BOOST_CHECK_EXCEPTION(estimate.set_regions({{1, 1, {0, 4}}}), vx::argument_error,
                          says("no pixel"));
    estimate.set_regions({});
    estimate(texture(size), texture(size, shift), out);
    BOOST_TEST(mean_error(out.forward, shift) < 0.2);
  }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace flow_guidance_tests

// Every algorithm has params, set_params and validate, and every enumeration prints.

#include <seams/footage.hpp>

namespace seams_params_tests {
namespace {

using namespace test;
using device_bytes = vx::image<std::uint8_t>;
using device_floats = vx::image<float>;

/// After `change`, an object must act as a new one would. After `spoil`, which validate() and
/// set_params() must refuse with the word `culprit`, it must act as before.
template <typename Object, typename Job, typename Change, typename Spoil, typename... Arguments>
void check_params(typename Object::params prm, const Job& job, const Change& change,
                  const Spoil& spoil, const char* culprit, const Arguments&... arguments) {
  Object object(device(), arguments..., prm);
  const bits before = job(object);
  prm = object.get_params();
  change(prm);
  object.set_params(prm);
  Object fresh(device(), arguments..., prm);
  const bits expected = job(fresh);
  BOOST_TEST(expected != before);
  BOOST_TEST(job(object) == expected);

  spoil(prm);
  BOOST_CHECK_EXCEPTION(validate(prm), vx::argument_error, says(culprit));
  BOOST_CHECK_EXCEPTION(object.set_params(prm), vx::argument_error, says(culprit));
  BOOST_TEST(job(object) == expected);
}

} // namespace

BOOST_AUTO_TEST_SUITE(params)

BOOST_AUTO_TEST_CASE(of_flow) {
  const footage& seen = small_drive();
  const auto flow = [&](auto& estimate) {
    return outputs_of<vx::flow::result>(
        [&](auto& out) { estimate(seen.left[0], seen.left[1], out); });
  };
  const auto bad_grid = [](auto& prm) { prm.grid = 3; };
  check_params<vx::flow::estimator>(
      {}, flow, [](auto& prm) { prm.preset = vx::flow::preset::fast; }, bad_grid, "grid");
  check_params<vx::flow::estimator>(
      {}, flow,
      [](auto& prm) {
        prm = {prm.preset, 2, true, true, true};
      },
      bad_grid, "grid");
  check_params<vx::flow::point_tracker>(
      {/*corners=*/3},
      [&](auto& track) {
        track.reset();
        track.next(seen.left[0]);
        return bits(track.next(seen.left[1]));
      },
      [](auto& prm) { prm.corners = 9; }, [](auto& prm) { prm.corners = -1; }, "corners");
  check_params<vx::flow::interpolator>(
      {},
      [&](auto& interpolate) {
        return outputs_of<vx::image<std::uint8_t>>(
            [&](auto& out) { interpolate(seen.left[0], seen.left[1], 0.5, out); });
      },
      [](auto& prm) { prm.preset = vx::flow::preset::fast; },
      [](auto& prm) { prm.reach.width = -1; }, "reach");
  check_params<vx::flow::motion_fitter>(
      {}, [&](auto& fit) { return bits(fit(seen.flow_back, 1).per_x.x); },
      [](auto& prm) { prm.model = vx::flow::motion_model::translation; },
      [](auto& prm) { prm.tolerance = 0; }, "tolerance");
}

BOOST_AUTO_TEST_CASE(of_filters_and_tracking) {
  const footage& seen = small_drive();
  check_params<vx::imgproc::grey_converter>(
      {},
      [&](auto& convert) {
        return outputs_of<device_bytes>([&](auto& out) { convert(seen.left[0], out); });
      },
      [](auto& prm) { prm.mirror_y = true; }, [](auto& prm) { prm.input_bits = 7; }, "input_bits");
  check_params<vx::imgproc::blob_finder>(
      {}, [&](auto& find) { return bits(find(seen.mask)); }, [](auto& prm) { prm.outlines = true; },
      [](auto& prm) { prm.max_blobs = -1; }, "max_blobs");
  check_params<vx::imgproc::smoother<float>>(
      {},
      [&](auto& smooth) {
        return outputs_of<device_floats>([&](auto& out) {
          static_cast<void>(smooth(seen.disparity[0], seen.mask, seen.left[0], out));
        });
      },
      [](auto& prm) { prm.max_iterations = 1; }, [](auto& prm) { prm.strength = 0; }, "strength");

  using namespace vx::tracking;
  const auto mask = [&](detector& detect) {
    detect.capture_background();
    detect(seen.left[0]);
    detect(seen.right[1]);
    return bits(detect.image_at(stage::mask));
  };
  const auto bad_blobs = [](auto& prm) { prm.blobs.max_blobs = -1; };
  check_params<detector>(
      detector_params(), mask,
      [](auto& prm) {
        prm.method = motion_params{{30}, 0, 0};
      },
      bad_blobs, "max_blobs");
  check_params<detector>(
      detector_params(), mask, [](auto& prm) { prm.method = touch_params(); }, bad_blobs,
      "max_blobs");
}

BOOST_AUTO_TEST_CASE(of_geometry) {
  const footage& seen = drive();
  check_params<geometry::reprojector>(
      {},
      [&](auto& reproject) {
        return outputs_of<device_floats>([&](auto& out) { reproject(seen.disparity[0], out); });
      },
      [](auto& prm) {
        prm = {0, 10, vx::kernel_variant::portable};
      },
      [](auto& prm) { prm.min_depth = 11; }, "max_depth", seen.rig());
  check_params<geometry::ground_finder>(
      {}, [&](auto& find) { return bits(find(seen.disparity[0]).value().support); },
      [](auto& prm) { prm.tolerance = 0.2; }, [](auto& prm) { prm.max_tilt = 200; }, "max_tilt",
      seen.rig());
  check_params<geometry::motion_estimator<>>(
      everything_wanted().motion,
      [&](auto& estimate) {
        return bits(estimate(seen.view(0), seen.view(1), seen.flow_back).value().transform);
      },
      [](auto& prm) { prm.pixel_error = 1; }, [](auto& prm) { prm.min_support = 0; }, "min_support",
      seen.rig());
  check_params<geometry::depth_pipeline>(
      {},
      [&](auto& run) {
        geometry::depth_pipeline::host_result out;
        run(seen.left[0], seen.right[0], out);
        return bits(out.disparity, out.depth, out.cloud.positions);
      },
      [](auto& prm) { prm = everything_wanted(); }, [](auto& prm) { prm.flow.grid = 3; }, "grid",
      seen.rectification());
}

BOOST_AUTO_TEST_CASE(poses_keep_their_origin_through_new_params) {
  const footage& seen = drive();
  const auto check_moved = [](const geometry::odometry_step& step) {
    BOOST_TEST(step.status == geometry::odometry_status::tracked);
    BOOST_TEST(std::abs(step.pose.value().translation().z() - footage::metres_a_frame) < 0.03);
  };
  geometry::depth_params prm = everything_wanted();
  geometry::depth_pipeline run(device(), seen.rectification(), prm);
  geometry::depth_pipeline::result out;
  run(seen.left[0], seen.right[0], out);
  prm.flow.preset = vx::flow::preset::fast;
  prm.stereo.method = narrow<vx::stereo::bm_params>();
  run.set_params(prm);
  run(seen.left[1], seen.right[1], out);
  check_moved(out.step);
  run.reset();
  run(seen.left[1], seen.right[1], out);
  BOOST_TEST(out.step.status == geometry::odometry_status::started);

  geometry::odometry follow(device(), seen.rig(), {{}, {}, prm.motion});
  static_cast<void>(follow.next(seen.left[0], seen.right[0]));
  follow.set_params({narrow<vx::stereo::sgm_params>(), prm.flow, prm.motion});
  BOOST_CHECK_THROW(follow.set_params({{}, {}, {0}}), vx::argument_error);
  check_moved(follow.next(seen.left[1], seen.right[1]));
}

BOOST_AUTO_TEST_CASE(a_survey_under_way_outlasts_new_params) {
  vx::stereo::surveyor look(device());
  look.start(drive().left[0], drive().right[0]);
  look.set_params({vx::kernel_variant::portable});
  BOOST_TEST(look.finish().conclusive());
}

BOOST_AUTO_TEST_CASE(enumerations_print_their_names) {
  BOOST_TEST(vx::concat(geometry::odometry_status::resumed, ' ', geometry::side::right, ' ',
                        geometry::lens_model::equidistant, ' ', geometry::image_state::rectified,
                        ' ', vx::tracking::track_state::merged, ' ', vx::tracking::stage::high_pass,
                        ' ', vx::flow::preset::slow, ' ', vx::flow::motion_model::affine, ' ',
                        vx::stereo::range_choice::estimated, ' ', vx::imgproc::pixel_format::nv12,
                        ' ', vx::kernel_variant::portable, ' ', vx::stereo::preset{7}) ==
             "resumed right equidistant rectified merged high_pass slow affine estimated nv12 "
             "portable invalid");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace seams_params_tests

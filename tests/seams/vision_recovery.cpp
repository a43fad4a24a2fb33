// Each allocation and each launch of each algorithm fails in turn.

#include <seams/footage.hpp>
#include <support/budget.hpp>
#include <support/faults.hpp>

#include <viennacl_ext/flow/session.hpp>
#include <viennacl_ext/parallel.hpp>

namespace seams_vision_recovery_tests {
namespace {

using namespace test;
using device_bytes = vx::image<std::uint8_t>;
using device_floats = vx::image<float>;
namespace stereo = vx::stereo;
namespace imgproc = vx::imgproc;

const footage& smaller_drive() {
  static const footage made({40, 24});
  return made;
}

/// Tries `job(object, footage)` on an `Object(device(), arguments…)`, at two sizes.
template <typename Object, typename Job, typename... Arguments>
void recovers(const Job& job, const Arguments&... arguments) {
  recovers_from_every_fault([&] { return Object(device(), arguments...); },
                            [&](Object& object) { return job(object, small_drive()); },
                            [&](Object& object) { return job(object, smaller_drive()); });
}

/// The same for those whose rig has one size.
template <typename Object, typename Job, typename... Arguments>
void recovers_at_one_size(const Job& job, const Arguments&... arguments) {
  recovers_from_every_fault([&] { return Object(device(), arguments...); }, job);
}

/// Colour and a mask need the most steps.
imgproc::frame demanding(const bytes& grey, const bytes& mask) {
  auto colour = converted<vx::rgb16>(grey, [](std::uint8_t value) {
    const auto deep = static_cast<std::uint16_t>(16 * value);
    return vx::rgb16{deep, deep, deep};
  });
  return {colour, mask};
}

template <typename Result>
auto matching_into() {
  return [](auto& match, const footage& seen) {
    return outputs_of<Result>([&](Result& out) {
      match(demanding(seen.left[0], seen.mask), demanding(seen.right[0], seen.mask), out);
    });
  };
}

} // namespace

BOOST_AUTO_TEST_SUITE(vision_recovery)

BOOST_AUTO_TEST_CASE(matchers) {
  for (const vx::kernel_variant variant :
       {vx::kernel_variant::automatic, vx::kernel_variant::portable}) {
    stereo::sgm_params sgm = narrow(stereo::sgm_params(stereo::preset::accurate));
    stereo::bm_params bm = narrow(stereo::bm_params(stereo::preset::accurate));
    sgm.fill = true;
    sgm.variant = bm.variant = variant;
    recovers<stereo::sgm>(matching_into<stereo::result>(), sgm);
    recovers<stereo::bm>(matching_into<stereo::result>(), bm);
  }
}

BOOST_AUTO_TEST_CASE(a_matcher_in_strips) {
  auto prm = narrow<stereo::sgm_params>();
  const auto job = matching_into<stereo::host_result>();
  // The least budget forces strips.
  prm.memory_budget = first_accepted_budget([&](std::uint64_t budget) {
    prm.memory_budget = budget;
    stereo::sgm match(device(), prm);
    job(match, small_drive());
  });
  recovers<stereo::sgm>(job, prm);
}

BOOST_AUTO_TEST_CASE(a_split_matcher) {
  const vx::parallel::device_group group({device().device(), device().device()});
  using split = vx::parallel::split_matcher<stereo::sgm>;
  recovers_from_every_fault(
      [&] {
        auto match = std::make_unique<split>(group, narrow<stereo::sgm_params>());
        match->set_speeds({1, 1});
        return match;
      },
      [](auto& match) { return matching_into<stereo::host_result>()(*match, small_drive()); });
}

BOOST_AUTO_TEST_CASE(a_stream) {
  const vx::parallel::device_group group({device().device()});
  using stream = vx::parallel::frame_stream<vx::parallel::stereo_stage<stereo::bm>>;
  recovers_from_every_fault(
      [&] {
        return std::make_unique<stream>(group, stream::params(), narrow<stereo::bm_params>());
      },
      [](auto& frames) {
        frames->submit({small_drive().left[0], small_drive().right[0]});
        return bits(frames->receive().value().get());
      });
}

BOOST_AUTO_TEST_CASE(the_surveyor_and_the_stereo_pipeline) {
  recovers<stereo::surveyor>([](stereo::surveyor& look, const footage& seen) {
    look.start(seen.left[0], seen.right[0]);
    const stereo::survey found = look.finish();
    stereo::sgm_params prm;
    found.choose_range(prm);
    return bits(found.conclusive(), found.vertical_offset(), prm.min_disparity, prm.disparities);
  });
  stereo::pipeline_params prm;
  prm.range = stereo::range_choice::estimated;
  recovers<stereo::pipeline>(matching_into<stereo::pipeline::result>(), prm);
}

BOOST_AUTO_TEST_CASE(the_smoother) {
  imgproc::smoother_params few_iterations;
  few_iterations.max_iterations = 2;
  recovers<imgproc::smoother<float>>(
      [](auto& smooth, const footage& seen) {
        return outputs_of<device_floats>([&](device_floats& out) {
          static_cast<void>(
              smooth(seen.disparity[0], seen.left[1], demanding(seen.left[0], seen.mask), out));
        });
      },
      few_iterations);
}

BOOST_AUTO_TEST_CASE(flow) {
  const vx::flow::params prm{vx::flow::preset::slow, 1, true, true, true};
  recovers<vx::flow::estimator>(
      [](vx::flow::estimator& estimate, const footage& seen) {
        return outputs_of<vx::flow::result>([&](vx::flow::result& out) {
          estimate(demanding(seen.left[1], seen.mask), demanding(seen.left[0], seen.mask), out,
                   {seen.flow_back, 1});
        });
      },
      prm);
  recovers<vx::flow::estimator>(
      [](vx::flow::estimator& estimate, const footage& seen) {
        return outputs_of<vx::flow::result>([&](vx::flow::result& out) {
          estimate.reset();
          for (const std::size_t time : {0, 1, 0})
            estimate.next(seen.left[time], out);
        });
      },
      vx::flow::params{vx::flow::preset::fast});
}

BOOST_AUTO_TEST_CASE(point_tracks) {
  recovers<vx::flow::point_tracker>([](vx::flow::point_tracker& track, const footage& seen) {
    track.reset();
    track.next(demanding(seen.left[0], seen.mask));
    track.add({{9, 9}});
    return bits(track.next(demanding(seen.left[1], seen.mask)));
  });
}

BOOST_AUTO_TEST_CASE(the_interpolator) {
  recovers_at_one_size<vx::flow::interpolator>(
      [](vx::flow::interpolator& interpolate) {
        const footage& seen = small_drive();
        return outputs_of<device_bytes>(
            [&](device_bytes& out) { interpolate(seen.left[0], seen.left[1], 0.5, out); });
      },
      vx::flow::interpolator::params{vx::flow::preset::fast});
}

BOOST_AUTO_TEST_CASE(flow_sessions) {
  using namespace vx::flow;
  for (const session_mode mode : {session_mode::optical_flow, session_mode::stereo}) {
    session_params prm;
    prm.size = small_drive().eye.size;
    prm.mode = mode;
    recovers_at_one_size<session>(
        [](session& engine) {
          std::array inputs{engine.create_buffer(buffer_usage::input),
                            engine.create_buffer(buffer_usage::input)};
          inputs[0].upload(small_drive().left[0].data(), inputs[0].bytes());
          inputs[1].upload(small_drive().right[0].data(), inputs[1].bytes());
          session_buffer output = engine.create_buffer(buffer_usage::output);
          execute_options options;
          options.disable_temporal_hints = true;
          engine.execute(inputs[0], inputs[1], output, options);
          std::string found(output.bytes(), 0);
          output.download(found.data(), found.size());
          return found;
        },
        prm);
  }
}

BOOST_AUTO_TEST_CASE(resamplers_and_the_motion_fitter) {
  recovers<vx::flow::warper<std::uint8_t>>([](const auto& warp, const footage& seen) {
    return outputs_of<device_bytes>([&](device_bytes& out) {
      warp({device(), seen.left[0]}, {device(), seen.flow_back}, out);
    });
  });
  recovers<imgproc::remapper<std::uint8_t>>([](const auto& remap, const footage& seen) {
    const auto map = rectification_map(seen.rectification(), geometry::side::left);
    return outputs_of<device_bytes>([&](device_bytes& out) {
      remap({device(), seen.left[0]}, {device(), map}, out);
    });
  });
  recovers<vx::flow::motion_fitter>([](const auto& fit, const footage& seen) {
    const vx::flow::global_motion found = fit(seen.flow_back, 1);
    return bits(found.shift.x, found.per_x.x, found.per_y.y);
  });
}

BOOST_AUTO_TEST_CASE(filters) {
  recovers<imgproc::grey_converter>([](auto& convert, const footage& seen) {
    return outputs_of<device_bytes>(
        [&](device_bytes& out) { convert(demanding(seen.left[0], seen.mask), out); });
  });
  recovers<imgproc::box_filters>([](auto& box, const footage& seen) {
    return outputs_of<device_bytes>([&](device_bytes& out) {
      box.blur({device(), seen.left[0]}, 2, out);
    });
  });
  imgproc::blob_params outlined;
  outlined.outlines = true;
  recovers<imgproc::blob_finder>(
      [](auto& find, const footage& seen) { return bits(find(seen.mask)); }, outlined);

  // Here it is the caller's average that must not be left half made.
  const imgproc::point_filters point(device());
  recovers_from_every_fault(
      [] { return vx::image<cl_int>(); },
      [&](vx::image<cl_int>& average) {
        return outputs_of<device_bytes>([&](device_bytes& out) {
          point.accumulate({device(), small_drive().left[0]}, 0, average, out);
        });
      });
}

BOOST_AUTO_TEST_CASE(tracking) {
  using namespace vx::tracking;
  for (const preset chosen : {preset::motion, preset::touch})
    recovers<detector>(
        [](detector& detect, const footage& seen) {
          detect.capture_background();
          detect(seen.left[0]);
          const std::vector<blob> blobs = detect({seen.right[1], seen.mask});
          return bits(blobs, detect.image_at(stage::difference), detect.image_at(stage::mask));
        },
        detector_params(chosen));
  recovers<background_model>([](background_model& model, const footage& seen) {
    return outputs_of<device_bytes, device_bytes>([&](auto& foreground, auto& background) {
      model.reset();
      for (const bytes& each : seen.left)
        model(each, foreground, background);
    });
  });
}

BOOST_AUTO_TEST_CASE(geometry_of_one_pair) {
  const footage& seen = drive();
  const imgproc::frame left = demanding(seen.left[0], seen.mask);
  recovers_at_one_size<geometry::rectifier>(
      [&](geometry::rectifier& rectify) {
        geometry::rectified_pair<vx::rgb> pair;
        rectify(left, seen.right[0], pair);
        return bits(pair.left, pair.right, rectify.left_mask());
      },
      seen.rectification());
  recovers_at_one_size<geometry::reprojector>(
      [&](geometry::reprojector& reproject) {
        return outputs_of<device_floats, geometry::point_cloud>([&](auto& depth, auto& cloud) {
          reproject(seen.disparity[0], depth);
          reproject(seen.disparity[0], left, cloud);
        });
      },
      seen.rig());
  recovers_at_one_size<geometry::ground_finder>(
      [&](geometry::ground_finder& find) {
        return outputs_of<device_floats>([&](device_floats& above) {
          find.heights(seen.disparity[0], find(seen.disparity[0]).value(), above);
        });
      },
      seen.rig());
  const geometry::ground_plane ground =
      geometry::ground_finder(device(), seen.rig())(seen.disparity[0]).value();
  recovers_at_one_size<geometry::obstacle_finder>(
      [&](geometry::obstacle_finder& find) {
        geometry::obstacle_grid grid;
        find(seen.disparity[0], ground, grid, seen.mask);
        return bits(grid.cells, grid.heights, grid.ranges, grid.obstacles.size());
      },
      seen.rig(), geometry::obstacle_params{10, 0.5});
  geometry::point_cloud cloud;
  geometry::reprojector(device(), seen.rig())(seen.disparity[0], seen.left[0], cloud);
  recovers_at_one_size<geometry::voxel_map>(
      [&, points = cloud.download()](geometry::voxel_map& map) {
        map.clear();
        map.add(points.positions, points.colours, Eigen::Isometry3d::Identity(), seen.mask);
        const geometry::host_point_cloud kept = map.download();
        return bits(kept.positions, kept.colours);
      },
      seen.rig(), geometry::voxel_map_params{0.5, 0, 1, 1 << 14});
}

BOOST_AUTO_TEST_CASE(ego_motion) {
  const footage& seen = drive();
  const geometry::depth_params prm = everything_wanted();
  recovers_at_one_size<geometry::motion_estimator<>>(
      [&](auto& estimate) {
        const auto motion = estimate(seen.view(0), seen.view(1), seen.flow_back).value();
        device_bytes moving;
        estimate.mark_moving(seen.view(0), seen.view(1), seen.flow_back, motion, moving);
        return bits(motion.transform, moving);
      },
      seen.rig(), prm.motion);

  const vx::flow::params quick{vx::flow::preset::fast};
  recovers_at_one_size<geometry::odometry<>>(
      [&](auto& follow) {
        follow.reset();
        static_cast<void>(follow.next(seen.left[0], seen.right[0]));
        return bits(follow.next(seen.left[1], seen.right[1]).pose.value());
      },
      seen.rig(), geometry::odometry_params{narrow<stereo::sgm_params>(), quick, prm.motion});
}

BOOST_AUTO_TEST_CASE(the_depth_pipeline) {
  const footage& seen = drive();
  geometry::depth_params prm = everything_wanted();
  prm.flow.preset = vx::flow::preset::fast;
  recovers_at_one_size<geometry::depth_pipeline>(
      [&](geometry::depth_pipeline& run) {
        geometry::depth_pipeline::result out;
        run.reset();
        for (const std::size_t time : {0, 1})
          run({seen.left[time], seen.mask}, seen.right[time], out);
        return bits(out.depth, out.cloud, out.ground.value().camera_height, out.step.pose.value(),
                    out.moving);
      },
      seen.rectification(), prm);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace seams_vision_recovery_tests

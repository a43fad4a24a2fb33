#include <flow/scenes.hpp>

#include <viennacl_ext/flow/session.hpp>

namespace flow_session_tests {

using namespace test;
using namespace vx::flow;
using vx::synthetic::detail::for_each_pixel;

namespace {

/// Grey as each of NVIDIA's formats.
session_buffer input_of(const session& owner, const bytes& grey) {
  session_buffer made = owner.create_buffer(buffer_usage::input);
  const int step = made.size().width / grey.width();
  const bytes packed = for_each_pixel<std::uint8_t>(made.size(), [&](int x, int y) {
    return y < grey.height() && x % step != 3 ? grey(x / step, y) : x;
  });
  made.upload(packed.data(), packed.size().pixels());
  return made;
}

template <typename T>
vx::host_image<T> contents(const session_buffer& held) {
  vx::host_image<T> values(held.size());
  held.download(values.data(), values.size().pixels() * sizeof(T));
  return values;
}

bool is_rounded(const session_buffer& fixed, const vx::image<flow_vector>& exact) {
  const auto found = contents<fixed_vector>(fixed);
  const vectors expected = exact.download();
  return std::equal(found.begin(), found.end(), expected.begin(), expected.end(),
                    [](fixed_vector a, flow_vector b) {
                      return std::abs(a.x - 32 * b.x) <= 0.501F &&
                             std::abs(a.y - 32 * b.y) <= 0.501F;
                    });
}

constexpr std::array nvidia_formats{pixel_format::grey8, pixel_format::nv12, pixel_format::abgr8};

} // namespace

BOOST_AUTO_TEST_SUITE(sessions)

BOOST_AUTO_TEST_CASE(a_session_takes_what_the_capabilities_promise) {
  const capabilities can;
  const auto is_taken = [](const session_params& prm) {
    try {
      session(device(), prm).create_buffer(buffer_usage::output);
      return true;
    } catch (const vx::argument_error&) {
      return false;
    }
  };
  for (int grid = 1; grid <= 16; ++grid) {
    session_params prm{can.smallest};
    prm.output_grid = grid;
    BOOST_TEST(is_taken(prm) ==
               (std::count(can.output_grids.begin(), can.output_grids.end(), grid) > 0));
    prm.output_grid = 1;
    prm.hint_grid = grid;
    BOOST_TEST(is_taken(prm) ==
               (can.hints_in_flow_mode &&
                std::count(can.hint_grids.begin(), can.hint_grids.end(), grid) > 0));
    prm.mode = session_mode::stereo;
    BOOST_TEST(is_taken(prm) == can.hints_in_stereo_mode);
  }
  BOOST_TEST((is_taken({{can.largest.width, 1}}) && !is_taken({{can.largest.width + 1, 1}})));
  BOOST_TEST((is_taken({{1, can.largest.height}}) && !is_taken({{1, can.largest.height + 1}})));
}

BOOST_AUTO_TEST_CASE(the_next_grid) {
  BOOST_TEST(capabilities().next_output_grid(1).value_or(0) == 1);
  BOOST_TEST(capabilities().next_output_grid(3).value_or(0) == 4);
  BOOST_TEST(!capabilities().next_output_grid(5));
}

BOOST_AUTO_TEST_CASE(flow_is_the_estimators_in_fixed_point) {
  const vx::extent size{75, 51};
  const bytes first = texture(size), second = texture(size, {-4.25F, 2.5F});
  result expected;
  estimator(device(), {preset::medium, 2, true, true})(first, second, expected);
  for (const pixel_format format : nvidia_formats) {
    session engine(device(), {size, format, session_mode::optical_flow, preset::medium, 2, 0,
                              cost_format::uint8, true});
    auto forward = engine.create_buffer(buffer_usage::output),
         backward = engine.create_buffer(buffer_usage::output);
    auto cost = engine.create_buffer(buffer_usage::cost),
         backward_cost = engine.create_buffer(buffer_usage::cost);
    engine.execute(input_of(engine, first), input_of(engine, second), forward,
                   {nullptr, &cost, &backward, &backward_cost});
    BOOST_TEST(is_rounded(forward, expected.forward));
    BOOST_TEST(is_rounded(backward, expected.backward));
    BOOST_TEST(same_pixels(contents<std::uint8_t>(cost), expected.cost.download()));
    BOOST_TEST(
        same_pixels(contents<std::uint8_t>(backward_cost), expected.backward_cost.download()));
    BOOST_TEST(std::abs(engine.global_flow().x + 136) + std::abs(engine.global_flow().y - 80) <= 2);
  }
}

BOOST_AUTO_TEST_CASE(hints_last_until_disabled_and_long_vectors_saturate) {
  const vx::extent size{1400, 64};
  for (const int sign : {1, -1}) {
    const auto limit = static_cast<std::int16_t>(sign > 0 ? INT16_MAX : INT16_MIN);
    session engine(device(),
                   {size, pixel_format::grey8, session_mode::optical_flow, preset::fast, 4, 8});
    const auto first = input_of(engine, texture(size)),
               second = input_of(engine, texture(size, {1026.0F * sign, 0}));
    auto hinted = engine.create_buffer(buffer_usage::hint),
         output = engine.create_buffer(buffer_usage::output);
    hinted.as_image<fixed_vector>().upload(vx::host_image<fixed_vector>(hinted.size(), {limit, 0}));
    const auto found_with = [&](const execute_options& options) {
      engine.execute(first, second, output, options);
      return contents<fixed_vector>(output)(175 - 130 * sign, 8).x;
    };
    BOOST_TEST(found_with({&hinted}) == limit);
    BOOST_TEST(found_with({}) == limit);
    execute_options afresh;
    afresh.disable_temporal_hints = true;
    BOOST_TEST(found_with(afresh) != limit);
  }
}

BOOST_AUTO_TEST_CASE(outside_the_regions_is_no_motion) {
  const vx::extent size{75, 51};
  session engine(device(), {size});
  auto output = engine.create_buffer(buffer_usage::output);
  execute_options options;
  options.regions = {{21, 21, {9, 9}}};
  engine.execute(input_of(engine, texture(size)), input_of(engine, texture(size, {3, 0})), output,
                 options);
  const auto found = contents<fixed_vector>(output);
  BOOST_TEST(std::count_if(found.begin(), found.end(),
                           [](fixed_vector each) { return each.x != 0; }) == 9);
  BOOST_TEST(std::abs(found(6, 6).x - 96) <= 2);
}

BOOST_AUTO_TEST_CASE(stereo_is_sgm_in_fixed_point) {
  const auto pair = vx::synthetic::street_pair({161, 61}, 32);
  vx::stereo::sgm::params prm;
  prm.fill = true;
  vx::stereo::host_result expected;
  vx::stereo::sgm(device(), prm)(pair.left, pair.right, expected);
  for (const pixel_format format : nvidia_formats) {
    session engine(device(), {pair.left.size(), format, session_mode::stereo, preset::medium, 4, 0,
                              cost_format::uint32});
    auto output = engine.create_buffer(buffer_usage::output),
         cost = engine.create_buffer(buffer_usage::cost);
    engine.execute(input_of(engine, pair.left), input_of(engine, pair.right), output,
                   {nullptr, &cost});
    const auto in_cell = [](const auto& pixels, int x, int y) {
      return pixels(std::min(4 * x + 2, 160), std::min(4 * y + 2, 60));
    };
    BOOST_TEST(same_pixels(contents<std::uint16_t>(output),
                           for_each_pixel<std::uint16_t>({41, 16}, [&](int x, int y) {
                             return 32 * in_cell(expected.disparity, x, y);
                           })));
    BOOST_TEST(same_pixels(contents<std::uint32_t>(cost),
                           for_each_pixel<std::uint32_t>({41, 16}, [&](int x, int y) {
                             return 255 - in_cell(expected.confidence, x, y);
                           })));
  }
}

BOOST_AUTO_TEST_CASE(refusals_name_the_cause) {
  using vx::argument_error;
  const auto refused = [](session_mode mode, int grid, int hint_grid, int range,
                          const char* cause) {
    const session_params prm{{40, 30},  pixel_format::grey8, mode,  preset::fast, grid,
                             hint_grid, cost_format::none,   false, range};
    BOOST_CHECK_EXCEPTION(session(device(), prm), argument_error, says(cause));
  };
  refused(session_mode::optical_flow, 8, 0, 128, "1, 2 or 4, not 8");
  refused(session_mode::optical_flow, 4, 2, 128, "finer than the output's");
  refused(session_mode::stereo, 4, 4, 128, "neither hints");
  refused(session_mode::stereo, 4, 0, 64, "128 or 256, not 64");

  session engine(device(), {{40, 30}});
  auto input = engine.create_buffer(buffer_usage::input),
       output = engine.create_buffer(buffer_usage::output);
  auto larger = session(device(), {{44, 30}}).create_buffer(buffer_usage::output);
  const bytes pixels({40, 31});
  BOOST_CHECK_EXCEPTION(engine.create_buffer(buffer_usage::cost), argument_error,
                        says("without costs"));
  BOOST_CHECK_EXCEPTION(input.upload(pixels.data(), 1240), argument_error,
                        says("holds 1200 bytes, not 1240"));
  BOOST_CHECK_EXCEPTION(output.as_image<flow_vector>(), argument_error,
                        says("elements of 4 bytes, not 8"));
  BOOST_CHECK_EXCEPTION(engine.execute(input, output, output), argument_error,
                        says("reference frame has the usage output"));
  BOOST_CHECK_EXCEPTION(engine.execute(input, input, larger), argument_error,
                        says("has 11x8 elements"));
  BOOST_CHECK_EXCEPTION(engine.execute(input, input, output, {nullptr, nullptr, &output}),
                        argument_error, says("without backward"));
  BOOST_CHECK_EXCEPTION(engine.global_flow(), argument_error, says("no flow"));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace flow_session_tests

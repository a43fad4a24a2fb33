#include <flow/scenes.hpp>

#include <viennacl_ext/flow.hpp>

namespace flow_estimator_tests {

using namespace test;
using vx::flow::estimator;
using vx::flow::pixel_format;
using vx::flow::result;

namespace {

vx::flow::params everything(preset level, int grid) {
  return {level, grid, true, true, true};
}

/// Every cell of every output must be written: they start with values that no result has.
void check_every_cell(estimator& estimate, const bytes& first, const bytes& second,
                      const vx::flow::hints& hinted = {}) {
  const vx::extent cells = vx::flow::grid_extent(first.size(), estimate.get_params().grid);
  const vectors unknown(cells, flow_vector::unknown());
  const bytes poison(cells, 254);
  result out{{device(), unknown},
             {device(), unknown},
             {device(), poison},
             {device(), poison},
             {device(), poison}};
  estimate(first, second, out, hinted);
  for (const vectors& each : {out.forward.download(), out.backward.download()})
    BOOST_TEST(std::all_of(each.begin(), each.end(), std::mem_fn(&flow_vector::is_known)));
  for (const bytes& each :
       {out.cost.download(), out.backward_cost.download(), out.occlusion.download()})
    BOOST_TEST(std::count(each.begin(), each.end(), 254) == 0);
}

vectors flow_of(estimator& estimate, const vx::flow::frame& first, const vx::flow::frame& second) {
  result out;
  estimate(first, second, out);
  return out.forward.download();
}

} // namespace

BOOST_AUTO_TEST_SUITE(estimating)

BOOST_AUTO_TEST_CASE(a_rendered_drive_on_each_variant) {
  const auto drive = vx::synthetic::street_drive({401, 163});
  for (const auto& [level, limit] :
       {std::pair(preset::fast, 0.5), {preset::medium, 0.4}, {preset::slow, 0.3}})
    for (const vx::kernel_variant variant : flow_variants()) {
      vx::flow::params prm{level};
      prm.variant = variant;
      estimator estimate(device(), prm);
      BOOST_TEST(vx::flow::score(flow_of(estimate, drive.first, drive.second), drive.truth).epe <
                 limit);
    }
}

bool runs_cpu_kernels() {
  return shapes().back() == vx::kernel_variant::cpu;
}

BOOST_AUTO_TEST_CASE(a_cpus_blocks_give_what_single_pixels_do, *test::only_if(runs_cpu_kernels)) {
  for (const vx::extent size : {vx::extent{401, 163}, {202, 96}}) {
    const auto drive = vx::synthetic::street_drive(size);
    for (const auto& [level, grid] :
         {std::pair(preset::fast, 1), {preset::fast, 2}, {preset::medium, 1}}) {
      auto flow_by = [&, prm = vx::flow::params{level, grid}](vx::kernel_variant variant) mutable {
        prm.variant = variant;
        estimator estimate(device(), prm);
        return flow_of(estimate, drive.first, drive.second);
      };
      BOOST_TEST(
          vx::flow::score(flow_by(shapes().back()), flow_by(vx::kernel_variant::portable)).epe <
          0.01);
    }
  }
}

BOOST_AUTO_TEST_CASE(fractions_of_a_pixel_on_every_grid) {
  const vx::extent size{131, 77};
  for (const auto& [level, limit] :
       {std::pair(preset::fast, 0.2), {preset::medium, 0.08}, {preset::slow, 0.06}})
    for (const int grid : {1, 2, 4}) {
      estimator estimate(device(), everything(level, grid));
      for (const flow_vector shift : {flow_vector{0, 0}, {0.3F, -0.5F}, {-13.7F, 6.2F}}) {
        result out;
        estimate(texture(size), texture(size, shift), out);
        BOOST_TEST_CONTEXT(to_string(level) << ", grid " << grid << ", " << shift.x) {
          BOOST_TEST(out.forward.size() == vx::flow::grid_extent(size, grid));
          BOOST_TEST(mean_error(out.forward, shift) < limit);
          BOOST_TEST(mean_error(out.backward, flow_vector{} - shift) < limit);
        }
      }
    }
}

BOOST_AUTO_TEST_CASE(what_a_patch_covers_is_occluded_and_costly) {
  const bytes ground = texture({200, 120});
  for (const preset level : all_presets) {
    result out;
    estimator(device(), everything(level, 1))(with_patch(ground, {40, 30, {60, 60}}),
                                              with_patch(ground, {64, 30, {60, 60}}), out);
    const vx::rectangle patch{50, 40, {40, 40}}, covered{104, 36, {16, 48}},
        uncovered{44, 36, {16, 48}}, still{140, 0, {60, 120}};
    BOOST_TEST(mean_error(out.forward, {24, 0}, patch) < 0.3);
    BOOST_TEST(mean_error(out.forward, {0, 0}, still) < 0.1);
    BOOST_TEST(mean_over(out.occlusion, covered) > 0.9 * 255);
    BOOST_TEST(mean_over(out.occlusion, patch) + mean_over(out.occlusion, still) < 0.02 * 255);
    BOOST_TEST(mean_over(out.cost, covered) > mean_over(out.cost, still) + 30);
    BOOST_TEST(mean_over(out.backward_cost, uncovered) > mean_over(out.backward_cost, still) + 30);
  }
}

BOOST_AUTO_TEST_CASE(every_grid_and_hint_grid_at_an_odd_size) {
  const vx::extent size{53, 37};
  for (const preset level : all_presets)
    for (const int grid : {1, 2, 4}) {
      estimator estimate(device(), everything(level, grid));
      for (int hint_grid = grid; hint_grid <= 8; hint_grid *= 2) {
        vectors hinted(vx::flow::grid_extent(size, hint_grid), {2, 1});
        hinted(0, 0) = flow_vector::unknown();
        hinted(1, 1) = {1e30F, -INFINITY};
        hinted(2, 2) = {-19000, 3};
        check_every_cell(estimate, texture(size), texture(size, {2, 1}), {hinted, hint_grid});
      }
    }
}

BOOST_AUTO_TEST_CASE(one_object_for_all_small_sizes_and_hopeless_pairs) {
  const std::array sides{1, 96, 2, 33, 3, 64, 5, 17, 8, 95};
  for (const auto& [level, grid] :
       {std::pair(preset::fast, 1), {preset::medium, 2}, {preset::slow, 4}}) {
    estimator estimate(device(), everything(level, grid));
    unsigned turn = 0;
    for (const int width : sides)
      for (const int height : sides) {
        const vx::extent size{width, height};
        const std::array frames{bytes(size, 90), bytes(size, 90), noise<std::uint8_t>(size, turn),
                                texture(size)};
        ++turn;
        BOOST_TEST_CONTEXT(to_string(level) << ", " << size) {
          check_every_cell(estimate, frames[turn % 3], frames[turn % 3 + 1]);
        }
      }
  }
}

BOOST_AUTO_TEST_CASE(tiny, *boost::unit_test::label("tiny")) {
  const vx::extent size{13, 9};
  for (const vx::kernel_variant variant : flow_variants()) {
    vx::flow::params prm = everything(preset::slow, 2);
    prm.variant = variant;
    estimator estimate(device(), prm);
    check_every_cell(estimate, texture(size), texture(size, {1, 0}),
                     {vectors({4, 3}, {40, -3}), 4});
    result out;
    BOOST_TEST(estimate.next(noise<std::uint8_t>(size, 1), out));
  }
}

BOOST_AUTO_TEST_CASE(the_bits_depend_on_the_pair_alone) {
  const auto drive = vx::synthetic::street_drive({150, 70});
  for (const preset level : all_presets) {
    estimator plain(device(), {level}), busy(device(), everything(level, 1));
    const vectors expected = flow_of(plain, drive.first, drive.second);
    flow_of(busy, noise<std::uint8_t>({170, 90}, 1), noise<std::uint8_t>({170, 90}, 2));
    BOOST_TEST(same_pixels(flow_of(busy, drive.first, drive.second), expected));
    const std::size_t held = device().allocated_bytes();
    BOOST_TEST(same_pixels(flow_of(busy, drive.first, drive.second), expected));
    BOOST_TEST(device().allocated_bytes() == held);
  }
}

BOOST_AUTO_TEST_CASE(every_format_gives_the_flow_of_its_luma) {
  const vx::extent size{61, 45};
  const auto channel = [&](int time, int index) { return texture(size, {2.5F * time, 0}, index); };
  const auto luma = [&](int time) {
    const bytes red = channel(time, 0), green = channel(time, 1), blue = channel(time, 2);
    return vx::synthetic::detail::for_each_pixel<std::uint8_t>(size, [&](int x, int y) {
      return (299 * red(x, y) + 587 * green(x, y) + 114 * blue(x, y) + 500) / 1000;
    });
  };
  estimator estimate(device());
  const vectors expected = flow_of(estimate, luma(0), luma(1));
  for (const auto& layout : {std::pair<pixel_format, std::string>(pixel_format::grey8, "y"),
                             {pixel_format::rgb, "rgb"},
                             {pixel_format::bgr, "bgr"},
                             {pixel_format::rgba, "rgb-"},
                             {pixel_format::bgra, "bgr-"},
                             {pixel_format::abgr8, "rgb-"},
                             {pixel_format::nv12, "y"},
                             {pixel_format::yuyv, "y-"}}) {
    const auto packed = [&](int time) {
      bytes made = noise<std::uint8_t>(byte_extent(size, layout.first), time);
      const int step = static_cast<int>(layout.second.size());
      for (int byte = 0; byte < step && layout.second[byte] != '-'; ++byte) {
        const char name = layout.second[byte];
        const bytes plane = name == 'y'
                                ? luma(time)
                                : channel(time, static_cast<int>(std::string("rgb").find(name)));
        for (std::size_t i = 0; i < size.pixels(); ++i)
          made.data()[i * step + byte] = plane.data()[i];
      }
      return made;
    };
    const vx::image<std::uint8_t> second(device(), packed(1));
    BOOST_TEST(same_pixels(flow_of(estimate, {packed(0), layout.first}, {second, layout.first}),
                           expected));
  }
}

BOOST_AUTO_TEST_CASE(sixteen_bits_of_any_range_that_changes_or_has_hot_pixels) {
  const vx::extent size{120, 80};
  for (const auto& [gain, offset] : {std::pair(1, 0), {16, 0}, {5, 30000}, {257, 0}}) {
    bytes second = texture(size, {3.4F, 0});
    std::fill_n(second.row(0), 2, 255);
    std::fill_n(second.row(1), 2, 0);
    auto first = widened(texture(size), gain, offset);
    for (const int y : {40, 41, 42})
      std::fill_n(first.row(y) + 50, 3, 65535);
    result out;
    estimator(device(), {preset::slow})(first, widened(second, gain, offset), out);
    BOOST_TEST(mean_error(out.forward, {3.4F, 0}) < 0.06);
  }
}

BOOST_AUTO_TEST_CASE(views_are_written_in_place) {
  const vx::image<flow_vector> canvas(device(), vectors({40, 30}, {-9, -9}));
  result out;
  out.forward = canvas.region(3, 2, {25, 15});
  estimator(device(), {preset::medium, 4})(texture({99, 58}), texture({99, 58}, {2, 0}), out);
  const vectors all = canvas.download();
  BOOST_TEST(std::count_if(all.begin(), all.end(), [](flow_vector each) { return each.x == -9; }) ==
             40 * 30 - 25 * 15);
  BOOST_TEST(mean_error(canvas, {2, 0}, {3, 2, {25, 15}}) < 0.1);
  BOOST_TEST((out.cost.empty() && out.backward.empty() && out.occlusion.empty()));
}

BOOST_AUTO_TEST_CASE(refusals_name_the_cause_and_keep_the_sequence) {
  using vx::argument_error;
  BOOST_CHECK_EXCEPTION(estimator(device(), {preset::fast, 3}), argument_error,
                        says("1, 2 or 4, not 3"));
  BOOST_CHECK_EXCEPTION(estimator(device(), {preset::fast, 1, false, false, false, true, {-1, 4}}),
                        argument_error, says("reach"));
  BOOST_CHECK_EXCEPTION(vx::flow::frame(bytes({10, 4}), pixel_format::rgb), argument_error,
                        says("no whole rgb frame"));
  BOOST_CHECK_EXCEPTION(vx::flow::frame(bytes({10, 4}), pixel_format::nv12), argument_error,
                        says("no whole nv12 frame"));

  estimator estimate(device(), {preset::medium, 4});
  const bytes frame = texture({40, 30});
  result out;
  estimate.next(frame, out);
  BOOST_CHECK_EXCEPTION(estimate(frame, bytes({41, 30}), out), argument_error, says("41x30"));
  BOOST_CHECK_EXCEPTION(estimate.next(bytes({41, 30}), out), argument_error,
                        says("the frame before is 40x30"));
  BOOST_CHECK_EXCEPTION(estimate(bytes(), bytes(), out), argument_error,
                        says("each side must be from 1"));
  BOOST_CHECK_EXCEPTION(estimate(bytes({16385, 1}), bytes({16385, 1}), out), argument_error,
                        says("to 16384"));
  BOOST_CHECK_EXCEPTION(estimate(frame, vx::host_image<std::uint16_t>(frame.size()), out),
                        argument_error, says("same depth"));
  BOOST_CHECK_EXCEPTION(estimate(frame, frame, out, {vectors({20, 15}), 2}), argument_error,
                        says("finer than the output's 4"));
  BOOST_CHECK_EXCEPTION(estimate(frame, frame, out, {vectors({3, 2}), 16}), argument_error,
                        says("1, 2, 4 or 8"));
  BOOST_CHECK_EXCEPTION(estimate(frame, frame, out, {vectors({10, 7}), 4}), argument_error,
                        says("10x8"));
  const vx::context other(device().device());
  BOOST_CHECK_EXCEPTION(estimate.next(vx::image<std::uint8_t>(other, frame), out), argument_error,
                        says("another context"));
  BOOST_CHECK_EXCEPTION(
      estimate.next(frame, out, {vx::image<flow_vector>(other, vx::extent{10, 8}), 4}),
      argument_error, says("another context"));
  const vx::image<flow_vector> canvas(device(), vx::extent{20, 20});
  result small{canvas.region(0, 0, {9, 8}), {}, {}, {}, {}};
  BOOST_CHECK_EXCEPTION(estimate(frame, frame, small), argument_error, says("output view is 9x8"));
  BOOST_TEST(estimate.next(texture({40, 30}, {1, 0}), out));
  BOOST_TEST(mean_error(out.forward, {1, 0}) < 0.1);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace flow_estimator_tests

#include <reference/filters.hpp>
#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/imgproc/box_filters.hpp>
#include <viennacl_ext/imgproc/grey_converter.hpp>
#include <viennacl_ext/imgproc/point_filters.hpp>

namespace imgproc_filters_tests {
namespace {

namespace vx = viennacl_ext;
using namespace test;
using reference::bytes;
using on_device = vx::image<std::uint8_t>;
using vx::imgproc::pixel_format;

/// `filter(source, out)` must give `expected`, from a view with gaps and in place.
template <typename Filter>
void check(const bytes& pixels, const bytes& expected, Filter filter) {
  const on_device wider(device(), {pixels.width() + 3, pixels.height() + 1});
  on_device view = wider.region(2, 1, pixels.size()), out;
  view.upload(pixels);
  filter(view, out);
  BOOST_TEST(same_pixels(out.download(), expected));
  filter(view, view);
  BOOST_TEST(same_pixels(view.download(), expected));
}

void check_boxes(vx::kernel_variant variant, const bytes& pixels, int radius) {
  vx::imgproc::box_filters box(device(), variant);
  const bytes mean = reference::blur(pixels, radius), excess = reference::subtract(pixels, mean);
  BOOST_TEST_CONTEXT(to_string(variant) << ' ' << pixels.size() << " radius " << radius) {
    check(pixels, mean, [&](auto& in, auto& out) { box.blur(in, radius, out); });
    check(pixels, excess, [&](auto& in, auto& out) { box.high_pass(in, radius, out); });
    check(pixels, reference::threshold(excess, 20),
          [&](auto& in, auto& out) { box.adaptive_threshold(in, radius, 20, out); });
    for (const int level : {8, 127, 246}) {
      const bytes mask = reference::threshold(pixels, level);
      const auto rank = [&](double share) { return reference::ranked(mask, radius, share); };
      if (level == 8)
        check(mask, rank(0), [&](auto& in, auto& out) { box.erode(in, radius, out); });
      else if (level == 127)
        check(mask, rank(0.5), [&](auto& in, auto& out) { box.majority(in, radius, out); });
      else
        check(mask, rank(1), [&](auto& in, auto& out) { box.dilate(in, radius, out); });
    }
  }
}

} // namespace

BOOST_AUTO_TEST_SUITE(filters)

BOOST_AUTO_TEST_CASE(boxes_equal_their_windows) {
  for (const vx::kernel_variant variant : test::shapes()) {
    // A vectorised loop over 26 rows ends in narrower vectors, and then in single steps.
    check_boxes(variant, noise<std::uint8_t>({9, 40}, 1), 13);
    for (const vx::extent size : {vx::extent{1, 1}, {1, 70}, {150, 1}, {67, 131}})
      for (const int radius : {0, 1, 2, 9})
        check_boxes(variant, noise<std::uint8_t>(size, radius), radius);
    for (const bytes& pixels :
         {noise<std::uint8_t>({19, 5}, 1), bytes({19, 5}, 255), bytes({19, 5})})
      check_boxes(variant, pixels, 127);
  }
  on_device pixels(device(), bytes({2, 2}));
  BOOST_CHECK_EXCEPTION(vx::imgproc::box_filters(device()).blur(pixels, 128, pixels),
                        vx::argument_error, says("radius"));
}

BOOST_AUTO_TEST_CASE(tiny, *boost::unit_test::label("tiny")) {
  for (const vx::kernel_variant variant : test::shapes()) {
    check_boxes(variant, noise<std::uint8_t>({21, 10}, 1), 2);
    const vx::imgproc::point_filters point(device(), variant);
    const bytes ramp = reference::each_pixel({37, 7}, [](int x, int y) { return 37 * y + x; });
    const bytes other = noise<std::uint8_t>(ramp.size(), 2);
    check(ramp, reference::subtract(ramp, other), [&](auto& in, auto& out) {
      point.subtract(in, {device(), other}, out);
    });
    check(ramp, reference::threshold(ramp, 100),
          [&](auto& in, auto& out) { point.threshold(in, 100, out); });
    for (const int level : {1, 37, 32768})
      check(ramp, reference::amplify(ramp, level),
            [&](auto& in, auto& out) { point.amplify(in, level, out); });
  }
}

BOOST_AUTO_TEST_CASE(a_running_average_starts_at_its_first_frame_and_decays) {
  const vx::imgproc::point_filters point(device());
  const bytes first = noise<std::uint8_t>({40, 9}, 1), later = noise<std::uint8_t>({40, 9}, 2);
  for (const double rate : {0.0, 1.0 / 1024, 0.25, 1.0}) {
    vx::image<cl_int> average;
    on_device rounded;
    point.accumulate({device(), first}, rate, average, rounded);
    BOOST_TEST(same_pixels(rounded.download(), first));
    for (int frame = 0; frame < 9; ++frame)
      point.accumulate({device(), later}, rate, average, rounded);
    const bytes found = rounded.download();
    for (std::size_t i = 0; i < first.size().pixels(); ++i) {
      const double truth =
          later.data()[i] + std::pow(1 - rate, 9) * (first.data()[i] - later.data()[i]);
      BOOST_TEST_REQUIRE(std::abs(found.data()[i] - truth) < 0.501);
    }
  }
}

BOOST_AUTO_TEST_CASE(every_format_becomes_grey_from_any_memory) {
  struct layout {
    pixel_format format;
    int step, red, green, blue;
  };
  const vx::extent size{38, 5};
  for (const layout& each : {layout{pixel_format::grey8, 1, 0, 0, 0},
                             {pixel_format::rgb, 3, 0, 1, 2},
                             {pixel_format::bgr, 3, 2, 1, 0},
                             {pixel_format::rgba, 4, 0, 1, 2},
                             {pixel_format::bgra, 4, 2, 1, 0},
                             {pixel_format::nv12, 1, 0, 0, 0},
                             {pixel_format::yuyv, 2, 0, 0, 0}})
    for (const int mirror : {0, 1, 2}) {
      const bytes held = noise<std::uint8_t>(byte_extent(size, each.format), mirror);
      const bytes expected = reference::each_pixel(size, [&](int x, int y) {
        const std::uint8_t* pixel =
            &held((mirror == 1 ? 37 - x : x) * each.step, mirror == 2 ? 4 - y : y);
        return (299 * pixel[each.red] + 587 * pixel[each.green] + 114 * pixel[each.blue]) / 1000.0;
      });
      vx::host_buffer<std::uint8_t> pinned(device(), held.size());
      vx::detail::copy_pixels(held.view(), pinned.view());
      const on_device resident(device(), held);
      vx::imgproc::grey_converter convert(device(), {mirror == 1, mirror == 2},
                                          test::shape_in_turn(mirror));
      for (const vx::imgproc::frame& frame : {vx::imgproc::frame(held, each.format),
                                              {pinned, each.format},
                                              {resident, each.format}}) {
        on_device grey;
        convert(frame, grey);
        BOOST_TEST(same_pixels(grey.download(), expected));
      }
    }

  const auto deep = noise<std::uint16_t>(size, 1, 5000);
  on_device grey;
  vx::imgproc::grey_converter(device(), {true, true, 12})(deep, grey);
  BOOST_TEST(same_pixels(grey.download(), reference::each_pixel(size, [&](int x, int y) {
                           return deep(37 - x, 4 - y) >> 4;
                         })));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace imgproc_filters_tests

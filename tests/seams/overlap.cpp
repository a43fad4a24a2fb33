// An output that shares memory with another image of the call is right, or refused.

#include <seams/footage.hpp>

namespace seams_overlap_tests {
namespace {

using namespace test;
using boost::unit_test::label;
using device_bytes = vx::image<std::uint8_t>;
using device_floats = vx::image<float>;

/// Two regions of one image, a pixel apart.
template <typename T>
struct shifted {
  explicit shifted(vx::extent size)
      : whole(device(), vx::host_image<T>({size.width + 1, size.height + 1})),
        first(whole.region(0, 0, size)), second(whole.region(1, 1, size)) {}

  vx::image<T> whole, first, second;
};

#define CHECK_REFUSED(call) BOOST_CHECK_EXCEPTION(call, vx::argument_error, says("overlaps"))

} // namespace

BOOST_AUTO_TEST_SUITE(overlap)

BOOST_AUTO_TEST_CASE(filters_work_in_place_and_side_by_side, *label("tiny")) {
  const vx::imgproc::point_filters point(device());
  bytes expected = noise<std::uint8_t>({16, 6}, 1);
  const device_bytes whole(device(), expected);
  device_bytes left = whole.region(0, 0, {8, 6}), right = whole.region(8, 0, {8, 6});
  point.threshold(left, 100, right);
  point.threshold(left, 200, left);
  for (int y = 0; y < 6; ++y)
    for (int x = 0; x < 8; ++x) {
      expected(8 + x, y) = expected(x, y) > 100 ? 255 : 0;
      expected(x, y) = expected(x, y) > 200 ? 255 : 0;
    }
  BOOST_TEST(same_pixels(whole.download(), expected));
}

BOOST_AUTO_TEST_CASE(filters_refuse_a_part_of_their_source, *label("tiny")) {
  shifted<std::uint8_t> two({8, 6});
  const device_bytes other(device(), bytes({8, 6}));
  const vx::imgproc::point_filters point(device());
  CHECK_REFUSED(point.threshold(two.first, 0, two.second));
  CHECK_REFUSED(point.amplify(two.first, 1, two.second));
  CHECK_REFUSED(point.subtract(other, two.first, two.second));
  CHECK_REFUSED(point.select(two.first, other, other, two.second));
  CHECK_REFUSED(vx::imgproc::box_filters(device()).blur(two.first, 1, two.second));
  CHECK_REFUSED(vx::imgproc::grey_converter{device()}(two.first, two.second));
  const vx::image<vx::flow_vector> still(device(), vx::host_image<vx::flow_vector>({8, 6}));
  CHECK_REFUSED(vx::flow::warper<std::uint8_t>{device()}(two.first, still, two.second));
}

BOOST_AUTO_TEST_CASE(a_copy_may_overlap_its_source, *label("tiny")) {
  const bytes before = noise<std::uint8_t>({9, 7}, 2);
  shifted<std::uint8_t> two({8, 6});
  two.whole.upload(before);
  two.second.copy_from(two.first);
  BOOST_TEST(same_pixels(two.second.download(), bytes(before.view().region(0, 0, {8, 6}))));
}

BOOST_AUTO_TEST_CASE(footprints_overlap_just_where_their_pixels_do) {
  const bytes whole({7, 6});
  std::mt19937 random(5);
  const auto any_part = [&] {
    const auto below = [&](int end) { return static_cast<int>(random() % end); };
    const int x = below(7), y = below(6);
    return vx::rectangle{x, y, {1 + below(7 - x), 1 + below(6 - y)}};
  };
  const auto covered = [&](const vx::rectangle& part) {
    return vx::detail::footprint_of(whole.view().region(part.x, part.y, part.size));
  };
  for (int trial = 0; trial < 1000; ++trial) {
    const vx::rectangle a = any_part(), b = any_part();
    const bool meet = a.x < b.x + b.size.width && b.x < a.x + a.size.width &&
                      a.y < b.y + b.size.height && b.y < a.y + a.size.height;
    BOOST_TEST(vx::detail::overlap(covered(a), covered(b)) == meet);
  }
}

BOOST_AUTO_TEST_CASE(results_need_memory_of_their_own) {
  const footage& seen = small_drive();
  const vx::extent size = seen.eye.size;
  shifted<std::uint8_t> grey(size);
  shifted<float> real(size);

  vx::stereo::sgm match(device(), narrow<vx::stereo::sgm_params>());
  vx::stereo::result matched;
  matched.confidence = grey.second.view();
  CHECK_REFUSED(match(grey.first, seen.right[0], matched));
  bytes reused = seen.left[0];
  CHECK_REFUSED(match(reused, seen.right[0], vx::stereo::result_views{{}, {}, reused, {}}));

  vx::flow::result flow;
  flow.cost = grey.first.view();
  flow.occlusion = grey.second.view();
  vx::flow::estimator estimate(device(), {vx::flow::preset::fast, 1, false, true, true});
  CHECK_REFUSED(estimate(seen.left[0], seen.left[1], flow));

  CHECK_REFUSED(static_cast<void>(
      vx::imgproc::smoother<float>{device()}(real.first, grey.first, seen.left[0], real.second)));
  CHECK_REFUSED(vx::tracking::background_model{device()}(seen.left[0], grey.first, grey.second));
  CHECK_REFUSED(geometry::reprojector(device(), seen.rig())(real.first, real.second));
  CHECK_REFUSED(geometry::ground_finder(device(), seen.rig()).heights(real.first, {}, real.second));

  geometry::rectified_pair<std::uint8_t> pair{grey.first.view(), {}};
  CHECK_REFUSED(
      geometry::rectifier(device(), seen.rectification())(seen.left[0], grey.second, pair));

  geometry::depth_pipeline::result out;
  out.disparity = real.first.view();
  out.depth = real.second.view();
  geometry::depth_params prm;
  prm.wanted.depth = true;
  CHECK_REFUSED(geometry::depth_pipeline(device(), seen.rectification(), prm)(seen.left[0],
                                                                              seen.right[0], out));
}

BOOST_AUTO_TEST_CASE(a_depth_may_replace_its_disparity) {
  const footage& seen = small_drive();
  const geometry::reprojector reproject(device(), seen.rig());
  device_floats apart, in_place(device(), seen.disparity[0]);
  reproject(in_place, apart);
  reproject(in_place, in_place);
  BOOST_TEST(bits(in_place) == bits(apart));
}

BOOST_AUTO_TEST_SUITE_END()

#undef CHECK_REFUSED

} // namespace seams_overlap_tests

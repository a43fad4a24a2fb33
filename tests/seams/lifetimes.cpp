// What is made from a temporary keeps its memory. AddressSanitizer sees any use after its end.

#include <seams/footage.hpp>

#include <viennacl_ext/parallel/kept_frame.hpp>

namespace seams_lifetimes_tests {
namespace {

using namespace test;
using boost::unit_test::label;
using device_bytes = vx::image<std::uint8_t>;

bytes grey_of(const vx::imgproc::frame& given) {
  // Freed memory would be used again for this.
  const std::vector<bytes> others(4, bytes(given.size(), 99));
  device_bytes grey;
  vx::imgproc::grey_converter{device()}(given, grey);
  return grey.download();
}

} // namespace

BOOST_AUTO_TEST_SUITE(lifetimes, *label("tiny"))

BOOST_AUTO_TEST_CASE(a_frame_keeps_what_it_was_made_from) {
  const bytes whole = noise<std::uint8_t>({12, 9}, 1), part(whole.view().region(2, 3, {7, 4}));
  const vx::imgproc::frame of_region = device_bytes(device(), whole).region(2, 3, {7, 4});
  const vx::imgproc::frame of_host_image = bytes(part), of_file = vx::grey_image(part);
  const vx::imgproc::frame masked{bytes(part), bytes(part.size(), 1)};
  for (const vx::imgproc::frame& each : {of_region, of_host_image, of_file, masked})
    BOOST_TEST(same_pixels(grey_of(each), part));
}

BOOST_AUTO_TEST_CASE(a_frame_keeps_the_pixels_of_an_image_that_is_resized) {
  const bytes first = noise<std::uint8_t>({8, 4}, 2);
  device_bytes reused(device(), first);
  const vx::imgproc::frame given = reused;
  reused.ensure(device(), {16, 8});
  BOOST_TEST(same_pixels(grey_of(given), first));
}

BOOST_AUTO_TEST_CASE(a_host_view_keeps_its_pixels) {
  const floats values = noise<float>({6, 5}, 3);
  const vx::host_view<const float> downloaded = vx::image<float>(device(), values).download();
  const vx::host_view<const float> part = floats(values).view().region(1, 1, {3, 3});
  const vx::host_view<float> pinned = vx::host_buffer<float>(device(), {6, 5}).view();
  pinned(5, 4) = 7;
  const std::vector<floats> others(4, floats(values.size(), -1));
  BOOST_TEST(same_pixels(floats(downloaded), values));
  BOOST_TEST(part(2, 2) == values(3, 3));
  BOOST_TEST(pinned(5, 4) == 7);
}

BOOST_AUTO_TEST_CASE(copies_of_a_host_image_share_nothing) {
  const bytes original({3, 2}, 1);
  bytes copy = original, assigned({1, 1});
  assigned = original;
  copy(0, 0) = assigned(0, 0) = 2;
  BOOST_TEST(original(0, 0) == 1);
}

BOOST_AUTO_TEST_CASE(a_frame_that_waits_in_a_stream_does_not_change_with_its_source) {
  bytes reused({4, 3}, 5), mask({4, 3}, 1);
  const vx::parallel::kept_frame waiting{reused, mask};
  reused(0, 0) = mask(1, 1) = 0;
  BOOST_TEST(same_pixels(grey_of(waiting), bytes({4, 3}, 5)));
}

BOOST_AUTO_TEST_CASE(an_algorithm_and_its_result_outlive_the_context_they_were_given) {
  device_bytes grey;
  {
    vx::imgproc::grey_converter convert(vx::context::best());
    convert(bytes({4, 3}, 8), grey);
  }
  BOOST_TEST(same_pixels(grey.download(), bytes({4, 3}, 8)));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace seams_lifetimes_tests

#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/core/detail/staged_download.hpp>
#include <viennacl_ext/core/detail/upload_slot.hpp>
#include <viennacl_ext/core/image.hpp>

#include <cstdint>

namespace core_image_tests {

namespace vx = viennacl_ext;
using pixel = std::uint16_t;

BOOST_AUTO_TEST_SUITE(image)

BOOST_AUTO_TEST_CASE(pixels_survive_any_pitch_and_stride) {
  const auto wide = test::noise<pixel>({40, 9}, 1, 65535);
  const vx::host_view<const pixel> strided = wide.view().region(3, 2, {17, 5});
  const vx::host_view<const pixel> bottom_up(strided.row(4), strided.size(),
                                             -strided.stride_bytes());
  for (const auto& source : {wide.view(), strided, bottom_up})
    for (const std::size_t pitch : {0, 64}) {
      vx::image<pixel> on_device(test::device(), source.size(), pitch);
      on_device.upload(source);
      BOOST_TEST(test::same_pixels(on_device.download(), vx::host_image<pixel>(source)));
    }
}

BOOST_AUTO_TEST_CASE(a_download_touches_only_its_view) {
  const vx::image<pixel> on_device(test::device(), test::noise<pixel>({3, 2}, 2));
  const auto expected = on_device.download();
  vx::host_image<pixel> canvas({5, 4}, 999);
  on_device.download({&canvas(1, 2), {3, 2}, -canvas.view().stride_bytes()});
  BOOST_TEST(canvas(1, 2) == expected(0, 0));
  BOOST_TEST(canvas(3, 1) == expected(2, 1));
  BOOST_TEST(std::count(canvas.begin(), canvas.end(), 999) == 14);
}

BOOST_AUTO_TEST_CASE(views_share_memory_and_keep_it_alive) {
  const auto pixels = test::noise<pixel>({20, 10}, 3);
  vx::image<pixel> whole(test::device(), pixels);
  const auto corner = whole.region(15, 6, {5, 4});
  auto wrapped = vx::image<pixel>::wrap(test::device(), whole.handle(), {2, 2}, 20, 6 * 20 + 15);
  whole = {};
  wrapped.upload(vx::host_image<pixel>({2, 2}, 1000));
  BOOST_TEST(corner.download()(1, 1) == 1000);
  BOOST_TEST(corner.download()(4, 3) == pixels(19, 9));
}

BOOST_AUTO_TEST_CASE(ensure_reuses_memory_and_never_detaches_a_view) {
  vx::image<float> owned;
  owned.ensure(test::device(), {8, 4});
  auto view = owned.region(0, 0, {4, 4});
  owned.ensure(test::device(), {8, 4});
  BOOST_TEST(owned.handle() == view.handle());
  BOOST_CHECK_EXCEPTION(view.ensure(test::device(), {8, 4}), vx::argument_error,
                        test::says("4x4 but the result is 8x4"));
}

BOOST_AUTO_TEST_CASE(impossible_layouts_are_refused) {
  const vx::context& ctx = test::device();
  const vx::image<float> small(ctx, vx::extent{4, 4});
  BOOST_CHECK_THROW(vx::image<float>(ctx, vx::extent{-1, 4}), vx::argument_error);
  BOOST_CHECK_THROW(vx::image<float>(ctx, {8, 4}, 7), vx::argument_error);
  BOOST_CHECK_THROW(vx::image<float>::wrap(ctx, small.handle(), {4, 4}, 4, 1), vx::argument_error);
  BOOST_CHECK_THROW(vx::image<float>::wrap(vx::context::best(), small.handle(), {4, 4}),
                    vx::argument_error);
  BOOST_CHECK_THROW(small.region(2, 2, {3, 1}), vx::argument_error);
  float row[4] = {};
  BOOST_CHECK_EXCEPTION(vx::host_view<float>(row, {2, 2}, 2), vx::argument_error,
                        test::says("stride of 2 bytes"));
  // The size does not fit 32 bits, where ViennaCL's allocator would wrap round.
  BOOST_CHECK_EXCEPTION(vx::image<float>(ctx, vx::extent{1 << 20, 1 << 20}), vx::device_error,
                        test::says("4398046511104 bytes"));
}

BOOST_AUTO_TEST_CASE(an_upload_slot_takes_temporaries_of_changing_size) {
  vx::detail::upload_slot slot;
  for (unsigned frame = 1; frame < 6; ++frame) {
    const vx::extent size{static_cast<int>(frame * 37 % 100), 7};
    const auto sent = slot.send<pixel>(test::device(), test::noise<pixel>(size, frame));
    BOOST_TEST(test::same_pixels(sent.download(), test::noise<pixel>(size, frame)));
  }
}

BOOST_AUTO_TEST_CASE(copies_on_the_device_touch_only_their_region) {
  const auto pixels = test::noise<pixel>({20, 10}, 1);
  vx::host_image<pixel> expected({9, 8}, 7);
  const vx::image<pixel> from(test::device(), pixels), to(test::device(), expected);
  to.region(2, 3, {5, 4}).copy_from(from.region(15, 6, {5, 4}));
  to.region(1, 0, {6, 1}).copy_from(from.region(3, 2, {6, 1}));
  vx::detail::copy_pixels(pixels.view().region(15, 6, {5, 4}),
                          expected.view().region(2, 3, {5, 4}));
  vx::detail::copy_pixels(pixels.view().region(3, 2, {6, 1}), expected.view().region(1, 0, {6, 1}));
  BOOST_TEST(test::same_pixels(to.download(), expected));
  BOOST_CHECK_THROW(to.region(0, 0, {2, 2}).copy_from(from), vx::argument_error);
}

BOOST_AUTO_TEST_CASE(every_kind_of_host_buffer_carries_pixels) {
  using vx::host_memory;
  const auto pixels = test::noise<pixel>({33, 5}, 2);
  for (host_memory kind :
       {host_memory::pageable, host_memory::pinned, host_memory::pinned_for_upload}) {
    vx::host_buffer<pixel> source(test::device(), pixels.size(), kind),
        target(test::device(), pixels.size());
    BOOST_TEST(source.is_pinned_for(test::device()) == (kind != host_memory::pageable));
    BOOST_TEST(vx::detail::is_pinned(source.view().region(1, 1, {2, 2})) ==
               (kind != host_memory::pageable));
    vx::detail::copy_pixels(pixels.view(), source.view());
    vx::image<pixel>(test::device(), source).download(target);
    BOOST_TEST(test::same_pixels(vx::host_image<pixel>(target.view()), pixels));
  }
}

BOOST_AUTO_TEST_CASE(a_download_in_pieces_fills_only_its_region) {
  const auto pixels = test::noise<pixel>({40, 45}, 3, 65535);
  const vx::image<pixel> from(test::device(), pixels);
  vx::detail::staged_download download;
  for (const std::size_t stage_bytes : {1, 900, 100000})
    for (const vx::extent size : {vx::extent{37, 43}, {5, 3}}) {
      vx::host_image<pixel> found({50, 50}, 7), expected = found;
      download.in_pieces(from.region(3, 2, size), found.view().region(6, 5, size), stage_bytes);
      vx::detail::copy_pixels(pixels.view().region(3, 2, size), expected.view().region(6, 5, size));
      BOOST_TEST(test::same_pixels(found, expected));
    }
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace core_image_tests

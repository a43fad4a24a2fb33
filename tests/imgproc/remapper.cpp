#include <support/device.hpp>
#include <support/errors.hpp>
#include <support/images.hpp>

#include <viennacl_ext/imgproc/remapper.hpp>

namespace imgproc_remapper_tests {

namespace vx = viennacl_ext;
using test::device;
using pixel_types = std::tuple<std::uint8_t, std::uint16_t, float, vx::rgb, vx::rgb16>;

BOOST_AUTO_TEST_CASE_TEMPLATE(remapping_is_bilinear_in_every_channel, T, pixel_types) {
  using traits = vx::detail::pixel_traits<T>;
  using sample = typename traits::sample;
  const auto samples =
      test::noise<sample>({13 * traits::channels, 9}, 1, sizeof(sample) == 1 ? 255 : 65535);
  const vx::image<T> whole(device(), {reinterpret_cast<const T*>(samples.data()), {13, 9}});
  const vx::image<T> source = whole.region(2, 1, {11, 8});

  vx::host_image<vx::position> map({37, 5});
  std::mt19937 random(2);
  const auto quarters = [&](unsigned count) {
    return static_cast<float>(random() % count) / 4 - 1;
  };
  for (vx::position& place : map)
    place = {quarters(49), quarters(37)};
  map(0, 0) = {10, 7};
  map(1, 0) = {NAN, 1};
  vx::image<T> target;
  const vx::imgproc::remapper<T> remap(device());
  remap(source, {device(), map}, target);

  const vx::host_image<T> found = target.download();
  BOOST_TEST_REQUIRE(found.size() == map.size());
  const auto* actual = reinterpret_cast<const sample*>(found.data());
  for (const vx::position place : map)
    for (int c = 0; c < traits::channels; ++c) {
      double sum = 0;
      const bool inside = place.x >= 0 && place.x <= 10 && place.y >= 0 && place.y <= 7;
      for (int y = 0; inside && y < 8; ++y)
        for (int x = 0; x < 11; ++x)
          sum += std::max(0.0, 1 - std::abs(double{place.x} - x)) *
                 std::max(0.0, 1 - std::abs(double{place.y} - y)) *
                 samples((x + 2) * traits::channels + c, y + 1);
      BOOST_TEST_REQUIRE(*actual++ == (std::is_same_v<T, float> ? sum : std::floor(sum + 0.5)));
    }
  BOOST_CHECK_EXCEPTION(remap(target, {device(), map}, target), vx::argument_error,
                        test::says("overlaps"));
}

} // namespace imgproc_remapper_tests

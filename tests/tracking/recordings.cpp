#include <support/device.hpp>
#include <support/public_data.hpp>

#include <viennacl_ext/io/images.hpp>
#include <viennacl_ext/tracking/detector.hpp>

BOOST_AUTO_TEST_SUITE(tracking_public)

namespace {

namespace vx = viennacl_ext;
namespace tracking = vx::tracking;

vx::host_image<std::uint8_t> frame_of(const char* folder, int number) {
  const std::string name = std::to_string(1'000'000 + number).substr(1) + ".png";
  return std::get<0>(vx::io::read_grey(test::public_data() / "sequence" / folder / name));
}

} // namespace

BOOST_AUTO_TEST_CASE(the_highways_cars_are_found) {
  tracking::detector detect(test::device(), tracking::detector_params(tracking::preset::motion));
  double hits = 0, errors = 0;
  for (int frame = 0; frame < 160; ++frame) {
    detect(frame_of("cdnet-highway/input", 700 + frame));
    const auto found = detect.image_at(tracking::stage::mask).download();
    const auto truth = frame_of("cdnet-highway/groundtruth", 700 + frame);
    for (std::size_t i = 0; frame >= 60 && i < truth.size().pixels(); ++i) {
      const bool marked = found.data()[i] == 255;
      hits += marked && truth.data()[i] == 255;
      errors += marked ? truth.data()[i] <= 50 : truth.data()[i] == 255;
    }
  }
  BOOST_TEST_MESSAGE("F-measure " << 2 * hits / (2 * hits + errors));
  BOOST_TEST(2 * hits / (2 * hits + errors) > 0.95);
}

BOOST_AUTO_TEST_CASE(the_table_shows_nothing_and_then_up_to_five_fingertips) {
  tracking::detector detect(test::device(), tracking::detector_params(tracking::preset::touch));
  for (int frame = 0; frame < 150; ++frame) {
    const std::vector<tracking::blob> blobs = detect(frame_of("ccv-reardi/input", frame));
    BOOST_TEST_CONTEXT("frame " << frame) {
      BOOST_TEST(blobs.empty() == (frame <= 40));
      BOOST_TEST((frame == 58 ? blobs.size() == 5 : blobs.size() <= 5));
      for (const tracking::blob& each : blobs)
        BOOST_TEST(each.minor_axis < 16);
    }
  }
}

BOOST_AUTO_TEST_SUITE_END()

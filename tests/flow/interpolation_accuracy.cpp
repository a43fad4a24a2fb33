// Guards on the start of the public footage. FFmpeg's minterpolate reaches 17.66 and 34.63 dB
// there.

#include <support/device.hpp>
#include <support/public_data.hpp>

#include <examples/benchmarks/interpolation_footage.hpp>

BOOST_AUTO_TEST_SUITE(interpolation_accuracy)

BOOST_AUTO_TEST_CASE(every_second_frame_is_rebuilt) {
  const auto psnr = [](const char* folder, std::size_t count) {
    return benchmark::mean_psnr(
        benchmark::read_footage(test::public_data() / "sequence" / folder, count), test::device(),
        {});
  };
  BOOST_TEST(psnr("kitti-drive/left", 9) > 17.66 + 2.5);
  BOOST_TEST(psnr("cdnet-highway/input", 21) > 34.63);
}

BOOST_AUTO_TEST_SUITE_END()

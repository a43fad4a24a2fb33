#include <support/errors.hpp>
#include <support/folder.hpp>
#include <support/images.hpp>

#include <viennacl_ext/io/disparity.hpp>

namespace io_disparity_tests {
namespace {

namespace vx = viennacl_ext;
namespace io = vx::io;
using namespace std::string_literals;

vx::host_image<float> two_by_two(std::array<float, 4> values) {
  return vx::host_image<float>({values.data(), {2, 2}});
}

} // namespace

BOOST_FIXTURE_TEST_SUITE(disparity, test::folder)

BOOST_AUTO_TEST_CASE(float_formats_keep_every_value) {
  const auto values = two_by_two({0, -40.0625, NAN, 2047.9375});
  for (const char* name : {"a.pfm", "a.tif", "a.TIFF"}) {
    io::write_disparity(*this / name, values);
    BOOST_TEST(test::same_pixels(io::read_disparity(*this / name), values));
  }
}

BOOST_AUTO_TEST_CASE(pfm_is_bottom_up_with_infinity_for_unknown) {
  const auto column = vx::host_image<float>(two_by_two({1, 0, NAN, 0}).view().region(0, 0, {1, 2}));
  io::write_disparity(*this / "a.pfm", column);
  BOOST_TEST(io::detail::read_bytes(*this / "a.pfm") == "Pf\n1 2\n-1.0\n\0\0\x80\x7F\0\0\x80\x3F"s);
  const auto big_endian = with("b", "Pf \r\n1 2 \r\n0.003922\r\n\x7F\x80\0\0\x3F\x80\0\0"s);
  BOOST_TEST(test::same_pixels(io::read_disparity(big_endian), column));
}

BOOST_AUTO_TEST_CASE(kitti_png_keeps_zero_apart_from_unknown) {
  io::write_disparity(*this / "a.png", two_by_two({0, 1.5, NAN, 255.9375}));
  const auto raw = std::get<vx::host_image<std::uint16_t>>(io::read_grey(*this / "a.png"));
  BOOST_TEST(std::vector<int>(raw.begin(), raw.end()) == std::vector({1, 384, 0, 65520}));
  BOOST_TEST(test::same_pixels(io::read_disparity(*this / "a.png"),
                               two_by_two({1 / 256.0, 1.5, NAN, 255.9375})));
}

BOOST_AUTO_TEST_CASE(what_a_file_cannot_hold_leaves_no_file) {
  for (float value : {-0.0625F, 256.0F})
    BOOST_CHECK_EXCEPTION(io::write_disparity(*this / "a.png", two_by_two({1, value, 1, 1})),
                          io::file_error, test::says("from 0 to below 256"));
  BOOST_CHECK_EXCEPTION(io::write_disparity(*this / "a.jpg", two_by_two({})), io::file_error,
                        test::says(".pfm, .png or .tif"));
  BOOST_TEST(files() == 0);
}

BOOST_AUTO_TEST_CASE(files_that_are_not_disparities_are_refused) {
  io::write_png(*this / "a.png", test::noise<std::uint8_t>({2, 2}, 1));
  BOOST_CHECK_EXCEPTION(io::read_disparity(*this / "a.png"), io::file_error,
                        test::says("16-bit grey"));
  BOOST_CHECK_EXCEPTION(io::read_disparity(with("a", "Pf\n2 2\n-1\n123456789012345")),
                        io::file_error, test::says("cut off"));
  BOOST_CHECK_EXCEPTION(io::read_disparity(with("a", "Pf\n1 1\n0\n1234")), io::file_error,
                        test::says("scale"));
}

BOOST_AUTO_TEST_CASE(pictures_run_from_blue_to_red) {
  const auto picture = io::colourise(two_by_two({3, 9, NAN, 6}));
  BOOST_TEST(picture(0, 0).blue > 2 * picture(0, 0).red);
  BOOST_TEST(picture(1, 0).red > 2 * picture(1, 0).blue);
  BOOST_TEST(picture(1, 1).green > 2 * picture(1, 1).red);
  BOOST_TEST(picture(0, 1).red + picture(0, 1).green + picture(0, 1).blue == 0);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace io_disparity_tests

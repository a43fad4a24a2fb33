#include <support/errors.hpp>
#include <support/folder.hpp>
#include <support/images.hpp>

#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/flow.hpp>

namespace io_flow_tests {
namespace {

namespace io = viennacl_ext::io;
using test::says;
using viennacl_ext::flow_vector;
using vectors = viennacl_ext::host_image<flow_vector>;
using namespace std::string_literals;

} // namespace

BOOST_FIXTURE_TEST_SUITE(flow_files, test::folder)

BOOST_AUTO_TEST_CASE(both_formats_give_back_what_they_can_hold) {
  vectors flow({3, 2}, {0.015625F, -3.5F});
  flow(0, 1) = {-512, 511.984375F};
  flow(2, 0) = flow_vector::unknown();
  for (const char* name : {"f.flo", "f.PNG"}) {
    io::write_flow(*this / name, flow);
    BOOST_TEST(io::holds_flow(*this / name));
    BOOST_TEST(test::same_pixels(io::read_flow(*this / name), flow));
  }
}

BOOST_AUTO_TEST_CASE(the_bytes_of_a_flo) {
  vectors flow({1, 2}, {1, -2});
  flow(0, 1) = {NAN, 0};
  io::write_flow(*this / "f.flo", flow);
  BOOST_TEST(io::detail::read_bytes(*this / "f.flo") == "PIEH\1\0\0\0\2\0\0\0"
                                                        "\0\0\x80\x3f\0\0\0\xc0"
                                                        "\xf9\x02\x15\x50\xf9\x02\x15\x50"s);
}

BOOST_AUTO_TEST_CASE(faults_are_named) {
  const auto unreadable = [&](const std::string& bytes, const char* cause) {
    BOOST_CHECK_EXCEPTION(io::read_flow(with("bad.flo", bytes)), io::file_error, says(cause));
  };
  unreadable("PIEH\1\0\0"s, "cut off");
  unreadable("PIEH\1\0\0\0\1\0\0\0\0\0\0\0\0\0\0"s, "cut off");
  unreadable("PIEH\xff\x7f\0\0\xff\x7f\0\0"s, "too short for its 32767x32767");
  unreadable("PIEH\xff\xff\xff\xff\1\0\0\0"s, "each side must be");
  unreadable("Pf\n1 1\n-1\n0000", "not a .flo");

  io::write_png(*this / "picture.png", io::colourise(vectors({2, 2})));
  BOOST_TEST(!io::holds_flow(*this / "picture.png"));
  BOOST_CHECK_EXCEPTION(io::read_flow(*this / "picture.png"), io::file_error,
                        says("16-bit colour"));
  BOOST_CHECK_EXCEPTION(io::write_flow(*this / "f.png", vectors({1, 1}, {512, 0})), io::file_error,
                        says("write a .flo"));
  BOOST_CHECK_EXCEPTION(io::write_flow(*this / "f.pfm", vectors({1, 1})), io::file_error,
                        says(".flo or .png"));
  BOOST_TEST(files() == 2);
}

BOOST_AUTO_TEST_CASE(a_picture_scales_to_motion_but_not_to_noise) {
  const auto green_for = [](float length) {
    return +io::colourise(vectors({2, 2}, {length, 0}))(0, 0).green;
  };
  BOOST_TEST(green_for(0.1F) == 242);
  BOOST_TEST(green_for(2) == 0);
  BOOST_TEST(green_for(50) == 0);
}

BOOST_AUTO_TEST_CASE(the_colour_wheel) {
  const auto colour_of = [](flow_vector each) {
    const viennacl_ext::rgb found = io::colourise(vectors({1, 1}, each), 10)(0, 0);
    return found.red << 16 | found.green << 8 | found.blue;
  };
  BOOST_TEST(colour_of({0, 0}) == 0xFFFFFF);
  BOOST_TEST(colour_of({10, 0}) == 0xFF0000);
  BOOST_TEST(colour_of({2, 0}) == 0xFFCCCC);
  BOOST_TEST(colour_of({20, 0}) == 0xBF0000);
  BOOST_TEST(colour_of({-10, 0}) == 0x00D1FF);
  BOOST_TEST(colour_of({0, -10}) == 0x5800FF);
  BOOST_TEST(colour_of(flow_vector::unknown()) == 0);
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace io_flow_tests

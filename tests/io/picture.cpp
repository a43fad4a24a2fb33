#include <support/errors.hpp>

#include <viennacl_ext/io/convergence_picture.hpp>
#include <viennacl_ext/io/picture_scale.hpp>

#include <boost/test/unit_test.hpp>

#include <set>

namespace io_picture_tests {
namespace {

namespace vx = viennacl_ext;
using vx::io::colourise;
using vx::io::picture_scale;
using vectors = vx::host_image<vx::flow_vector>;
using values = vx::host_image<float>;

int code_of(vx::rgb colour) {
  return colour.red << 16 | colour.green << 8 | colour.blue;
}

/// A row of the picture as text, with # for white.
std::string row_of(const vx::host_image<vx::rgb>& picture, int y, int length) {
  std::string text;
  for (int x = 0; x < length; ++x)
    text += code_of(picture(x, y)) == 0xFFFFFF ? '#' : ' ';
  return text;
}

} // namespace

BOOST_AUTO_TEST_SUITE(picture_scales)

BOOST_AUTO_TEST_CASE(noise_stays_white_and_slow_and_fast_motion_both_show) {
  const auto green_for = [](float length) {
    const vx::extent size{320, 240};
    return +colourise(vectors(size, {length, 0}), picture_scale::for_flow(size))(0, 0).green;
  };
  BOOST_TEST(green_for(0.1F) == 248);
  BOOST_TEST(green_for(2) == 149);
  BOOST_TEST(green_for(8) == 51);
  BOOST_TEST(green_for(16) == 0);
}

BOOST_AUTO_TEST_CASE(negative_disparities_have_colours_of_their_own) {
  const auto colour_for = [](float value) {
    return code_of(
        colourise(values({1, 1}, value), picture_scale::for_disparity({1242, 375}))(0, 0));
  };
  BOOST_TEST(colour_for(256) == 0xAF1414);
  BOOST_TEST(colour_for(0) == 0x321E82);
  BOOST_TEST(colour_for(-256) == 0xFFEBFF);
  BOOST_TEST(colour_for(NAN) == 0);
}

BOOST_AUTO_TEST_CASE(the_legend_has_each_number_under_its_colour) {
  const auto picture = colourise(values({100, 60}, 8), picture_scale::linear(0, 16));
  //                                          0           8         1   6     p   x
  BOOST_TEST(row_of(picture, 54, 46) == "      ###         ###        #  ###   ### # # ");
  BOOST_TEST(row_of(picture, 56, 46) == "      # #         ###        #  ###   ###  #  ");
  BOOST_TEST(code_of(picture(7, 51)) == 0x321E82);
  BOOST_TEST(code_of(picture(19, 51)) == code_of(picture(0, 0)));
  BOOST_TEST(code_of(picture(31, 51)) == 0xAF1414);
}

BOOST_AUTO_TEST_CASE(a_tiny_picture_has_no_legend) {
  const auto picture = colourise(vectors({50, 20}), picture_scale::linear(0, 16));
  BOOST_TEST(row_of(picture, 19, 50) == std::string(50, '#'));
}

BOOST_AUTO_TEST_CASE(a_scale_must_rise) {
  BOOST_CHECK_EXCEPTION(picture_scale::linear(3, 3), vx::argument_error, test::says("must rise"));
  BOOST_CHECK_THROW(picture_scale::logarithmic(NAN, 8), vx::argument_error);
}

BOOST_AUTO_TEST_CASE(each_letter_has_a_shape_of_its_own) {
  const auto written = [](const std::string& text, int left) {
    vx::host_image<vx::rgb> picture({24, 24});
    vx::io::pen{picture, {255, 255, 255}}.write(left, 0, text, 4);
    return picture;
  };
  const auto codes_of = [](const vx::host_image<vx::rgb>& picture) {
    std::vector<int> codes;
    std::transform(picture.begin(), picture.end(), std::back_inserter(codes), code_of);
    return codes;
  };
  BOOST_TEST(row_of(written("T", 0), 1, 14) == "  ########    ");
  BOOST_TEST(row_of(written("T", 0), 12, 14) == "     ##       ");
  BOOST_TEST(codes_of(written("~T", -16)) == codes_of(written("T", 0)));

  // The capital O is left out, as it has the shape of 0.
  const std::string letters =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNPQRSTUVWXYZ0123456789+-.,:;()/%= ";
  std::set<std::vector<int>> shapes;
  for (const char letter : letters)
    shapes.insert(codes_of(written({letter}, 0)));
  BOOST_TEST(shapes.size() == letters.size());
}

BOOST_AUTO_TEST_CASE(named_histories_differ_in_colour) {
  const auto has_orange = [](const vx::io::convergence_style& style) {
    const auto picture = vx::io::convergence_picture({{1, 1e-4}, {1, 1e-2}}, 1e-4, style);
    return std::any_of(picture.begin(), picture.end(),
                       [](vx::rgb each) { return code_of(each) == 0xEB8C00; });
  };
  BOOST_TEST((has_orange({{"fast", "slow"}}) && !has_orange({})));
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace io_picture_tests

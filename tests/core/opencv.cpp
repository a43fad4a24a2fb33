#include <support/errors.hpp>

#include <viennacl_ext/opencv.hpp>

namespace core_opencv_tests {

namespace vx = viennacl_ext;
using test::says;

BOOST_AUTO_TEST_CASE(views_share_the_pixels_of_a_region) {
  const cv::Mat whole(6, 9, CV_16U, cv::Scalar(0));
  const auto view = vx::view_of<std::uint16_t>(whole(cv::Rect(2, 1, 5, 3)));
  view(4, 2) = 300;
  BOOST_TEST((view.size() == vx::extent{5, 3} && whole.at<std::uint16_t>(3, 6) == 300));
  BOOST_TEST(vx::as_mat(view).at<std::uint16_t>(2, 4) == 300);
  BOOST_TEST(vx::view_of<const float>(cv::Mat()).empty());
  BOOST_CHECK_EXCEPTION(vx::view_of<float>(whole), vx::argument_error,
                        says("CV_16UC1, not CV_32FC1"));

  BOOST_TEST(vx::frame_of(whole).bits() == 16);
  for (const int type : {CV_8UC1, CV_8UC3, CV_8UC4})
    BOOST_TEST(vx::frame_of(cv::Mat(6, 9, type).colRange(1, 8)).size() == vx::extent({7, 6}));
  BOOST_CHECK_EXCEPTION(vx::frame_of(cv::Mat(6, 9, CV_32FC3)), vx::argument_error,
                        says("CV_32FC3"));
}

BOOST_AUTO_TEST_CASE(disparity_becomes_sixteenths_and_is_never_wrapped) {
  const std::array<float, 4> values{-2.5F, NAN, 2047.9375F, 2048};
  const cv::Mat_<std::int16_t> found = vx::to_opencv_disparity({values.data(), {3, 1}}, -3);
  BOOST_TEST(std::vector<int>(found.begin(), found.end()) == std::vector({-40, -64, 32767}));
  BOOST_CHECK_EXCEPTION(vx::to_opencv_disparity({values.data(), {4, 1}}, -3), vx::argument_error,
                        says("not 2048"));
  BOOST_CHECK_EXCEPTION(vx::to_opencv_disparity({values.data(), {1, 1}}), vx::argument_error,
                        says("not -2.5"));
}

} // namespace core_opencv_tests

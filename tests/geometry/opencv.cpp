// Rectification against OpenCV, where that is installed.

#include <geometry/public_rigs.hpp>
#include <geometry/rigs.hpp>
#include <support/device.hpp>

#include <viennacl_ext/geometry/rectifier.hpp>
#include <viennacl_ext/io/images.hpp>

#include <opencv2/calib3d.hpp>
#include <opencv2/core/eigen.hpp>
#include <opencv2/imgproc.hpp>
#include <opencv2/video.hpp>

BOOST_AUTO_TEST_SUITE(geometry_opencv)

using namespace test;

BOOST_AUTO_TEST_CASE(maps_are_opencvs) {
  std::vector<geometry::rectification> rigs{
      rectification_for(euroc_calibration(), {752, 480}),
      rectification_for(opencv_calibration("calib/opencv-barryliang"), {640, 512}),
      rectification_for(opencv_calibration("calib/opencv-elp"), {1280, 720}),
      rectification_for(opencv_calibration("calib/opencv-zed"), {1280, 720}),
      rectification_for(public_calibration("calib/ros-camdepth", {"left.yaml", "right.yaml"}),
                        {1920, 1080}),
      rectification_for(public_calibration("calib/kitti-raw", {"calib_cam_to_cam.txt"}),
                        {1392, 512})};
  for (const geometry::camera& lens : every_lens())
    rigs.push_back(rectify(rig_with(lens), 0.8));

  for (const geometry::rectification& how : rigs)
    for (const int side : {0, 1}) {
      geometry::rectified_camera view = how.views.value()[side];
      const geometry::rectified_rig& rig = how.rig;
      cv::Mat matrix, rotation;
      cv::Mat_<float> xs, ys;
      cv::eigen2cv(view.raw.matrix, matrix);
      cv::eigen2cv(view.rotation, rotation);
      const cv::Matx33d ideal(rig.focal_x, 0, rig.centre_x + side * rig.disparity_offset, 0,
                              rig.focal_y, rig.centre_y, 0, 0, 1);
      const cv::Size size(rig.size.width, rig.size.height);
      const cv::Mat lens(1, 14, CV_64F, view.raw.distortion.data());
      if (view.raw.lens == geometry::lens_model::equidistant)
        cv::fisheye::initUndistortRectifyMap(matrix, lens.colRange(0, 4), rotation, ideal, size,
                                             CV_32F, xs, ys);
      else
        cv::initUndistortRectifyMap(matrix, lens, rotation, ideal, size, CV_32F, xs, ys);

      const auto map = rectification_map(how, static_cast<geometry::side>(side));
      double worst = 0;
      std::size_t compared = 0;
      for (int y = 0; y < map.height(); ++y)
        for (int x = 0; x < map.width(); ++x)
          if (!std::isnan(map(x, y).x)) {
            worst =
                std::max<double>(worst, std::hypot(map(x, y).x - xs(y, x), map(x, y).y - ys(y, x)));
            ++compared;
          }
      BOOST_TEST_MESSAGE(rig.size << ": " << worst << " px over " << compared);
      BOOST_TEST(worst < 0.01);
      BOOST_TEST(compared > rig.size.pixels() * 3 / 4);
    }
}

BOOST_AUTO_TEST_CASE(features_of_the_euroc_pairs_keep_their_rows) {
  geometry::rectifier rectify(device(), rectification_for(euroc_calibration(), {752, 480}));
  for (const std::string number : {"0.png", "1.png"}) {
    const auto raw = [&](const char* name) {
      return std::get<0>(vx::io::read_grey(public_data() / "calib/euroc-v1_01" / (name + number)));
    };
    geometry::rectified_pair<std::uint8_t> pair;
    rectify(raw("left"), raw("right"), pair);
    cv::Mat left(480, 752, CV_8U), right(480, 752, CV_8U);
    pair.left.download({left.data, {752, 480}});
    pair.right.download({right.data, {752, 480}});
    right *= cv::mean(left)[0] / cv::mean(right)[0]; // the cameras' exposures differ

    std::vector<cv::Point2f> corners, there, back;
    std::vector<std::uint8_t> found;
    cv::goodFeaturesToTrack(left, corners, 1000, 0.01, 7);
    cv::calcOpticalFlowPyrLK(left, right, corners, there, found, cv::noArray());
    cv::calcOpticalFlowPyrLK(right, left, there, back, found, cv::noArray());
    std::vector<float> errors;
    for (std::size_t i = 0; i < corners.size(); ++i)
      if (found[i] != 0 && cv::norm(back[i] - corners[i]) < 0.5)
        errors.push_back(std::abs(there[i].y - corners[i].y));
    BOOST_TEST_REQUIRE(errors.size() > 100U);
    std::sort(errors.begin(), errors.end());
    BOOST_TEST_MESSAGE("median row error of " << errors.size() << ": "
                                              << errors[errors.size() / 2]);
    BOOST_TEST(errors[errors.size() / 2] < 0.25F);
  }
}

BOOST_AUTO_TEST_SUITE_END()

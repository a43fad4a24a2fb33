#pragma once
/// \file
/// Views of OpenCV's images, and its form of disparity. Needs OpenCV's core module; no other header
/// includes this one.

#include <viennacl_ext/imgproc/frame.hpp>

#include <opencv2/core.hpp>

#include <cmath>

namespace viennacl_ext {

namespace detail {

inline void require_two_dimensions(const cv::Mat& pixels) {
  if (pixels.dims > 2)
    throw argument_error(
        concat("the cv::Mat has ", pixels.dims, " dimensions, but an image has 2"));
}

/// Lets a cv::Mat, and its copies, keep the owner of a host_view alive.
class owner_allocator : public cv::MatAllocator {
public:
  static void attach(cv::Mat& pixels, const std::shared_ptr<const void>& owner) {
    static const auto* const allocator = new owner_allocator; // a static cv::Mat may need it last
    auto shared = std::make_unique<cv::UMatData>(allocator);
    shared->data = shared->origdata = pixels.data;
    shared->size = pixels.step[0] * pixels.rows;
    shared->userdata = new std::shared_ptr<const void>(owner);
    shared->refcount = 1;
    pixels.u = shared.release();
  }

  cv::UMatData* allocate(int dimensions, const int* sizes, int type, void* data, std::size_t* steps,
                         cv::AccessFlag access, cv::UMatUsageFlags usage) const override {
    return cv::Mat::getStdAllocator()->allocate(dimensions, sizes, type, data, steps, access,
                                                usage);
  }
  bool allocate(cv::UMatData* shared, cv::AccessFlag /*access*/,
                cv::UMatUsageFlags /*usage*/) const override {
    return shared != nullptr;
  }
  void deallocate(cv::UMatData* shared) const override {
    delete static_cast<std::shared_ptr<const void>*>(shared->userdata);
    delete shared;
  }
};

} // namespace detail

/// The pixels of a one-channel cv::Mat of `T`, which may be const, with no copy. The view keeps
/// them alive, as a copy of the cv::Mat would.
template <typename T>
host_view<T> view_of(const cv::Mat& pixels) {
  constexpr int wanted = cv::DataType<std::remove_const_t<T>>::type;
  detail::require_two_dimensions(pixels);
  if (!pixels.empty() && pixels.type() != wanted)
    throw argument_error("the cv::Mat is " + cv::typeToString(pixels.type()) + ", not " +
                         cv::typeToString(wanted));
  return {reinterpret_cast<T*>(pixels.data),
          {pixels.cols, pixels.rows},
          static_cast<std::ptrdiff_t>(pixels.step[0]),
          std::make_shared<cv::Mat>(pixels)};
}

/// A grey cv::Mat of 8 or 16 bits, or an 8-bit BGR or BGRA one; likewise.
inline imgproc::frame frame_of(const cv::Mat& pixels) {
  using imgproc::pixel_format;
  detail::require_two_dimensions(pixels);
  if (pixels.type() == CV_8UC3 || pixels.type() == CV_8UC4)
    return {view_of<const std::uint8_t>(pixels.reshape(1)),
            pixels.channels() == 3 ? pixel_format::bgr : pixel_format::bgra};
  if (pixels.type() == CV_16UC1)
    return view_of<const std::uint16_t>(pixels);
  return view_of<const std::uint8_t>(pixels);
}

/// A cv::Mat over the same pixels, which it keeps alive if the view does. OpenCV has no read-only
/// one, so do not write to const pixels.
template <typename T>
cv::Mat as_mat(host_view<T> pixels) {
  if (pixels.stride_bytes() < 0)
    throw argument_error("a cv::Mat cannot have a negative stride");
  using value = std::remove_const_t<T>;
  cv::Mat shared(pixels.height(), pixels.width(), cv::DataType<value>::type,
                 const_cast<value*>(pixels.row(0)),
                 static_cast<std::size_t>(pixels.stride_bytes()));
  if (pixels.owner() && !pixels.empty())
    detail::owner_allocator::attach(shared, pixels.owner());
  return shared;
}

/// As OpenCV's matchers give it: CV_16S of 16 times the disparity, and of 16 × (min_disparity - 1)
/// where it is unknown. Throws argument_error for a value that this cannot hold.
inline cv::Mat to_opencv_disparity(const host_view<const float>& disparity, int min_disparity = 0) {
  detail::require_between("min_disparity", min_disparity, -2047, 2047);
  const int unknown = 16 * (min_disparity - 1);
  cv::Mat sixteenths(disparity.height(), disparity.width(), CV_16S);
  for (int y = 0; y < disparity.height(); ++y)
    for (int x = 0; x < disparity.width(); ++x) {
      const float value = std::round(16 * disparity(x, y));
      if (value <= static_cast<float>(unknown) || value > INT16_MAX)
        throw argument_error(concat("OpenCV's form holds disparities above ", min_disparity - 1,
                                    " and below 2048, not ", disparity(x, y)));
      sixteenths.at<std::int16_t>(y, x) =
          static_cast<std::int16_t>(std::isnan(value) ? unknown : static_cast<int>(value));
    }
  return sixteenths;
}

} // namespace viennacl_ext

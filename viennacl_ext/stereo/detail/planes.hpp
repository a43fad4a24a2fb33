#pragma once
/// \file
/// What the stages of a matcher hand each other. kernels/conventions.cl describes the contents.

#include <viennacl_ext/core/detail/mapping.hpp>
#include <viennacl_ext/core/detail/memory_plan.hpp>
#include <viennacl_ext/stereo/detail/row_shift.hpp>
#include <viennacl_ext/stereo/params.hpp>

#include <cstdint>
#include <string_view>

namespace viennacl_ext::stereo::detail {

using viennacl_ext::detail::buffer;
using viennacl_ext::detail::divide_up;
using viennacl_ext::detail::limits_on;
using viennacl_ext::detail::mapping;
using viennacl_ext::detail::memory_limits;
using viennacl_ext::detail::memory_plan;
using viennacl_ext::detail::round_up;

inline constexpr std::string_view conventions_source =
#include <viennacl_ext/core/kernels/common.cl>
#include <viennacl_ext/stereo/kernels/conventions.cl>
    ;

inline constexpr int sixteenths = 16;

/// Some whole rows of an image. As in kernels/sgm_recurrence.cl.
struct strip {
  cl_int first;
  cl_int rows;

  int end() const { return first + rows; }
};

/// A view of rows of a device image, a host_view or a frame.
template <typename Image>
Image rows_of(const Image& pixels, strip part) {
  return pixels.region(0, part.first, {pixels.size().width, part.rows});
}

struct prepared_image {
  image<std::uint16_t> blurred;
  image<std::uint16_t> guide;
  bool masked = false;
};

struct prepared_pair {
  prepared_image left;
  prepared_image right; ///< mirrored
  row_shift shift{};    ///< that `right` has had

  extent size() const { return left.guide.size(); }
};

/// What winner-takes-all gives for both views, before the filters: a disparity in sixteenths
/// in the low half, and above it the lead over the runner-up, 0 if the uniqueness check failed.
struct winners {
  image<std::uint32_t> left;
  image<std::uint32_t> right;

  image<std::uint32_t>& operator[](int view) { return view == 0 ? left : right; }

  void plan_memory(memory_plan& need, extent size) {
    need(left, size);
    need(right, size);
  }
};

/// How the filters are to weigh a method's winners.
struct winner_traits {
  /// What a winner's lead adds to its confidence, in sixteenths.
  int lead_weight;
  /// The correlation, in thousandths, that its choice among the disparities can give mere noise.
  int noise_correlation = 125;
};

} // namespace viennacl_ext::stereo::detail

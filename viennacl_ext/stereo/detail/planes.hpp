#pragma once
/// \file
/// What the stages of a matcher hand each other. kernels/conventions.cl describes the contents.

#include <viennacl_ext/core/detail/mapping.hpp>
#include <viennacl_ext/core/detail/memory_plan.hpp>
#include <viennacl_ext/stereo/detail/row_shift.hpp>
#include <viennacl_ext/stereo/params.hpp>

#include <cstdint>
#include <string_view>
#include <utility>

namespace viennacl_ext::stereo::detail {

using viennacl_ext::detail::buffer;
using viennacl_ext::detail::divide_up;
using viennacl_ext::detail::limits_on;
using viennacl_ext::detail::mapping;
using viennacl_ext::detail::memory_limits;
using viennacl_ext::detail::memory_plan;
using viennacl_ext::detail::round_up;

inline constexpr std::string_view conventions_source =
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

/// What winner-takes-all gives for both views, before the filters: packed disparities and leads.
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

/// Rows with a constant on either side, so that a search may run past the image's borders.
class margined_plane {
public:
  margined_plane(int range, int pixel_bytes, cl_uchar outside)
      : pixel_bytes_(pixel_bytes), outside_(outside) {
    set_range(range);
  }

  /// For a search over `range` disparities, with room for a kernel's tile and window.
  void set_range(int range) {
    const int margin = range + 128;
    if (std::exchange(margin_, margin) != margin)
      size_ = {};
  }

  void plan_memory(memory_plan& need, extent size) {
    if (need(memory_, extent{size.width + 2 * margin_, size.height}.pixels() * pixel_bytes_))
      size_ = {};
  }

  /// Writes the margins, unless they are there from the last image.
  void lay_out(const context& ctx, extent size) {
    if (size != size_)
      memory_.fill(ctx, outside_);
    size_ = size;
  }

  int margin() const { return margin_; }
  cl_mem handle() const { return memory_.handle(); }

private:
  int margin_ = 0;
  int pixel_bytes_;
  cl_uchar outside_;
  extent size_;
  buffer memory_;
};

} // namespace viennacl_ext::stereo::detail

#pragma once

#include <viennacl_ext/imgproc/detail/frame_unpacker.hpp>

#include <numeric>

namespace viennacl_ext::tracking::detail {

/// Makes 8-bit frames of deep ones, through a window of values that stays as it is, so that a
/// background can be learnt.
class exposure {
public:
  explicit exposure(const viennacl_ext::detail::mapping& map) : unpack_(map), find_range_(map) {}

  /// Makes the next frame choose the window.
  void reset() { window_.reset(); }

  /// Takes a frame, and waits. Gives whether the window has been chosen anew: it is when the scene
  /// has drifted to one of its ends.
  bool take(const imgproc::frame& deep) {
    const imgproc::frame sent = unpack_.upload(deep);
    find_range_.start();
    find_range_.add(sent);
    grey_range window = window_ && suits(*window_, median()) ? *window_ : window_for(sent);
    const bool is_new =
        !window_ || window.offset != window_->offset || window.depth != window_->depth;
    is_grey_ = imgproc::detail::is_grey(sent);
    is_grey_ ? unpack_.to_bytes(sent, grey_, window) : unpack_.to_bytes(sent, colour_, window);
    window_ = window;
    return is_new;
  }

  /// The frame last taken, without its mask.
  imgproc::frame bytes() const { return is_grey_ ? imgproc::frame(grey_) : colour_; }

private:
  using grey_range = imgproc::detail::grey_range;
  using range_finder = imgproc::detail::range_finder;

  static bool suits(grey_range window, int median) {
    constexpr int darkest_share = 64, brightest_share = 16;
    const int size = 1 << window.depth, level = median - window.offset;
    return level >= size / darkest_share && level <= size - size / brightest_share;
  }

  int median() const {
    host_image<cl_uint> counts = find_range_.histogram().download();
    std::partial_sum(counts.begin(), counts.end(), counts.begin());
    const auto bin = std::lower_bound(counts.begin(), counts.end(), (counts.end()[-1] + 1) / 2);
    return static_cast<int>(bin - counts.begin()) * (65536 / range_finder::bins);
  }

  /// A narrow range gets room on both sides for what is warmer or colder, and is not stretched so
  /// far that its noise would pass for motion.
  grey_range window_for(const imgproc::frame& sent) {
    constexpr double most_noise = 2.5; // in the levels of a byte
    grey_range range = find_range_.await();
    if (range.offset == 0)
      return range;
    const double noise = noise_of(sent);
    do
      ++range.depth;
    while (noise > most_noise * (1 << (range.depth - 8)) && 1 << range.depth <= range.brightest);
    range.offset = std::max((range.darkest + range.brightest - (1 << range.depth)) / 2, 0);
    return range;
  }

  /// A standard deviation, from the median of the second differences along the rows. Fine texture
  /// adds to it.
  double noise_of(const imgproc::frame& sent) {
    constexpr double median_per_deviation = 1.652; // 0.6745 times the root of 1 + 4 + 1
    const imgproc::frame grey = imgproc::detail::to_host(unpack_.grey(sent));
    const host_view<const std::uint16_t>& pixels =
        std::get<image_ref<std::uint16_t>>(imgproc::detail::frame_access::samples(grey)).on_host();
    std::vector<int> bends{0};
    for (int y = 0; y < pixels.height(); ++y)
      for (int x = 1; x + 1 < pixels.width(); ++x)
        if (!grey.has_mask() || grey.mask().on_host()(x, y) != 0)
          bends.push_back(std::abs(pixels(x - 1, y) - 2 * pixels(x, y) + pixels(x + 1, y)));
    const auto middle = bends.begin() + static_cast<std::ptrdiff_t>(bends.size() / 2);
    std::nth_element(bends.begin(), middle, bends.end());
    return *middle / median_per_deviation;
  }

  imgproc::detail::frame_unpacker unpack_;
  range_finder find_range_;
  std::optional<grey_range> window_;
  bool is_grey_ = true;
  image<std::uint8_t> grey_;
  image<rgb> colour_;
};

} // namespace viennacl_ext::tracking::detail

#pragma once
/// \file
/// A quick look at a pair before matching it: its range, and what may be wrong with it.

#include <viennacl_ext/stereo/detail/thumbnail.hpp>
#include <viennacl_ext/stereo/sgm.hpp>

#include <string>
#include <vector>

namespace viennacl_ext::stereo {

/// Matches a thumbnail of the pair, about 256 pixels wide, from -60% to +85% of its width. Waits
/// for the device. Things smaller than a few thumbnail pixels go unseen.
class survey {
public:
  /// The last two arguments are those of matching_params.
  survey(const context& ctx, const input& left, const input& right,
         kernel_variant variant = kernel_variant::automatic, std::uint64_t memory_budget = 0)
      : size_(left.size()) {
    detail::check_pair(left, right);
    factor_ = std::max(detail::divide_up(size_.width, 256), detail::divide_up(size_.height, 1024));
    sgm coarse(ctx, coarse_params(variant, memory_budget));
    if (left.bits() == 8)
      examine<std::uint8_t>(coarse, left, right);
    else
      examine<std::uint16_t>(coarse, left, right);
  }

  /// False if too little matched to say anything, as in a tiny, plain or unrelated pair.
  bool conclusive() const { return seen_.size() >= 50 && matched_share_ >= 0.1; }

  /// The median distance in pixels between the rows of matching patches: near 0 if the pair is
  /// rectified, and 0 if no patch could be followed.
  double vertical_offset() const { return vertical_offset_; }

  /// Whether most of the scene has a smaller disparity than infinity's.
  bool looks_swapped(int disparity_of_infinity = 0) const {
    return conclusive() && std::max(share_below(disparity_of_infinity - slack()),
                                    followed_outside(disparity_of_infinity, max_image_side)) > 0.75;
  }

  /// Sets `min_disparity` and `disparities` to cover what was seen, with a margin. The range starts
  /// at 0 unless the scene lies below that or far above it.
  void choose_range(matching_params& prm) const {
    prm.min_disparity = 0;
    if (conclusive()) {
      const double lowest = quantile(0.01);
      if (lowest < -0.75 * factor_ || followed_outside(0, max_image_side) > 0 ||
          (quantile(1 - tail) > 512 && lowest > margin()))
        prm.min_disparity = static_cast<int>(std::floor(quantile(tail) - margin()));
    }
    choose_disparities(prm);
  }

  /// Sets `disparities` to reach from `min_disparity` to beyond the nearest thing seen.
  void choose_disparities(matching_params& prm) const {
    const double highest = conclusive() ? quantile(1 - tail) + margin() : size_.width / 4.0;
    const int needed = static_cast<int>(std::ceil(highest)) - prm.min_disparity + 1;
    prm.disparities = detail::round_up(std::clamp(needed, 1, max_disparities), 16);
  }

  /// One sentence for each reason to distrust a match of this pair over the range of `prm`.
  std::vector<std::string> warnings(const matching_params& prm) const {
    using detail::concat;
    if (!conclusive()) {
      if (std::min(size_.width, size_.height) < 32)
        return {};
      return {"little of the two images matches: they may be plain, unrelated or not rectified"};
    }
    std::vector<std::string> found;
    if (vertical_offset_ >= 0.75)
      found.push_back(concat("the pair is not rectified: matching points have a vertical offset of "
                             "about ",
                             std::round(vertical_offset_ * 10) / 10, " px"));
    if (looks_swapped())
      found.emplace_back("the images look swapped: most disparities are negative");
    const int last = prm.min_disparity + prm.disparities - 1;
    const double outside =
        std::max(share_below(prm.min_disparity - slack()) + 1 - share_below(last + slack()),
                 followed_outside(prm.min_disparity, last));
    if (outside > 0.03)
      found.push_back(concat(std::lround(100 * outside), "% of the scene lies beyond the range ",
                             prm.min_disparity, " to ", last, "; it spans about ",
                             std::lround(quantile(0.01)), " to ", std::lround(quantile(0.99))));
    return found;
  }

private:
  static constexpr double tail = 0.001;

  struct coarse_match {
    host_result found;
    int rows_down = 0; ///< of the right thumbnail against the left
    double share = -1;
  };

  /// Stricter than usual: a hole costs nothing here, but a wrong match widens the range.
  static sgm::params coarse_params(kernel_variant variant, std::uint64_t memory_budget) {
    sgm::params prm(preset::fast);
    prm.min_disparity = -160;
    prm.disparities = 384;
    prm.paths = 8;
    prm.uniqueness = 15;
    prm.speckle_size = 40;
    prm.speckle_tolerance = 1;
    prm.variant = variant;
    prm.memory_budget = memory_budget;
    return prm;
  }

  static bool reliable(std::uint8_t confidence) { return confidence >= 64; }

  static coarse_match match_rows(sgm& coarse, const detail::thumbnail& left,
                                 const detail::thumbnail& right, int rows_down) {
    const int rows = left.pixels.height() - std::abs(rows_down);
    coarse_match match{{}, rows_down};
    coarse(left.rows(std::max(-rows_down, 0), rows), right.rows(std::max(rows_down, 0), rows),
           match.found);
    const auto& confidence = match.found.confidence;
    const auto usable = std::min(left.textured(), right.textured());
    match.share =
        static_cast<double>(std::count_if(confidence.begin(), confidence.end(), reliable)) /
        static_cast<double>(std::max(usable, 1));
    return match;
  }

  template <typename T>
  void examine(sgm& coarse, const input& left_input, const input& right_input) {
    const detail::host_input<T> left(left_input), right(right_input);
    const detail::thumbnail small_left = shrink(left, factor_),
                            small_right = shrink(right, factor_);
    coarse_match best = match_rows(coarse, small_left, small_right, 0);
    const int furthest = best.share < 0.4 ? std::min(12, small_left.pixels.height() / 4) : 0;
    for (int rows_down = -furthest; rows_down <= furthest; ++rows_down) {
      if (rows_down == 0)
        continue;
      coarse_match other = match_rows(coarse, small_left, small_right, rows_down);
      if (other.share > best.share)
        best = std::move(other);
    }

    matched_share_ = best.share;
    const int top = std::max(-best.rows_down, 0);
    std::vector<std::pair<int, int>> places;
    for (int y = 0; y < best.found.confidence.height(); ++y)
      for (int x = 0; x < best.found.confidence.width(); ++x)
        if (reliable(best.found.confidence(x, y)) && small_left.has_texture(x, y + top)) {
          seen_.push_back(best.found.disparity(x, y) * static_cast<float>(factor_));
          places.emplace_back(x, y + top);
        }
    follow_patches(left, right, places, best.rows_down);
    std::sort(seen_.begin(), seen_.end());
  }

  /// `places` are the thumbnail pixels of `seen_`, which is not sorted yet.
  template <typename T>
  void follow_patches(const detail::host_input<T>& left, const detail::host_input<T>& right,
                      const std::vector<std::pair<int, int>>& places, int rows_down) {
    std::vector<double> offsets;
    for (std::size_t i = 0; i < places.size(); i += places.size() / 100 + 1) {
      const int x = places[i].first * factor_ + factor_ / 2;
      const int y = places[i].second * factor_ + factor_ / 2;
      if (const auto patch =
              follow_patch(left, x, y, right, x - static_cast<int>(std::lround(seen_[i])),
                           y + rows_down * factor_, factor_ + 3)) {
        offsets.push_back(std::abs(patch->row - y));
        followed_.push_back(x - patch->column);
      }
    }
    std::sort(offsets.begin(), offsets.end());
    vertical_offset_ =
        offsets.size() >= 5 ? offsets[offsets.size() / 2] : std::abs(rows_down) * factor_;
  }

  double quantile(double share) const {
    return seen_[static_cast<std::size_t>(share * static_cast<double>(seen_.size() - 1))];
  }

  double share_below(double disparity) const {
    const auto below = std::lower_bound(seen_.begin(), seen_.end(), disparity) - seen_.begin();
    return static_cast<double>(below) / static_cast<double>(seen_.size());
  }

  /// The share of the patches that lie over a pixel outside a range; 0 if they may be strays. They
  /// are few, but they tell apart what a thumbnail cannot.
  double followed_outside(int first, int last) const {
    const auto outside = std::count_if(followed_.begin(), followed_.end(),
                                       [&](int d) { return d < first - 1 || d > last + 1; });
    const double share = static_cast<double>(outside) / static_cast<double>(followed_.size());
    return outside >= 5 && share > 0.2 ? share : 0;
  }

  /// How far off the disparities of a thumbnail may be.
  double slack() const { return 0.5 * factor_; }

  /// For what a thumbnail misses: thin things, and the near ground at the image's edge.
  double margin() const { return 2 * factor_ + 0.25 * (quantile(1 - tail) - quantile(tail)); }

  extent size_;
  int factor_ = 1;
  std::vector<float> seen_;   ///< reliable disparities in full-size pixels, sorted
  std::vector<int> followed_; ///< the disparities of some patches, found at full size
  double matched_share_ = 0;
  double vertical_offset_ = 0;
};

} // namespace viennacl_ext::stereo

#pragma once
/// \file
/// A quick look at a pair before matching it: its range, and what may be wrong with it.

#include <viennacl_ext/stereo/detail/thumbnail_matcher.hpp>

#include <string>
#include <vector>

namespace viennacl_ext::stereo {

/// Both are as in matching_params.
struct survey_params {
  kernel_variant variant = kernel_variant::automatic;
  std::uint64_t memory_budget = 0;
};

inline void validate(const survey_params& prm) {
  validate(prm.variant);
}

/// What a thumbnail of the pair shows when it is matched, about 256 pixels wide, from -60% to +85%
/// of its width. Things smaller than a few thumbnail pixels go unseen. It depends on the pair
/// alone, and is the same on every device.
class survey {
public:
  using params = survey_params;

  /// Waits for the device; for a sequence, keep a surveyor.
  survey(const context& ctx, const frame& left, const frame& right, const params& prm = {}) {
    detail::thumbnail_matcher match(ctx, prm.variant);
    match.start(left, right, prm.memory_budget);
    seen_ = match.finish();
  }

  /// False if too little matched to say anything, as in a tiny, plain or unrelated pair.
  bool conclusive() const {
    return seen_.pixels() >= least_pixels && seen_.matched_share >= least_share;
  }

  /// The median distance in pixels between the rows of matching patches: near 0 if the pair is
  /// rectified, and 0 if no patch could be followed.
  double vertical_offset() const { return seen_.vertical_offset; }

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
      if (lowest < -0.75 * seen_.factor || followed_outside(0, max_image_side) > 0 ||
          (quantile(1 - tail) > 512 && lowest > margin()))
        prm.min_disparity = static_cast<int>(std::floor(quantile(tail) - margin()));
    }
    choose_disparities(prm);
  }

  /// Sets `disparities` to reach from `min_disparity` to beyond the nearest thing seen.
  void choose_disparities(matching_params& prm) const {
    const double highest = conclusive() ? quantile(1 - tail) + margin() : seen_.size.width / 4.0;
    const int needed = static_cast<int>(std::ceil(highest)) - prm.min_disparity + 1;
    prm.disparities = detail::round_up(std::clamp(needed, 1, max_disparities), 16);
  }

  /// One sentence for each reason to distrust a match of this pair over the range of `prm`.
  std::vector<std::string> warnings(const matching_params& prm,
                                    int disparity_of_infinity = 0) const {
    if (!conclusive()) {
      if (std::min(seen_.size.width, seen_.size.height) < 32)
        return {};
      return {"little of the two images matches: they may be plain, unrelated or not rectified"};
    }
    std::vector<std::string> found;
    if (vertical_offset() >= 0.75)
      found.push_back(concat("the pair is not rectified: matching points have a vertical offset of "
                             "about ",
                             std::round(vertical_offset() * 10) / 10, " px"));
    if (looks_swapped(disparity_of_infinity))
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
  friend class surveyor;

  static constexpr std::uint32_t least_pixels = 50;
  static constexpr double least_share = 0.1;
  /// The share of the disparities, at either end, that may be strays.
  static constexpr double tail = 0.001;

  explicit survey(detail::thumbnail_findings seen) : seen_(std::move(seen)) {}

  double quantile(double share) const { return seen_.quantile(share); }
  double share_below(double disparity) const { return seen_.share_below(disparity); }

  /// The share of the patches that lie over a pixel outside a range; 0 if they may be strays. They
  /// are few, but they tell apart what a thumbnail cannot.
  double followed_outside(int first, int last) const {
    const auto outside =
        std::count_if(seen_.patch_disparities.begin(), seen_.patch_disparities.end(),
                      [&](int d) { return d < first - 1 || d > last + 1; });
    const double share =
        static_cast<double>(outside) / static_cast<double>(seen_.patch_disparities.size());
    return outside >= 5 && share > 0.2 ? share : 0;
  }

  /// How far off the disparities of a thumbnail may be.
  double slack() const { return 0.5 * seen_.factor; }

  /// For what a thumbnail misses: thin things, and the near ground at the image's edge.
  double margin() const { return 2 * seen_.factor + 0.25 * (quantile(1 - tail) - quantile(tail)); }

  detail::thumbnail_findings seen_;
};

/// Surveys one pair after another. While their size stays the same it allocates and compiles
/// nothing. On a GPU its work has a queue of its own, so it runs beside what is enqueued next.
class surveyor {
public:
  using params = survey_params;

  explicit surveyor(const context& ctx, const params& prm = {})
      : params_(prm), context_(ctx), variant_(prm.variant), match_(ctx, prm.variant) {}

  const params& get_params() const { return params_; }

  /// Takes effect from the next start(). If it throws, nothing has changed.
  void set_params(const params& prm) {
    static_cast<void>(resolve_variant(detail::validated(prm).variant, context_.device()));
    params_ = prm;
  }

  /// Enqueues the work. The pixels must stay as they are until finish() has returned.
  void start(const frame& left, const frame& right) {
    if (params_.variant != variant_)
      match_ = detail::thumbnail_matcher(context_, params_.variant);
    variant_ = params_.variant;
    match_.start(left, right, params_.memory_budget);
  }

  /// Waits for that work, but for none that was enqueued since, unless so little matched that
  /// vertical offsets have to be tried.
  survey finish() { return survey(match_.finish()); }

private:
  params params_;
  context context_;
  kernel_variant variant_; ///< of match_
  detail::thumbnail_matcher match_;
};

} // namespace viennacl_ext::stereo

#pragma once
/// \file
/// The parameters of the stereo matchers. doc/stereo.md gives each stage's exact rule.

#include <viennacl_ext/core/error.hpp>
#include <viennacl_ext/core/parameter.hpp>
#include <viennacl_ext/core/variant.hpp>
#include <viennacl_ext/stereo/row_offsets.hpp>

#include <cstdint>

namespace viennacl_ext::stereo {

using viennacl_ext::operator<<;

/// `standard` is what `vclx` calls `default`.
enum class preset { fast, standard, accurate };

inline const char* to_string(preset chosen) {
  return viennacl_ext::detail::name_of(chosen, {"fast", "standard", "accurate"});
}

inline constexpr int max_disparities = 2048;
inline constexpr int max_image_side = 65535;

/// What all matchers share: the search, the checks and the filters.
struct matching_params {
  /// How many disparities are tried, 1 to 2048.
  int disparities = 128;
  /// The lowest of them; may be negative.
  int min_disparity = 0;
  /// How many bits of a pixel are in use, 1 to 16; brighter pixels count as white. 0 means 8 for
  /// 8-bit images, and the range that the pair uses for 16-bit ones.
  int input_bits = 0;
  /// A winner must beat all but its two neighbours by this many per cent, 0 to 99.
  int uniqueness = 5;
  /// Refines disparities to a sixteenth of a pixel.
  bool subpixel = true;
  /// A 3x3 median of both views.
  bool median = true;
  /// The two views must agree within this many pixels; -1 turns the check off.
  int left_right_tolerance = 1;
  /// Regions of up to this many pixels are rejected; 0 turns the filter off.
  int speckle_size = 100;
  /// Neighbours within this many pixels of disparity belong to one region.
  int speckle_tolerance = 2;
  /// With `subpixel`, corrects the fractions by a least-squares fit of the images.
  bool refine = true;
  /// The spacing, up to 16, of the 5x5 taps of a median guided by the left image; 0 turns it off.
  int weighted_median_stride = 3;
  /// Gives rejected pixels an estimate from their row. Masked pixels stay unknown.
  bool fill = false;
  /// Changes the speed, never the result.
  kernel_variant variant = kernel_variant::automatic;
  /// The most bytes that the matcher may allocate on a device; 0 means half of the device's memory.
  /// A pair that needs more is matched in strips, with the same result.
  std::uint64_t memory_budget = 0;
  /// Rejects matches in areas that have no texture which both images share, such as the sky.
  bool reject_plain = true;
  /// Rejects matches on a repeating pattern unless the images show that they are not a period off.
  bool reject_repeats = true;
  /// The scene may come nearer than the range reaches, so its end settles no repeating pattern.
  bool open_range = false;
  /// Rejects matches of lower confidence, 0 to 255.
  int min_confidence = 0;
  /// The right image is resampled by these first. A survey measures them.
  stereo::row_offsets row_offsets{};
};

inline constexpr std::tuple matching_parameters{
    parameter("disparities", &matching_params::disparities,
              "How many to try, 1 to 2048; estimated if not given"),
    parameter("min_disparity", &matching_params::min_disparity,
              "The lowest to try; may be negative"),
    parameter("fill", &matching_params::fill, "Estimate the rejected pixels too"),
    parameter("min_confidence", &matching_params::min_confidence,
              "Reject less confident matches, 0 to 255; 192 leaves under 1% wrong"),
    parameter("input_bits", &matching_params::input_bits,
              "Bits in use; found from the images by default"),
    parameter("uniqueness", &matching_params::uniqueness, "Per cent by which a winner must lead"),
    parameter("subpixel", &matching_params::subpixel, "Refine to a sixteenth of a pixel"),
    parameter("median", &matching_params::median, "3x3 median of both views"),
    parameter("left_right_tolerance", &matching_params::left_right_tolerance,
              "Pixels by which the views may differ; -1 for no check"),
    parameter("speckle_size", &matching_params::speckle_size,
              "Reject regions of up to this many pixels"),
    parameter("speckle_tolerance", &matching_params::speckle_tolerance,
              "Largest step within a region"),
    parameter("reject_plain", &matching_params::reject_plain,
              "Leave areas without texture unknown"),
    parameter("reject_repeats", &matching_params::reject_repeats,
              "Leave patterns unknown that may be a period off"),
    parameter("refine", &matching_params::refine, "Correct the fractions by fitting the images"),
    parameter("weighted_median_stride", &matching_params::weighted_median_stride,
              "Spacing of the guided median's taps; 0 for none"),
    parameter("variant", &matching_params::variant, "Which kernels run; the result is the same"),
    parameter("memory_budget", &matching_params::memory_budget,
              "Most bytes on each device; the result is the same"),
};

/// Semi-global matching. A cost is a census distance plus a difference of gradients, cut off at 15.
struct sgm_params : matching_params {
  /// 4 or 8.
  int paths = 8;
  /// Differences of gradient are cut off here, up to 15; 0 leaves the gradient out.
  int gradient_limit = 6;
  /// The cost of a match that cannot be seen, being masked or outside the image; up to 15.
  int neutral_cost = 11;
  /// The penalty for a step of one disparity along a row, up to `p2`. Across rows it is half.
  int p1 = 20;
  /// The penalty for a larger jump, up to 240.
  int p2 = 120;
  /// Lowers `p2`, to as little as a fifth, where the intensity changes.
  bool adaptive_p2 = true;
  /// Halves `p1` again where the lower pixel is the nearer, as on the ground before an upright
  /// camera.
  bool ground_prior = true;
  /// Runs four paths first and adds their opinion to the costs.
  bool feedback = false;
  /// Matches the right view on its own, instead of reading it from the left view's sums.
  bool separate_right_view = false;

  sgm_params() = default;
  explicit sgm_params(preset chosen) {
    if (chosen == preset::fast) {
      paths = 4;
      refine = false;
      weighted_median_stride = 0;
    }
    feedback = separate_right_view = chosen == preset::accurate;
  }
};

inline constexpr std::tuple sgm_parameters{
    parameter("paths", &sgm_params::paths, "4 or 8"),
    parameter("p1", &sgm_params::p1, "Penalty for a step of one disparity"),
    parameter("p2", &sgm_params::p2, "Penalty for a larger jump, up to 240"),
    parameter("adaptive_p2", &sgm_params::adaptive_p2, "Lower P2 at edges of the image"),
    parameter("ground_prior", &sgm_params::ground_prior, "Expect lower pixels to be nearer"),
    parameter("gradient_limit", &sgm_params::gradient_limit, "Highest gradient cost; 0 for none"),
    parameter("neutral_cost", &sgm_params::neutral_cost, "Cost of a match that cannot be seen"),
    parameter("feedback", &sgm_params::feedback, "Feed a first pass back into the costs"),
    parameter("separate_right_view", &sgm_params::separate_right_view,
              "Match the right view on its own"),
};

/// Block matching: sums of absolute differences of the horizontal gradient.
struct bm_params : matching_params {
  /// The side of a block: odd, 1 to 31.
  int block_size = 9;
  /// Gradients are cut off at this magnitude, 1 to 127. A block's worst sum,
  /// 2 * prefilter_cap * block_size², must stay below 65535.
  int prefilter_cap = 31;
  /// A block whose gradients add up to less than this in magnitude is rejected; 0 accepts all.
  int texture_threshold = 10;

  bm_params() : bm_params(preset::standard) {}
  explicit bm_params(preset chosen) {
    refine = false;
    if (chosen != preset::accurate)
      weighted_median_stride = 0;
    if (chosen == preset::fast)
      speckle_size = 0;
  }
};

inline constexpr std::tuple bm_parameters{
    parameter("block_size", &bm_params::block_size, "Odd, 1 to 31"),
    parameter("prefilter_cap", &bm_params::prefilter_cap, "Largest gradient that counts"),
    parameter("texture_threshold", &bm_params::texture_threshold,
              "Least sum of gradients in a block"),
};

namespace detail {

using viennacl_ext::detail::require_between;
using viennacl_ext::detail::validated;

/// MAX_COST of kernels/sgm_recurrence.cl.
inline constexpr int max_cost = 15;

inline void validate_common(const matching_params& prm) {
  require_between("disparities", prm.disparities, 1, max_disparities);
  require_between("min_disparity", prm.min_disparity, -max_image_side, max_image_side);
  require_between("input_bits", prm.input_bits, 0, 16);
  require_between("uniqueness", prm.uniqueness, 0, 99);
  require_between("left_right_tolerance", prm.left_right_tolerance, -1, max_disparities);
  require_between("speckle_size", prm.speckle_size, 0, 1 << 30);
  require_between("speckle_tolerance", prm.speckle_tolerance, 0, max_disparities);
  require_between("weighted_median_stride", prm.weighted_median_stride, 0, 16);
  require_between("min_confidence", prm.min_confidence, 0, 255);
  validate(prm.variant);
  validate(prm.row_offsets);
}

} // namespace detail

/// Throws argument_error, naming the first parameter that cannot be honoured.
inline void validate(const sgm_params& prm) {
  using namespace detail;
  validate_common(prm);
  if (prm.paths != 4 && prm.paths != 8)
    throw argument_error(concat("paths must be 4 or 8, not ", prm.paths));
  require_between("gradient_limit", prm.gradient_limit, 0, max_cost);
  require_between("neutral_cost", prm.neutral_cost, 0, max_cost);
  require_between("p2", prm.p2, 0, 255 - max_cost);
  require_between("p1, which cannot exceed p2,", prm.p1, 0, prm.p2);
}

inline void validate(const bm_params& prm) {
  using namespace detail;
  validate_common(prm);
  require_between("block_size", prm.block_size, 1, 31);
  if (prm.block_size % 2 == 0)
    throw argument_error(concat("block_size must be odd, not ", prm.block_size));
  require_between(concat("prefilter_cap, with a block_size of ", prm.block_size, ","),
                  prm.prefilter_cap, 1, std::min(127, 32767 / (prm.block_size * prm.block_size)));
  require_between("texture_threshold", prm.texture_threshold, 0, 65535);
}

} // namespace viennacl_ext::stereo

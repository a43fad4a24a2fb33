#include "options/matching_options.hpp"

namespace vclx {

namespace {

using vx::stereo::bm_params;
using vx::stereo::matching_params;
using vx::stereo::method_params;
using vx::stereo::sgm_params;

std::map<std::string, vx::stereo::preset> matching_presets() {
  using vx::stereo::preset;
  return {{"fast", preset::fast}, {"default", preset::standard}, {"accurate", preset::accurate}};
}

std::map<std::string, vx::kernel_variant> variants() {
  std::map<std::string, vx::kernel_variant> named;
  for (const vx::kernel_variant each : vx::all_variants())
    named.emplace(to_string(each), each);
  return named;
}

} // namespace

template <typename Params, typename Value>
option matching_options::add(const command& parser, const std::string& name, Value Params::*member,
                             const char* help) {
  const option added = parser.add_parameter<Value>(name, help);
  changes_.emplace_back([this, added, member](method_params& method) {
    const auto change = [&](auto& prm) {
      if constexpr (!std::is_base_of_v<Params, std::decay_t<decltype(prm)>>)
        throw usage_error(added.name(), "not an option of --method " + method_);
      else
        prm.*member = added.value<Value>();
    };
    if (added.is_given())
      std::visit(change, method);
  });
  return added;
}

void matching_options::add_to(const command& parser) {
  parser.start_group("Matching");
  parser.add_choice("--method", method_, {"sgm", "bm"}, "Semi-global or block matching");
  parser.add_choice("--preset", preset_, names_of(matching_presets()),
                    "The starting point for the options below");

  using common = matching_params;
  disparities_ = add(parser, "disparities", &common::disparities,
                     "How many to try, 1 to 2048; estimated if not given");
  min_disparity_ =
      add(parser, "min-disparity", &common::min_disparity, "The lowest to try; may be negative");
  add(parser, "fill", &common::fill, "Estimate the rejected pixels too");
  add(parser, "min-confidence", &common::min_confidence,
      "Reject less confident matches, 0 to 255; 192 leaves under 1% wrong");
  add(parser, "input-bits", &common::input_bits, "Bits in use; found from the images by default");
  add(parser, "uniqueness", &common::uniqueness, "Per cent by which a winner must lead");
  add(parser, "subpixel", &common::subpixel, "Refine to a sixteenth of a pixel");
  add(parser, "median", &common::median, "3x3 median of both views");
  add(parser, "left-right-tolerance", &common::left_right_tolerance,
      "Pixels by which the views may differ; -1 for no check");
  add(parser, "speckle-size", &common::speckle_size, "Reject regions of up to this many pixels");
  speckle_tolerance_ =
      add(parser, "speckle-tolerance", &common::speckle_tolerance, "Largest step within a region");
  add(parser, "reject-plain", &common::reject_plain, "Leave areas without texture unknown");
  add(parser, "reject-repeats", &common::reject_repeats,
      "Leave patterns unknown that may be a period off");
  refine_ = add(parser, "refine", &common::refine, "Correct the fractions by fitting the images");
  add(parser, "weighted-median-stride", &common::weighted_median_stride,
      "Spacing of the guided median's taps; 0 for none");
  parser.as_no_setting(parser.add_choice("--variant", variant_, names_of(variants()),
                                         "Which kernels run; the result is the same"));
  parser.as_no_setting(
      parser.add_bytes("--memory-budget", memory_budget_,
                       "Most bytes on each device, such as 2G or 500M; the result is the same"));

  parser.start_group("Semi-global matching");
  add(parser, "paths", &sgm_params::paths, "4 or 8");
  add(parser, "p1", &sgm_params::p1, "Penalty for a step of one disparity");
  add(parser, "p2", &sgm_params::p2, "Penalty for a larger jump, up to 240");
  add(parser, "adaptive-p2", &sgm_params::adaptive_p2, "Lower P2 at edges of the image");
  add(parser, "ground-prior", &sgm_params::ground_prior, "Expect lower pixels to be nearer");
  add(parser, "gradient-limit", &sgm_params::gradient_limit, "Highest gradient cost; 0 for none");
  add(parser, "neutral-cost", &sgm_params::neutral_cost, "Cost of a match that cannot be seen");
  add(parser, "feedback", &sgm_params::feedback, "Feed a first pass back into the costs");
  add(parser, "separate-right-view", &sgm_params::separate_right_view,
      "Match the right view on its own");

  parser.start_group("Block matching");
  add(parser, "block-size", &bm_params::block_size, "Odd, 1 to 31");
  add(parser, "prefilter-cap", &bm_params::prefilter_cap, "Largest gradient that counts");
  add(parser, "texture-threshold", &bm_params::texture_threshold,
      "Least sum of gradients in a block");
  parser.start_group();
}

vx::stereo::pipeline_params matching_options::chosen() const {
  using vx::stereo::range_choice;
  const vx::stereo::preset start = matching_presets().at(preset_);
  vx::stereo::pipeline_params all;
  all.method = method_ == "bm" ? method_params(bm_params(start)) : sgm_params(start);
  all.range = disparities_.is_given()     ? range_choice::given
              : min_disparity_.is_given() ? range_choice::estimated_from_minimum
                                          : range_choice::estimated;
  for (const auto& change : changes_)
    change(all.method);
  matching_params& prm = all.matching();
  prm.variant = variants().at(variant_);
  prm.memory_budget = memory_budget_;
  as_usage([&] { validate(all); });
  if (refine_.is_given() && prm.refine && !prm.subpixel)
    throw usage_error("--refine", "there are no fractions with --no-subpixel");
  if (speckle_tolerance_.is_given() && prm.speckle_size == 0)
    throw usage_error("--speckle-tolerance", "the filter is off; give --speckle-size");
  return all;
}

} // namespace vclx

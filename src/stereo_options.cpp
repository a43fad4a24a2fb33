#include "stereo_options.hpp"

#include "arguments.hpp"

#include <charconv>
#include <map>

namespace vclx {

namespace {

namespace vx = viennacl_ext;
using vx::stereo::bm_params;
using vx::stereo::matching_params;
using vx::stereo::preset;
using vx::stereo::sgm_params;

std::map<std::string, preset> presets() {
  return {{"fast", preset::fast}, {"default", preset::standard}, {"accurate", preset::accurate}};
}

std::map<std::string, vx::kernel_variant> variants() {
  std::map<std::string, vx::kernel_variant> named;
  for (const auto& each : vx::detail::variant_table)
    named.emplace(each.name, each.variant);
  return named;
}

/// K, M, G and T are powers of 1024.
std::uint64_t bytes_of(const std::string& text) {
  double bytes = 0;
  const auto parsed = std::from_chars(text.data(), text.data() + text.size(), bytes);
  const std::string unit = CLI::detail::to_lower(CLI::detail::trim_copy(parsed.ptr));
  for (const std::string prefix : {"", "k", "m", "g", "t"}) {
    if ((unit == prefix || unit == prefix + "b" || unit == prefix + "ib") && bytes >= 1 &&
        bytes < 1e18)
      return static_cast<std::uint64_t>(bytes);
    bytes *= 1024;
  }
  throw CLI::ValidationError("--memory-budget", "give a size such as 2G or 500M, not " + text);
}

} // namespace

template <typename Params, typename Value>
CLI::Option* matching_options::add(CLI::App& command, const std::string& name,
                                   Value Params::*member, const std::string& help) {
  CLI::Option* option = add_parameter<Value>(command, name, help);
  option->group(std::is_same_v<Params, sgm_params>  ? "Semi-global matching"
                : std::is_same_v<Params, bm_params> ? "Block matching"
                                                    : "Matching");
  changes_.emplace_back([this, option, member](method_params& method) {
    const auto change = [&](auto& prm) {
      if constexpr (!std::is_base_of_v<Params, std::decay_t<decltype(prm)>>)
        throw CLI::ValidationError(option->get_name(), "not an option of --method " + method_);
      else
        prm.*member = parameter_of<Value>(*option);
    };
    if (option->count() > 0)
      std::visit(change, method);
  });
  return option;
}

void matching_options::add_to(CLI::App& command) {
  const auto add_choice = [&](const char* name, std::string& value, auto allowed,
                              const char* help) {
    command.add_option(name, value, help)
        ->check(CLI::IsMember(std::move(allowed)))
        ->capture_default_str()
        ->group("Matching");
  };
  add_choice("--method", method_, std::vector<std::string>{"sgm", "bm"},
             "Semi-global or block matching");
  add_choice("--preset", preset_, presets(), "The starting point for the options below");

  using common = matching_params;
  disparities_ = add(command, "disparities", &common::disparities,
                     "How many to try, 1 to 2048; estimated if not given");
  min_disparity_ =
      add(command, "min-disparity", &common::min_disparity, "The lowest to try; may be negative");
  add(command, "fill", &common::fill, "Estimate the rejected pixels too");
  add(command, "input-bits", &common::input_bits, "Bits in use; found from the images by default");
  add(command, "uniqueness", &common::uniqueness, "Per cent by which a winner must lead");
  add(command, "subpixel", &common::subpixel, "Refine to a sixteenth of a pixel");
  add(command, "median", &common::median, "3x3 median of both views");
  add(command, "left-right-tolerance", &common::left_right_tolerance,
      "Pixels by which the views may differ; -1 for no check");
  add(command, "speckle-size", &common::speckle_size, "Reject regions of up to this many pixels");
  speckle_tolerance_ =
      add(command, "speckle-tolerance", &common::speckle_tolerance, "Largest step within a region");
  refine_ = add(command, "refine", &common::refine, "Correct the fractions by fitting the images");
  add(command, "weighted-median-stride", &common::weighted_median_stride,
      "Spacing of the guided median's taps; 0 for none");
  add_choice("--variant", variant_, variants(), "Which kernels run; the result is the same");

  command
      .add_option_function<std::string>(
          "--memory-budget", [this](const std::string& text) { memory_budget_ = bytes_of(text); },
          "Most bytes on each device, such as 2G or 500M; the result is the same")
      ->type_name("SIZE")
      ->group("Matching");

  add(command, "paths", &sgm_params::paths, "4 or 8");
  add(command, "p1", &sgm_params::p1, "Penalty for a step of one disparity");
  add(command, "p2", &sgm_params::p2, "Penalty for a larger jump, up to 240");
  add(command, "adaptive-p2", &sgm_params::adaptive_p2, "Lower P2 at edges of the image");
  add(command, "ground-prior", &sgm_params::ground_prior, "Expect lower pixels to be nearer");
  add(command, "gradient-limit", &sgm_params::gradient_limit, "Highest gradient cost; 0 for none");
  add(command, "neutral-cost", &sgm_params::neutral_cost, "Cost of a match that cannot be seen");
  add(command, "feedback", &sgm_params::feedback, "Feed a first pass back into the costs");
  add(command, "separate-right-view", &sgm_params::separate_right_view,
      "Match the right view on its own");

  add(command, "block-size", &bm_params::block_size, "Odd, 1 to 31");
  add(command, "prefilter-cap", &bm_params::prefilter_cap, "Largest gradient that counts");
  add(command, "texture-threshold", &bm_params::texture_threshold,
      "Least sum of gradients in a block");
}

method_params matching_options::chosen() const {
  const preset start = presets().at(preset_);
  method_params method = method_ == "bm" ? method_params(bm_params(start)) : sgm_params(start);
  for (const auto& change : changes_)
    change(method);
  std::visit(
      [&](auto& prm) {
        prm.variant = variants().at(variant_);
        prm.memory_budget = memory_budget_;
        as_usage([&] { validate(prm); });
        if (refine_->count() > 0 && prm.refine && !prm.subpixel)
          throw CLI::ValidationError("--refine", "there are no fractions with --no-subpixel");
        if (speckle_tolerance_->count() > 0 && prm.speckle_size == 0)
          throw CLI::ValidationError("--speckle-tolerance",
                                     "the filter is off; give --speckle-size");
      },
      method);
  return method;
}

} // namespace vclx

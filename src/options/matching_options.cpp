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
void matching_options::add(const command& parser, const vx::parameter<Params, Value>& named) {
  const option added = added_[named.name] = parser.add_parameter<Value>(named.name, named.help);
  changes_.emplace_back([this, added, member = named.member](method_params& method) {
    const auto change = [&](auto& prm) {
      if constexpr (!std::is_base_of_v<Params, std::decay_t<decltype(prm)>>)
        throw usage_error(added.name(), "not an option of --method " + method_);
      else
        prm.*member = added.value<Value>();
    };
    if (added.is_given())
      std::visit(change, method);
  });
}

void matching_options::add_to(const command& parser) {
  parser.start_group("Matching");
  parser.add_choice("--method", method_, {"sgm", "bm"}, "Semi-global or block matching");
  parser.add_choice("--preset", preset_, names_of(matching_presets()),
                    "The starting point for the options below");

  const auto add_one = [&](const auto& each) {
    using value = typename std::decay_t<decltype(each)>::value_type;
    if constexpr (std::is_same_v<value, vx::kernel_variant>)
      parser.as_no_setting(
          parser.add_choice("--variant", variant_, names_of(variants()), each.help));
    else if constexpr (std::is_same_v<value, std::uint64_t>)
      parser.as_no_setting(parser.add_bytes("--memory-budget", memory_budget_, each.help));
    else
      add(parser, each);
  };
  for_each_parameter(vx::stereo::matching_parameters, add_one);
  parser.start_group("Semi-global matching");
  for_each_parameter(vx::stereo::sgm_parameters, add_one);
  parser.start_group("Block matching");
  for_each_parameter(vx::stereo::bm_parameters, add_one);
  parser.start_group();
}

vx::stereo::pipeline_params matching_options::chosen() const {
  const vx::stereo::preset start = matching_presets().at(preset_);
  const auto is_given = [&](const char* name) { return added_.at(name).is_given(); };
  vx::stereo::pipeline_params all;
  all.method = method_ == "bm" ? method_params(bm_params(start)) : sgm_params(start);
  all.range = vx::stereo::range_choice_for(is_given("disparities"), is_given("min_disparity"));
  for (const auto& change : changes_)
    change(all.method);
  matching_params& prm = all.matching();
  prm.variant = variants().at(variant_);
  prm.memory_budget = memory_budget_;
  as_usage([&] { validate(all); });
  if (is_given("refine") && prm.refine && !prm.subpixel)
    throw usage_error("--refine", "there are no fractions with --no-subpixel");
  if (is_given("speckle_tolerance") && prm.speckle_size == 0)
    throw usage_error("--speckle-tolerance", "the filter is off; give --speckle-size");
  return all;
}

} // namespace vclx

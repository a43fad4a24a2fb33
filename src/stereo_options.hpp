#pragma once

#include <viennacl_ext/stereo/params.hpp>

#include <CLI/CLI.hpp>

#include <functional>
#include <string>
#include <variant>
#include <vector>

namespace vclx {

using method_params =
    std::variant<viennacl_ext::stereo::sgm_params, viennacl_ext::stereo::bm_params>;

/// The options that choose a stereo method and its parameters.
class matching_options {
public:
  void add_to(CLI::App& command);

  /// The preset, changed by the options given. Throws CLI::ValidationError for a value that cannot
  /// be honoured, or an option that the method lacks.
  method_params chosen() const;

  bool has_disparities() const { return disparities_->count() > 0; }
  bool has_min_disparity() const { return min_disparity_->count() > 0; }

private:
  template <typename Params, typename Value>
  CLI::Option* add(CLI::App& command, const std::string& name, Value Params::*member,
                   const std::string& help);

  std::string method_ = "sgm";
  std::string preset_ = "default";
  std::string variant_ = "automatic";
  std::uint64_t memory_budget_ = 0;
  CLI::Option* disparities_ = nullptr;
  CLI::Option* min_disparity_ = nullptr;
  CLI::Option* refine_ = nullptr;
  CLI::Option* speckle_tolerance_ = nullptr;
  std::vector<std::function<void(method_params&)>> changes_;
};

} // namespace vclx

#pragma once

#include <viennacl_ext/core/parameter.hpp>
#include <viennacl_ext/stereo/params.hpp>

#include <variant>

namespace viennacl_ext::stereo {

using method_params = std::variant<sgm_params, bm_params>;

/// Where a pipeline gets each pair's range.
enum class range_choice {
  given,                 ///< the method's `min_disparity` and `disparities`
  estimated,             ///< both from a survey of the pair
  estimated_from_minimum ///< the method's `min_disparity`, and `disparities` from the survey
};

inline const char* to_string(range_choice choice) {
  return viennacl_ext::detail::name_of(choice, {"given", "estimated", "estimated_from_minimum"});
}

/// Estimates what a user has left out.
inline range_choice range_choice_for(bool has_disparities, bool has_min_disparity) {
  return has_disparities     ? range_choice::given
         : has_min_disparity ? range_choice::estimated_from_minimum
                             : range_choice::estimated;
}

/// The images of a matcher's result that go to the host.
struct wanted_images {
  bool disparity = true;
  bool right_disparity = false;
  bool confidence = false;
  bool filled = false;
};

struct pipeline_params {
  /// Its `variant` and `memory_budget` hold for all stages together.
  method_params method{};
  range_choice range = range_choice::given;
  /// An estimated range has at least this many.
  int least_disparities = 1;
  /// Surveys each pair, even if the range is given: to level its rows, to refuse it, and for
  /// warnings.
  bool check = true;
  /// Fills, and then runs imgproc::smoother with its defaults.
  bool smooth = false;
  wanted_images wanted{};
  /// A pair that lies mostly below it looks swapped. It is negative if the cameras converge.
  int disparity_of_infinity = 0;
  /// With `check`, matches each pair with the row_offsets of its survey, unless the method has its
  /// own.
  bool level_rows = true;
  /// Only warns of a pair that `check` would refuse.
  bool insist = false;

  /// What the methods share.
  matching_params& matching() {
    return std::visit([](auto& prm) -> matching_params& { return prm; }, method);
  }
  const matching_params& matching() const {
    return std::visit([](auto& prm) -> const matching_params& { return prm; }, method);
  }
};

inline constexpr std::tuple pipeline_parameters{
    parameter("smooth", &pipeline_params::smooth, "Fill, then smooth within the surfaces"),
    parameter("check", &pipeline_params::check,
              "Look at each pair first: to level its rows, to refuse it, and for warnings"),
    parameter("level_rows", &pipeline_params::level_rows,
              "Correct a small vertical offset between the images"),
    parameter("insist", &pipeline_params::insist,
              "Match even a pair that looks swapped, or not rectified by its calibration"),
};

/// Throws argument_error, naming the first parameter that cannot be honoured.
inline void validate(const pipeline_params& prm) {
  std::visit([](const auto& method) { validate(method); }, prm.method);
  detail::require_between("least_disparities", prm.least_disparities, 1, max_disparities);
}

} // namespace viennacl_ext::stereo

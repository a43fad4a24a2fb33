#pragma once

#include <viennacl_ext/flow/params.hpp>
#include <viennacl_ext/imgproc/frame.hpp>

#include <optional>

namespace viennacl_ext::flow {

enum class session_mode { optical_flow, stereo };
enum class cost_format { none, uint8, uint32 };

inline const char* to_string(session_mode mode) {
  return viennacl_ext::detail::name_of(mode, {"optical_flow", "stereo"});
}

inline const char* to_string(cost_format format) {
  return viennacl_ext::detail::name_of(format, {"none", "uint8", "uint32"});
}

/// What a session can do. It is the same on every device.
struct capabilities {
  std::array<int, 3> output_grids{1, 2, 4};
  std::array<int, 4> hint_grids{1, 2, 4, 8};
  extent smallest{1, 1};
  extent largest{max_frame_side, max_frame_side};
  bool hints_in_flow_mode = true;
  bool hints_in_stereo_mode = false;
  /// Any number, at any place.
  bool regions = true;

  /// `wanted` if it is supported, else the next coarser grid that is; nothing if there is none.
  std::optional<int> next_output_grid(int wanted) const {
    const auto found = std::lower_bound(output_grids.begin(), output_grids.end(), wanted);
    return found != output_grids.end() ? std::optional(*found) : std::nullopt;
  }
};

struct session_params {
  extent size;
  imgproc::pixel_format format = imgproc::pixel_format::grey8;
  session_mode mode = session_mode::optical_flow;
  preset level = preset::medium;
  int output_grid = 4;
  /// 0 for no external hints.
  int hint_grid = 0;
  cost_format cost = cost_format::none;
  bool backward = false;
  /// In stereo mode: 128 or 256.
  int disparity_range = 128;
};

/// Throws argument_error, naming the first parameter that cannot be honoured.
inline void validate(const session_params& prm) {
  using namespace detail;
  check_frame_size(prm.size);
  imgproc::detail::layout_of(prm.format);
  validate(params{prm.level, prm.output_grid});
  require_between("the mode", static_cast<int>(prm.mode), 0,
                  static_cast<int>(session_mode::stereo));
  require_between("the cost format", static_cast<int>(prm.cost), 0,
                  static_cast<int>(cost_format::uint32));
  if (prm.hint_grid != 0)
    check_hint_grid(prm.hint_grid, prm.output_grid);
  if (prm.mode != session_mode::stereo)
    return;
  if (prm.hint_grid != 0 || prm.backward)
    throw argument_error(
        "stereo mode searches its whole range, and has neither hints nor a backward result");
  if (prm.disparity_range != 128 && prm.disparity_range != 256)
    throw argument_error(
        concat("the disparity range must be 128 or 256, not ", prm.disparity_range));
}

} // namespace viennacl_ext::flow

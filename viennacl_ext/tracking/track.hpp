#pragma once

#include <viennacl_ext/core/printing.hpp>
#include <viennacl_ext/imgproc/blob.hpp>

#include <array>

namespace viennacl_ext::tracking {

using imgproc::blob;
using viennacl_ext::operator<<;

enum class track_state {
  down,    ///< seen for the first time
  moved,   ///< seen again
  merged,  ///< within one blob with others; its place is predicted and its shape the last seen
  missing, ///< not seen, but not given up; it is as it was last
  up       ///< given up; this is the last that is said of it
};

inline const char* to_string(track_state state) {
  return viennacl_ext::detail::name_of(state, {"down", "moved", "merged", "missing", "up"});
}

/// A blob that keeps its identity from frame to frame.
struct track : blob {
  int id = 0; ///< from 1, in the order of appearance
  track_state state = track_state::down;
  double velocity_x = 0; ///< in pixels a second
  double velocity_y = 0;

  bool is_visible() const { return state != track_state::missing && state != track_state::up; }
};

} // namespace viennacl_ext::tracking

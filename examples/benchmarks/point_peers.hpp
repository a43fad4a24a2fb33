#pragma once

#include "flow_peers.hpp"

#include <viennacl_ext/flow/point.hpp>

namespace benchmark {

using points = std::vector<viennacl_ext::flow::point>;

/// goodFeaturesToTrack, with a quality of 0.01 and 7 pixels between them.
points opencv_corners(const frame_bytes& frame, int most);

/// calcOpticalFlowPyrLK with its defaults; NaN for a point that does not come back within a pixel.
points opencv_tracks(const frame_bytes& first, const frame_bytes& second, const points& starts);

} // namespace benchmark

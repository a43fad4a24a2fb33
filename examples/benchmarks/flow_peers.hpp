#pragma once

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/core/host_image.hpp>

#include <functional>
#include <string>
#include <vector>

namespace benchmark {

using frame_bytes = viennacl_ext::host_image<std::uint8_t>;

using flow_image = viennacl_ext::host_image<viennacl_ext::flow_vector>;

/// NaN stands for what was not measured.
struct flow_run {
  std::string name;
  flow_image vectors;
  double resident_ms = NAN;
  double host_ms = NAN;
  double device_bytes = NAN;
};

std::vector<flow_run> run_nvof(const frame_bytes& first, const frame_bytes& second);

/// On OpenCV's OpenCL device if there are no `threads`.
std::vector<flow_run> run_dis(const frame_bytes& first, const frame_bytes& second, int threads);

/// Each call gives the flow of a pair by DIS's fast preset, on so many threads.
std::function<flow_image(const frame_bytes&, const frame_bytes&)> fast_dis(int threads);

} // namespace benchmark

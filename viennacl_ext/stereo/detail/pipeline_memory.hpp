#pragma once
/// \file
/// Bounds on the device memory of a pipeline whose stages all keep theirs.

#include <viennacl_ext/stereo/detail/disparity_smoother.hpp>
#include <viennacl_ext/stereo/detail/thumbnail_matcher.hpp>
#include <viennacl_ext/stereo/pipeline_params.hpp>

namespace viennacl_ext::stereo::detail {

inline std::uint64_t budget_of(const device_info& device, const matching_params& prm) {
  return limits_on(device, prm.memory_budget).total;
}

struct pipeline_memory {
  pipeline_memory(const device_info& device, const pipeline_params& prm, extent size)
      : survey(prm.check || prm.range != range_choice::given
                   ? thumbnail_layout{size}.ample_bytes(device)
                   : 0),
        frames_and_smoother(2 * size.pixels() * imgproc::detail::frame_unpacker::bytes_per_pixel +
                            (prm.smooth ? size.pixels() * disparity_smoother::bytes_per_pixel +
                                              disparity_smoother::fixed_bytes
                                        : 0)),
        least_for_matcher(matcher_in_strips(device, prm, size)) {}

  std::uint64_t survey, frames_and_smoother, least_for_matcher;

  std::uint64_t total() const { return survey + frames_and_smoother + least_for_matcher; }

private:
  /// More than a matcher needs for a whole result and its thinnest strips, in any variant.
  static std::uint64_t matcher_in_strips(const device_info& device, const pipeline_params& prm,
                                         extent size) {
    constexpr std::uint64_t result_bytes = 10, filter_bytes = 64;
    // For each column and disparity: a strip's volumes and borders, and a CPU core's scratch.
    constexpr std::uint64_t strip_bytes = 160, core_bytes = 5;
    constexpr int padding = 64, fixed_halo = 48;
    const matching_params& matching = prm.matching();
    const int range = prm.range == range_choice::given
                          ? matching.disparities
                          : std::clamp(3 * size.width, prm.least_disparities, max_disparities);
    const std::uint64_t cores = device.kind == device_kind::cpu ? device.compute_units : 0;
    // A survey finds offsets of up to a fourteenth of the width, which add to the halo twice.
    constexpr int widths_per_offset = 14;
    const int shift =
        std::max(shift_reach(matching.row_offsets), prm.check ? size.width / widths_per_offset : 0);
    const std::uint64_t filtered_rows = std::min<std::uint64_t>(
        size.height,
        std::uint64_t{2} * (std::max(matching.speckle_size, fixed_halo) + fixed_halo + 2 * shift));
    return size.pixels() * result_bytes +
           (size.width + padding) * ((range + padding) * (strip_bytes + cores * core_bytes) +
                                     filtered_rows * filter_bytes);
  }
};

/// Whether every image of a pair of this size fits one allocation; a cloud's positions are largest.
inline bool fits_allocations(const device_info& device, extent size) {
  return size.pixels() * 3 * sizeof(float) <= device.max_allocation_bytes;
}

/// For a call that wants its result on the device.
[[noreturn]] inline void refuse_device_result(extent size, std::uint64_t needed,
                                              std::uint64_t budget) {
  throw budget_error(concat("keeping the work on ", size, " pixels on the device needs ", needed,
                            " bytes, but the memory budget is ", budget,
                            "; a result on the host needs less"),
                     needed);
}

} // namespace viennacl_ext::stereo::detail

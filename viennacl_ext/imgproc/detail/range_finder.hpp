#pragma once

#include <viennacl_ext/core/detail/mapping.hpp>
#include <viennacl_ext/core/detail/memory_plan.hpp>
#include <viennacl_ext/imgproc/frame.hpp>

namespace viennacl_ext::imgproc::detail {

/// The values that a frame uses. Kernels see an `int4`.
struct grey_range {
  cl_int darkest = 0, brightest = 0;
  /// A window of 2^depth values from `offset` that holds those. Its steps are powers of two, so it
  /// holds steady over a sequence, and 12 bits held in 16 behave like 8.
  cl_int offset = 0, depth = 0;

  static grey_range of_bits(int bits) { return {0, (1 << bits) - 1, 0, bits}; }
  cl_int2 window() const { return {{offset, depth}}; }
};

/// Finds the range in use of 16-bit frames, whatever their depth and offset. Stuck and saturated
/// pixels, and others far from the bulk, are left out. Calls enqueue their work unless they say so.
class range_finder {
public:
  static constexpr int bins = 4096;
  /// On the device.
  static constexpr std::size_t bytes = bins * sizeof(cl_uint) + sizeof(grey_range);

  explicit range_finder(viennacl_ext::detail::mapping map) : map_(std::move(map)) {}

  /// Builds the program now; else the first frame does.
  void build() { built(); }

  void plan_memory(viennacl_ext::detail::memory_plan& need, bool is_used) {
    need(histogram_, is_used ? bins * sizeof(cl_uint) : 0);
    need(range_, is_used ? sizeof(grey_range) : 0);
  }

  /// Forgets the frames added so far.
  void start() {
    viennacl_ext::detail::memory_plan allocating(map_.ctx());
    plan_memory(allocating, true);
    histogram_.fill(map_.ctx(), 0);
  }

  /// `sent` is on the device, and may be some rows of a frame. Its masked pixels do not count.
  void add(const frame& sent) {
    // So that no count of the largest pair overflows.
    constexpr int most_columns = 16384;
    constexpr int most_groups = 256;
    const extent size = sent.size();
    const int groups =
        map_.for_cpu() ? map_.workers(size.height) : std::min(size.height, most_groups);
    built().count(launch_shape::groups(groups), device_samples<std::uint16_t>(sent),
                  sent.mask().on_device(), frame_access::layout(sent).step, size,
                  viennacl_ext::detail::divide_up(size.width, most_columns), histogram_);
  }

  /// Of the frames added so far. Finders on several devices can add theirs up, and write the sum.
  image<cl_uint> histogram() const {
    return image<cl_uint>::wrap(map_.ctx(), histogram_.handle(), {bins, 1});
  }

  /// Gives the grey_range of the frames added, on the device.
  const viennacl_ext::detail::buffer& finish() {
    built().choose(launch_shape::groups(1), histogram_, range_);
    return range_;
  }

  /// The same on the host. Waits.
  grey_range await() {
    return image<grey_range>::wrap(map_.ctx(), finish().handle(), {1, 1}).download()(0, 0);
  }

  const viennacl_ext::detail::buffer& operator()(const frame& sent) {
    start();
    add(sent);
    return finish();
  }

private:
  struct kernels {
    kernel count, choose;
  };

  static constexpr int group_items = 128;

  const kernels& built() {
    if (kernels_)
      return *kernels_;
    const program range = map_.group_program("grey_range", group_items,
                                             {
#include <viennacl_ext/core/kernels/common.cl>
#include <viennacl_ext/imgproc/kernels/range.cl>
                                             },
                                             build_options().define("BINS", bins));
    return kernels_.emplace(kernels{range["count_samples"], range["choose_range"]});
  }

  viennacl_ext::detail::mapping map_;
  std::optional<kernels> kernels_;
  viennacl_ext::detail::buffer histogram_, range_;
};

} // namespace viennacl_ext::imgproc::detail

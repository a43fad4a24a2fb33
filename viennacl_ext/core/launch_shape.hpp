#pragma once

#include <viennacl_ext/core/host_image.hpp>

#include <cstddef>
#include <type_traits>

namespace viennacl_ext {

/// A count of work-items in up to three dimensions.
struct work_size {
  std::size_t x = 1;
  std::size_t y = 1;
  std::size_t z = 1;

  work_size() = default;
  template <typename X, typename Y = int, typename Z = int,
            typename = std::enable_if_t<std::is_integral_v<X>>>
  work_size(X along_x, Y along_y = 1, Z along_z = 1)
      : x(static_cast<std::size_t>(along_x)), y(static_cast<std::size_t>(along_y)),
        z(static_cast<std::size_t>(along_z)) {}
  work_size(extent size) : work_size(size.width, size.height) {}

  std::size_t total() const { return x * y * z; }
};

/// The shape of a launch. `items` is rounded up to whole groups, so kernels check their bounds.
struct launch_shape {
  enum class group_rule { exactly, at_most, as_stated };

  work_size items;
  work_size group;
  group_rule rule = group_rule::exactly;

  /// For a kernel whose items work alone: the groups shrink to what it can run with on the device.
  static launch_shape up_to(work_size items, work_size largest_group) {
    return {items, largest_group, group_rule::at_most};
  }

  /// So many groups, of the size that the kernel states with GROUP_SIZE.
  static launch_shape groups(work_size count) { return {count, {}, group_rule::as_stated}; }
};

} // namespace viennacl_ext

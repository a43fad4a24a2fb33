#pragma once

#include "timing.hpp"

#include <viennacl_ext/core/program.hpp>

namespace benchmark {

/// Bytes read plus bytes written a second, by a kernel that only copies.
inline double copy_bandwidth(const viennacl_ext::context& ctx) {
  const viennacl_ext::extent size{1 << 14, 1 << 10};
  const viennacl_ext::image<cl_uint4> from(
      ctx, viennacl_ext::host_image<cl_uint4>(size, {{1, 2, 3, 4}})),
      to(ctx, size);
  const viennacl_ext::kernel copy = viennacl_ext::program(ctx, "copy", {R"(
    __kernel void copy(__global const uint4* from, __global uint4* to) {
      to[get_global_id(0)] = from[get_global_id(0)];
    })"})["copy"];
  const double milliseconds = median_milliseconds([&] {
    for (int i = 0; i < 4; ++i)
      copy({size.pixels(), 256}, from.handle(), to.handle());
    ctx.finish();
  });
  return 4 * 2e3 * static_cast<double>(size.pixels() * sizeof(cl_uint4)) / milliseconds;
}

} // namespace benchmark

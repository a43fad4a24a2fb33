#pragma once

#include <viennacl_ext/core/profiler.hpp>

#include <cstdio>

namespace benchmark {

/// Each kernel's milliseconds in one call of `work`.
template <typename Work>
void print_profile(const viennacl_ext::context& ctx, Work work) {
  const int runs = 10;
  const viennacl_ext::profiler recording(ctx);
  for (int run = 0; run < runs; ++run)
    work();
  for (const viennacl_ext::kernel_time& each : recording.times())
    std::printf("    %-30s %11.3f\n", each.name.c_str(), each.milliseconds / runs);
}

} // namespace benchmark

#pragma once

#include <viennacl_ext/core/host_image.hpp>
#include <viennacl_ext/core/profiler.hpp>

#include <cstdio>

namespace benchmark {

/// `[--profile] [SCENE]...`
struct speed_arguments {
  std::vector<std::string> scenes;
  bool profile;

  speed_arguments(int argc, char** argv, const std::vector<std::string>& usual_scenes)
      : scenes(argv + 1, argv + argc), profile(!scenes.empty() && scenes.front() == "--profile") {
    if (profile)
      scenes.erase(scenes.begin());
    if (scenes.empty())
      scenes = usual_scenes;
  }
};

inline viennacl_ext::extent size_named(const std::string& name) {
  viennacl_ext::extent size;
  if (std::sscanf(name.c_str(), "%5dx%5d", &size.width, &size.height) != 2)
    throw viennacl_ext::error("give a size such as 1242x375, not " + name);
  return size;
}

/// The `main` of a benchmark that calls `run(context, scene, profile)` on the best device.
template <typename Run>
int run_scenes(int argc, char** argv, const std::vector<std::string>& usual_scenes, Run run) try {
  const speed_arguments given(argc, argv, usual_scenes);
  const viennacl_ext::context ctx = viennacl_ext::context::best();
  std::printf("%s, %u compute units\n", ctx.device().name.c_str(), ctx.device().compute_units);
  for (const std::string& scene : given.scenes)
    run(ctx, scene, given.profile);
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}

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

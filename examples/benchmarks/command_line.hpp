#pragma once

#include <viennacl_ext/core/context.hpp>
#include <viennacl_ext/core/host_image.hpp>

#include <cstdio>

namespace benchmark {

inline viennacl_ext::extent size_named(const std::string& name) {
  viennacl_ext::extent size;
  if (std::sscanf(name.c_str(), "%5dx%5d", &size.width, &size.height) != 2)
    throw viennacl_ext::error("give a size such as 1242x375, not " + name);
  return size;
}

/// The `main` of a benchmark that takes `[--profile] [SCENE]...`, and calls
/// `run(context, scene, profile)` for each on the best device.
template <typename Run>
int run_scenes(int argc, char** argv, const std::vector<std::string>& usual_scenes, Run run) try {
  const bool profile = argc > 1 && std::string_view(argv[1]) == "--profile";
  const std::vector<std::string> named(argv + (profile ? 2 : 1), argv + argc);
  const viennacl_ext::context ctx = viennacl_ext::context::best();
  std::printf("%s, %u compute units\n", ctx.device().name.c_str(), ctx.device().compute_units);
  for (const std::string& scene : named.empty() ? usual_scenes : named)
    run(ctx, scene, profile);
  return 0;
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}

} // namespace benchmark

// Scores the flow's presets on the public scenes.
//
//     benchmark_flow_accuracy DATA_FOLDER

#include "flow_dataset.hpp"

#include <cstdio>

namespace vx = viennacl_ext;
using benchmark::best_peer;
using benchmark::measure;

int main(int argc, char** argv) try {
  if (argc != 2)
    throw vx::argument_error("usage: benchmark_flow_accuracy DATA_FOLDER");
  const std::filesystem::path data = argv[1];
  const std::vector<benchmark::flow_scene> scenes = benchmark::read_flow_scenes(data);
  const vx::context ctx = vx::context::best();
  std::printf("%s\n%-20s %7s %7s | %-11s | %-11s | %s\n", ctx.device().name.c_str(), "", "EPE",
              "Fl %", "/ NVOF slow", "/ best peer", "EPE left in the surest 80%");
  for (const auto level :
       {vx::flow::preset::slow, vx::flow::preset::medium, vx::flow::preset::fast})
    for (const int grid : {1, 4})
      for (const auto& [family, found] : benchmark::score_flow(ctx, scenes, {level, grid})) {
        const double epe = found.epe.value(), fl = found.fl.value();
        std::printf("%-6s grid %d %-6s %7.3f %7.2f | %5.2f %5.2f | %5.2f %5.2f | %5.2f\n",
                    to_string(level), grid, family.c_str(), epe, fl,
                    epe / best_peer(data, measure::epe, family, "NVOF-slow"),
                    fl / best_peer(data, measure::fl, family, "NVOF-slow"),
                    epe / best_peer(data, measure::epe, family),
                    fl / best_peer(data, measure::fl, family), found.surest_epe.value() / epe);
      }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}

// Scores the stereo matchers on the public scenes, and their sub-pixel fit on rendered ones.
//
//     benchmark_stereo_accuracy DATA_FOLDER

#include "stereo_dataset.hpp"
#include "stereo_peers.hpp"
#include "subpixel_sweep.hpp"

#include <viennacl_ext/stereo.hpp>

#include <cstdio>

namespace {

namespace vx = viennacl_ext;
namespace stereo = vx::stereo;

class report {
public:
  explicit report(std::filesystem::path data)
      : data_(std::move(data)), scenes_(benchmark::read_scenes(data_)) {}

  template <typename Matcher>
  void add(const char* name, typename Matcher::params prm) const {
    prm.fill = false;
    const auto sparse = benchmark::score_families(ctx_, scenes_, {prm});
    prm.fill = true;
    for (const auto& [family, dense] : benchmark::score_families(ctx_, scenes_, {prm})) {
      const benchmark::family_scores& holed = sparse.at(family);
      std::printf("%-22s %-6s %6.2f %7.3f %6.2f %6.2f | %6.2f %8.1f | %6.2f %8.2f\n", name,
                  family.c_str(), dense.d1.value(),
                  dense.d1.value() / benchmark::best_peer_d1(data_, family), dense.bad2.value(),
                  dense.mean_error.value(), holed.d1.value(), holed.density.value(),
                  dense.bad2_left.value(), holed.bad2_left.value());
      std::printf("%-29s tuned on %.2f, held out %.2f; D1 (share) by confidence:", "",
                  dense.tuned_d1.value(), dense.held_out_d1.value());
      for (std::size_t step = 1; step < dense.d1_by_confidence.size(); ++step)
        std::printf(" %.1f (%.0f)", dense.d1_by_confidence[step].value(),
                    dense.share_by_confidence[step].value());
      std::printf("\n");
    }
    prm.disparities = 32;
    Matcher match(ctx_, prm);
    std::printf("%-22s worst sub-pixel bias (mean error) by grain:", "");
    for (double grain : {2.5, 4.0, 8.0}) {
      const benchmark::subpixel_errors errors = benchmark::sweep_shifts(match, grain);
      std::printf("  %.1f px: %.3f (%.3f)", grain, errors.worst_bias, errors.mean_error);
    }
    std::printf("\n");
  }

  void add_filled(const std::string& name, stereo::pipeline_params prm) const {
    prm.matching().fill = true;
    for (const auto& [family, found] : benchmark::score_families(ctx_, scenes_, prm))
      std::printf("%-22s %-6s %6.2f %7.3f %6.2f %6.2f\n", name.c_str(), family.c_str(),
                  found.d1.value(), found.d1.value() / benchmark::best_peer_d1(data_, family),
                  found.bad2.value(), found.mean_error.value());
  }

private:
  vx::context ctx_ = vx::context::best();
  std::filesystem::path data_;
  std::vector<benchmark::stereo_scene> scenes_;
};

} // namespace

int main(int argc, char** argv) try {
  if (argc != 2)
    throw vx::argument_error("usage: benchmark_stereo_accuracy DATA_FOLDER");
  const report table(argv[1]);
  for (const char* family : {"kitti", "midd"})
    std::printf("%s: the best peer's D1 is %.2f, and libSGM's best %.2f\n", family,
                benchmark::best_peer_d1(argv[1], family),
                benchmark::best_peer_d1(argv[1], family, "libSGM"));
  std::printf("\n%-29s %-28s | %-15s | %s\n%-29s %6s %7s %6s %6s | %6s %8s | %6s %8s\n", "",
              "filled", "not filled", "bad2 left in the surest 80%", "", "D1", "/ peer", "bad2",
              "px", "D1", "density", "filled", "unfilled");

  stereo::pipeline_params bare{benchmark::libsgm_stages(8)};
  bare.check = false;
  table.add_filled("sgm, libSGM's stages", bare);
  const std::pair<const char*, stereo::preset> presets[] = {{"fast", stereo::preset::fast},
                                                            {"default", stereo::preset::standard},
                                                            {"accurate", stereo::preset::accurate}};
  for (const auto& [name, chosen] : presets)
    table.add<stereo::sgm>((std::string("sgm ") + name).c_str(), stereo::sgm::params(chosen));
  for (const auto& [name, chosen] : presets)
    table.add<stereo::bm>((std::string("bm ") + name).c_str(), stereo::bm::params(chosen));
  for (const auto& [name, chosen] : presets) {
    stereo::pipeline_params smoothed{stereo::sgm::params(chosen)}, alone = smoothed;
    smoothed.smooth = true;
    alone.check = false;
    table.add_filled(vx::concat("sgm ", name, ", smoothed"), smoothed);
    table.add_filled(vx::concat("sgm ", name, ", no survey"), alone);
  }
} catch (const std::exception& failure) {
  std::fprintf(stderr, "%s\n", failure.what());
  return 1;
}

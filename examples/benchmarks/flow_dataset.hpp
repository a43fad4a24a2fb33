#pragma once
/// \file
/// The public flow scenes, and scores over them.

#include "dataset.hpp"

#include <viennacl_ext/flow/estimator.hpp>
#include <viennacl_ext/flow/score.hpp>
#include <viennacl_ext/io/flow.hpp>

namespace benchmark {

struct flow_scene {
  std::string name;
  viennacl_ext::host_image<std::uint8_t> first, second;
  viennacl_ext::host_image<viennacl_ext::flow_vector> truth;
};

inline flow_scene read_flow_scene(const std::filesystem::path& folder) {
  namespace io = viennacl_ext::io;
  using bytes = viennacl_ext::host_image<std::uint8_t>;
  const char* truth = std::filesystem::exists(folder / "flow.flo") ? "flow.flo" : "flow.png";
  return {folder.filename().string(), std::get<bytes>(io::read_grey(folder / "frame0.png")),
          std::get<bytes>(io::read_grey(folder / "frame1.png")), io::read_flow(folder / truth)};
}

inline std::vector<flow_scene> read_flow_scenes(const std::filesystem::path& data) {
  std::vector<flow_scene> scenes;
  for (const auto& row : rows_of(data / "scenes.tsv", "flow"))
    scenes.push_back(read_flow_scene(data / "flow" / row.at(1)));
  return scenes;
}

struct flow_scores {
  mean epe, fl;
  mean surest_epe; ///< of the 80% with the lowest cost
};

inline std::map<std::string, flow_scores> score_flow(const viennacl_ext::context& ctx,
                                                     const std::vector<flow_scene>& scenes,
                                                     viennacl_ext::flow::params prm) {
  prm.cost = true;
  viennacl_ext::flow::estimator estimate(ctx, prm);
  viennacl_ext::flow::result result;
  std::map<std::string, flow_scores> families;
  for (const flow_scene& scene : scenes) {
    estimate(scene.first, scene.second, result);
    const auto vectors = result.forward.download();
    const auto costs = result.cost.download();
    ranked_errors ranked;
    for (int y = 0; y < scene.truth.height(); ++y)
      for (int x = 0; x < scene.truth.width(); ++x)
        if (scene.truth(x, y).is_known())
          ranked.add(costs(x / prm.grid, y / prm.grid),
                     (vectors(x / prm.grid, y / prm.grid) - scene.truth(x, y)).length());
    const auto found = viennacl_ext::flow::score(vectors, scene.truth);
    flow_scores& family = families[family_of(scene.name)];
    family.epe.add(found.epe);
    family.fl.add(found.fl);
    family.surest_epe.add(ranked.mean_of_surest(0.8));
  }
  return families;
}

} // namespace benchmark

#pragma once
/// \file
/// The public stereo scenes, and scores over them.

#include "dataset.hpp"

#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/stereo/pipeline.hpp>
#include <viennacl_ext/stereo/score.hpp>

namespace benchmark {

struct stereo_scene {
  std::string name;
  int disparities;
  viennacl_ext::grey_image left, right;
  viennacl_ext::host_image<float> truth;
};

inline std::vector<stereo_scene> read_scenes(const std::filesystem::path& data) {
  namespace io = viennacl_ext::io;
  std::vector<stereo_scene> scenes;
  for (const auto& row : rows_of(data / "scenes.tsv", "stereo")) {
    const std::filesystem::path folder = data / "stereo" / row.at(1);
    const char* truth = std::filesystem::exists(folder / "disp.pfm") ? "disp.pfm" : "disp.png";
    scenes.push_back({row.at(1), std::stoi(row.at(4)), io::read_grey(folder / "left.png"),
                      io::read_grey(folder / "right.png"), io::read_disparity(folder / truth)});
  }
  return scenes;
}

inline double best_peer_d1(const std::filesystem::path& data, const std::string& family,
                           const std::string& prefix = "") {
  return best_peer(data, measure::d1, family, prefix);
}

/// The bad-2 rate of the most confident 80% of the known pixels, over that of them all.
inline double bad2_left_by_confidence(const viennacl_ext::stereo::host_result& result,
                                      const viennacl_ext::host_image<float>& truth) {
  ranked_errors wrong;
  for (std::size_t i = 0; i < truth.size().pixels(); ++i)
    if (const float miss = std::abs(result.disparity.data()[i] - truth.data()[i]);
        !std::isnan(miss))
      wrong.add(255 - result.confidence.data()[i], miss > 2 ? 1 : 0);
  const double all = wrong.mean_of_surest(1);
  return all > 0 ? wrong.mean_of_surest(0.8) / all : 0;
}

inline constexpr int confidence_step = 32;

struct family_scores {
  mean d1, bad2, mean_error, density, bad2_left;
  /// Every third scene is kept out of the choice of parameters.
  mean tuned_d1, held_out_d1;
  /// D1 and the share of the matches, in per cent, for each step of the confidence.
  std::array<mean, 256 / confidence_step> d1_by_confidence, share_by_confidence;
  int scenes = 0;

  void add(const viennacl_ext::stereo::host_result& result, const stereo_scene& scene) {
    const auto found = viennacl_ext::stereo::score(result.disparity, scene.truth);
    d1.add(found.d1);
    (++scenes % 3 == 0 ? held_out_d1 : tuned_d1).add(found.d1);
    bad2.add(found.bad2);
    mean_error.add(found.mean_error);
    density.add(found.density);
    bad2_left.add(bad2_left_by_confidence(result, scene.truth));
    for (std::size_t i = 0; i < scene.truth.size().pixels(); ++i)
      if (result.confidence.data()[i] > 0 && !std::isnan(scene.truth.data()[i]))
        add_match(result.disparity.data()[i], scene.truth.data()[i], result.confidence.data()[i]);
  }

private:
  void add_match(float disparity, float truth, std::size_t confidence) {
    const float miss = std::abs(disparity - truth);
    const std::size_t own = confidence / confidence_step;
    d1_by_confidence.at(own).add(miss > 3 && miss > 0.05F * truth ? 100 : 0);
    for (std::size_t step = 0; step < share_by_confidence.size(); ++step)
      share_by_confidence[step].add(step == own ? 100 : 0);
  }
};

/// Each scene is searched over its own range.
inline std::map<std::string, family_scores>
score_families(const viennacl_ext::context& ctx, const std::vector<stereo_scene>& scenes,
               viennacl_ext::stereo::pipeline_params prm) {
  std::map<std::string, family_scores> families;
  prm.wanted.confidence = true;
  viennacl_ext::stereo::pipeline match(ctx, prm);
  viennacl_ext::stereo::pipeline::host_result result;
  for (const stereo_scene& scene : scenes) {
    prm.matching().disparities = scene.disparities;
    match.set_params(prm);
    match(scene.left, scene.right, result);
    families[family_of(scene.name)].add(result, scene);
  }
  return families;
}

} // namespace benchmark

#pragma once
/// \file
/// The public stereo scenes, and scores over them.

#include "dataset.hpp"

#include <viennacl_ext/imgproc/smoother.hpp>
#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/stereo/result.hpp>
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

inline void smooth(const viennacl_ext::context& ctx,
                   const viennacl_ext::imgproc::smoother_params& prm, const stereo_scene& scene,
                   viennacl_ext::stereo::host_result& result) {
  viennacl_ext::imgproc::smoother<float> smoother(ctx, prm);
  viennacl_ext::image<float> smoothed;
  const auto& guide = std::get<viennacl_ext::host_image<std::uint8_t>>(scene.left);
  if (!smoother({ctx, result.disparity}, {ctx, result.confidence}, {ctx, guide}, smoothed)
           .converged())
    throw viennacl_ext::error("the smoother did not converge on " + scene.name);
  smoothed.download(result.disparity);
}

struct family_scores {
  mean d1, bad2, mean_error, density, bad2_left;
};

template <typename Matcher>
std::map<std::string, family_scores>
score_families(const viennacl_ext::context& ctx, const std::vector<stereo_scene>& scenes,
               typename Matcher::params prm,
               std::optional<viennacl_ext::imgproc::smoother_params> smoothing = {}) {
  std::map<std::string, family_scores> families;
  Matcher match(ctx, prm);
  viennacl_ext::stereo::host_result result;
  for (const stereo_scene& scene : scenes) {
    prm.disparities = scene.disparities;
    match.set_params(prm);
    match(scene.left, scene.right, result);
    if (smoothing)
      smooth(ctx, *smoothing, scene, result);
    const auto found = viennacl_ext::stereo::score(result.disparity, scene.truth);
    family_scores& family = families[family_of(scene.name)];
    family.d1.add(found.d1);
    family.bad2.add(found.bad2);
    family.mean_error.add(found.mean_error);
    family.density.add(found.density);
    family.bad2_left.add(bad2_left_by_confidence(result, scene.truth));
  }
  return families;
}

} // namespace benchmark

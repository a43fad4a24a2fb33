#pragma once
/// \file
/// The public stereo scenes, as doc/performance.md lays them out, and scores over them.

#include <viennacl_ext/imgproc/smoother.hpp>
#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/stereo/result.hpp>
#include <viennacl_ext/stereo/score.hpp>

#include <fstream>
#include <map>
#include <sstream>

namespace benchmark {

struct stereo_scene {
  std::string name;
  int disparities;
  viennacl_ext::grey_image left, right;
  viennacl_ext::host_image<float> truth;
};

/// The leading letters of a scene's name: "kitti" or "midd".
inline std::string family_of(const std::string& scene) {
  return scene.substr(0, scene.find_first_of("0123456789"));
}

/// The rows of a table whose first column says "stereo".
inline std::vector<std::vector<std::string>> stereo_rows(const std::filesystem::path& table) {
  std::ifstream file(table);
  if (!file)
    throw viennacl_ext::io::file_error(table, "cannot be read");
  std::vector<std::vector<std::string>> rows;
  for (std::string line; std::getline(file, line);) {
    std::istringstream fields(line);
    std::vector<std::string> row;
    for (std::string field; std::getline(fields, field, '\t');)
      row.push_back(field);
    if (!row.empty() && row[0] == "stereo")
      rows.push_back(row);
  }
  return rows;
}

inline std::vector<stereo_scene> read_scenes(const std::filesystem::path& data) {
  namespace io = viennacl_ext::io;
  std::vector<stereo_scene> scenes;
  for (const auto& row : stereo_rows(data / "scenes.tsv")) {
    const std::filesystem::path folder = data / "stereo" / row.at(1);
    const char* truth = std::filesystem::exists(folder / "disp.pfm") ? "disp.pfm" : "disp.png";
    scenes.push_back({row.at(1), std::stoi(row.at(4)), io::read_grey(folder / "left.png"),
                      io::read_grey(folder / "right.png"), io::read_disparity(folder / truth)});
  }
  return scenes;
}

class mean {
public:
  void add(double value) {
    sum_ += value;
    ++count_;
  }
  double value() const { return sum_ / count_; }

private:
  double sum_ = 0;
  int count_ = 0;
};

/// The lowest mean D1 in a family among the peers whose name starts with `prefix`.
inline double best_peer_d1(const std::filesystem::path& data, const std::string& family,
                           const std::string& prefix = "") {
  std::map<std::string, mean> by_method;
  for (const auto& row : stereo_rows(data / "peers.tsv"))
    if (family_of(row.at(1)) == family && row.at(2).rfind(prefix, 0) == 0)
      by_method[row.at(2)].add(std::stod(row.at(5)));
  double best = INFINITY;
  for (const auto& [method, d1] : by_method)
    best = std::min(best, d1.value());
  return best;
}

/// The bad-2 rate of the most confident 80% of the known pixels, over that of them all. Pixels of
/// equal confidence share the cut evenly.
inline double bad2_left_by_confidence(const viennacl_ext::stereo::host_result& result,
                                      const viennacl_ext::host_image<float>& truth) {
  std::array<double, 256> pixels{}, wrong{};
  double all_pixels = 0, all_wrong = 0;
  for (std::size_t i = 0; i < truth.size().pixels(); ++i) {
    const float miss = std::abs(result.disparity.data()[i] - truth.data()[i]);
    if (std::isnan(miss))
      continue;
    ++pixels[result.confidence.data()[i]];
    ++all_pixels;
    wrong[result.confidence.data()[i]] += miss > 2 ? 1 : 0;
    all_wrong += miss > 2 ? 1 : 0;
  }
  double room = 0.8 * all_pixels, kept_wrong = 0;
  for (int level = 255; level >= 0; --level) {
    const double kept = std::min(room, pixels[level]);
    kept_wrong += kept > 0 ? wrong[level] * kept / pixels[level] : 0;
    room -= kept;
  }
  return kept_wrong / 0.8 / std::max(all_wrong, 1.0);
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

#pragma once
/// \file
/// Finds the calibration points that agree, by RANSAC. Misses are shares of the screen.

#include <viennacl_ext/tracking/detail/projective_map.hpp>

#include <random>
#include <set>

namespace viennacl_ext::tracking::detail {

inline constexpr std::size_t points_to_fix_a_map = 4;
/// Inexact touches and a mild lens stay within this.
inline constexpr double allowed_miss = 0.04;

/// A map fitted to some of the points.
struct point_fit {
  projective_map map;
  std::vector<std::size_t> left_out;
  double worst_kept = 0, best_left_out = HUGE_VAL;
};

/// Nothing if the points that are `kept` fix no map, or one that folds.
inline std::optional<point_fit> fit_kept(const std::vector<calibration_point>& points,
                                         const std::vector<bool>& kept) {
  point_fit fit;
  std::vector<calibration_point> chosen;
  for (std::size_t i = 0; i < points.size(); ++i)
    if (kept[i])
      chosen.push_back(points[i]);
    else
      fit.left_out.push_back(i);
  const auto map = chosen.size() < points_to_fix_a_map ? std::nullopt : fit_map(chosen);
  if (!map || map->folds(chosen))
    return std::nullopt;
  fit.map = *map;
  for (std::size_t i = 0; i < points.size(); ++i)
    if (kept[i])
      fit.worst_kept = std::max(fit.worst_kept, map->miss(points[i]));
    else
      fit.best_left_out = std::min(fit.best_left_out, map->miss(points[i]));
  return fit;
}

/// The distinct sets of points that agree with a map through four, or with a refit to such a set.
inline std::set<std::vector<bool>> consensus_sets(const std::vector<calibration_point>& points) {
  constexpr int hypotheses = 500, refits = 3;
  std::set<std::vector<bool>> sets;
  std::mt19937 random(points.size());
  for (int hypothesis = 0; hypothesis < hypotheses; ++hypothesis) {
    std::vector<bool> kept(points.size());
    for (std::size_t drawn = 0; drawn < points_to_fix_a_map;) {
      const std::size_t next = random() % points.size();
      drawn += kept[next] ? 0 : 1;
      kept[next] = true;
    }
    for (int refit = 0; refit < refits; ++refit) {
      const auto fit = fit_kept(points, kept);
      if (!fit)
        break;
      // A map through few points is rough, so the first round is lenient.
      const double limit = refit == 0 && hypothesis % 2 == 0 ? 2 * allowed_miss : allowed_miss;
      for (std::size_t i = 0; i < points.size(); ++i)
        kept[i] = fit->map.miss(points[i]) <= limit;
      if (!sets.insert(kept).second)
        break;
    }
  }
  return sets;
}

/// The fit to the points that agree; nothing if it is not clear which those are.
inline std::optional<point_fit> fit_agreeing(const std::vector<calibration_point>& points) {
  // What is left out must miss this many times as far as the rest, or a lens may be the cause.
  constexpr double least_gap = 3;
  // Least squares hide a wrong corner by bending. Leaving out a point must mend the rest so much.
  constexpr double gain_per_point = 3;
  // A rival that leaves out other points must be this much worse.
  constexpr double least_lead = 2;
  // At most one point in this many may be wrong.
  constexpr std::size_t wrong_share = 3;
  // Smaller misses say nothing of which fit is better.
  constexpr double negligible_miss = 0.002;

  const std::size_t count = points.size();
  auto all = fit_kept(points, std::vector<bool>(count, true));
  if (all && all->worst_kept > allowed_miss)
    all.reset();
  // Few points may agree by chance, and must not outvote a fit to all.
  const std::size_t least_kept = points_to_fix_a_map + (all ? 3 : 1);
  if (count <= least_kept)
    return all;

  std::vector<point_fit> fits;
  if (all)
    fits.push_back(*all);
  for (const std::vector<bool>& kept : consensus_sets(points)) {
    const auto fit = fit_kept(points, kept);
    if (fit && !fit->left_out.empty() && count - fit->left_out.size() >= least_kept &&
        wrong_share * fit->left_out.size() <= count && fit->worst_kept <= allowed_miss &&
        fit->best_left_out > std::max(allowed_miss, least_gap * fit->worst_kept))
      fits.push_back(*fit);
  }
  if (fits.empty())
    return std::nullopt;
  const auto cost = [&](const point_fit& fit) {
    return std::max(fit.worst_kept, negligible_miss) *
           std::pow(gain_per_point, fit.left_out.size());
  };
  const point_fit& best = *std::min_element(
      fits.begin(), fits.end(), [&](const auto& a, const auto& b) { return cost(a) < cost(b); });
  const auto includes = [](const point_fit& a, const point_fit& b) {
    return std::includes(a.left_out.begin(), a.left_out.end(), b.left_out.begin(),
                         b.left_out.end());
  };
  for (const point_fit& rival : fits)
    if (!includes(rival, best) && !includes(best, rival) && cost(rival) < least_lead * cost(best))
      return all;
  return best;
}

} // namespace viennacl_ext::tracking::detail

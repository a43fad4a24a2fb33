#pragma once

#include <viennacl_ext/core/detail/build_ahead.hpp>
#include <viennacl_ext/flow/detail/frame_checks.hpp>
#include <viennacl_ext/flow/detail/point_list.hpp>
#include <viennacl_ext/flow/detail/sparse_matcher.hpp>

namespace viennacl_ext::flow {

/// Follows corners, and points of the user's own, from frame to frame.
///
/// The flow's sparse matches seed pyramidal Lucas-Kanade, which is then checked backwards. A point
/// that is hidden, masked, ambiguous or out of the frame ends, and its id is not given again. A
/// device gives the same bits on every run.
class point_tracker {
public:
  using params = point_params;

  explicit point_tracker(const context& ctx, const params& prm = {})
      : params_(detail::validated(prm)), map_(built_ahead({ctx, prm.variant})) {}

  const params& get_params() const { return params_; }

  /// Takes effect from the next call. Another reach or variant acts as reset() too.
  /// If it throws, nothing has changed.
  void set_params(const params& prm) {
    if (detail::validated(prm).reach != params_.reach || prm.variant != params_.variant)
      *this = point_tracker(map_.ctx(), prm);
    params_ = prm;
  }

  /// The points in `latest`, in the order of their ids: those that were followed from the frame
  /// before, and new corners. Waits for the device.
  std::vector<tracked_point> next(const imgproc::frame& latest) {
    advance(latest, params_);
    return points_.download();
  }

  /// The same without waiting, as a row whose slots without a point come last.
  void next(const imgproc::frame& latest, image<tracked_point>& points) {
    advance(latest, params_);
    points.ensure(map_.ctx(), points_.slots().size());
    points.copy_from(points_.slots());
  }

  /// Tracks these points of the last frame too, beside the corners. Gives the id of the first; the
  /// others count on from it. Waits.
  std::int64_t add(const std::vector<point>& given) {
    if (!holds_frame_)
      throw argument_error("points can be added only to a frame; give the first to next()");
    for (const point each : given)
      if (!(each.x >= -half_pixel && each.y >= -half_pixel &&
            each.x <= static_cast<float>(size_.width) - half_pixel &&
            each.y <= static_cast<float>(size_.height) - half_pixel))
        throw argument_error(
            concat("the point (", each.x, ", ", each.y, ") is not within the frame of ", size_));
    return append(given, params_.corners);
  }

  /// Where these points of `first` are in `second`; NaN for those that are lost, or were not within
  /// the frame. Waits, and acts as reset().
  std::vector<point> operator()(const imgproc::frame& first, const imgproc::frame& second,
                                const std::vector<point>& given) {
    detail::check_successor(map_.ctx(), "the first frame", first.size(), first.bits(), second);
    params without_corners = params_;
    without_corners.corners = 0;
    std::vector<point> found(given.size(), {NAN, NAN});
    reset();
    advance(first, without_corners);
    append(given, 0);
    advance(second, without_corners);
    reset();
    for (const tracked_point& each : points_.download())
      found[each.id - 1] = {each.x, each.y};
    return found;
  }

  /// Makes the next frame the first of a sequence, whose ids start from 1.
  void reset() { holds_frame_ = has_given_ids_ = false; }

private:
  static constexpr float half_pixel = 0.5F;

  static detail::mapping built_ahead(const detail::mapping& map) {
    viennacl_ext::detail::build_ahead(map.ctx(), {[&] { detail::node_matcher{map}; },
                                                  [&] { detail::node_filler{map}; },
                                                  [&] { detail::point_list::build(map); }});
    return map;
  }

  void advance(const imgproc::frame& latest, const params& prm) {
    const bool has_pair = holds_frame_;
    detail::check_successor(map_.ctx(), "the frame before", has_pair ? size_ : latest.size(),
                            has_pair ? bits_ : latest.bits(), latest);
    holds_frame_ = false;
    if (!has_pair)
      start_sequence(latest, prm.corners);
    else if (prm.corners > room_for_corners_)
      points_.assign(points_.download(), points_.last_id(), room_for_corners_ = prm.corners);
    match_.describe(latest, {0, 0, size_}, nullptr);
    if (has_pair)
      match_.execute(settings_, prm.reach == extent{}, {no_hints_, 1}, {no_hints_, 1});
    points_.advance(match_.frames(), has_pair ? &match_.finest() : nullptr, prm);
    holds_frame_ = true;
  }

  /// Lucas-Kanade takes over the levels that a large frame adds to the preset's own.
  detail::plan plan_for_size(extent size) const {
    const int finest = plan_for(settings_, size, {}).stages.at(settings_.stages.size() - 1).level;
    detail::plan coarse = plan_for(settings_, size, params_.reach);
    while (coarse.stages.size() > settings_.stages.size() && coarse.stages.back().level < finest)
      coarse.stages.pop_back();
    return coarse;
  }

  void start_sequence(const imgproc::frame& first, int corners) {
    if (first.size() != size_) {
      size_ = {};
      const detail::plan coarse = plan_for_size(first.size());
      match_.lay_out(coarse, first.size());
      points_.lay_out(match_.frames().pyramids, coarse.stages.front().level);
      size_ = first.size();
    }
    bits_ = first.bits();
    // After a failure the tracks start anew, and must not be taken for the old ones.
    points_.assign({}, has_given_ids_ ? points_.last_id() : 0, room_for_corners_ = corners);
    has_given_ids_ = true;
  }

  std::int64_t append(const std::vector<point>& given, int corners) {
    std::vector<tracked_point> points = points_.download();
    if (points.size() + given.size() > max_points)
      throw argument_error(concat("at most ", max_points, " points can be tracked at once, not ",
                                  points.size() + given.size()));
    const std::int64_t first_id = points_.last_id() + 1;
    std::int64_t id = first_id;
    for (const point each : given)
      points.push_back({id++, each.x, each.y, flow_vector::unknown(), /*age=*/0, /*is_given=*/1});
    holds_frame_ = false;
    points_.assign(std::move(points), id - 1, room_for_corners_ = corners);
    holds_frame_ = true;
    return first_id;
  }

  params params_;
  detail::mapping map_;
  detail::preset_settings settings_ = detail::fast_settings();
  detail::sparse_matcher match_{map_};
  detail::point_list points_{map_};
  image<flow_vector> no_hints_;

  extent size_;
  int bits_ = 0, room_for_corners_ = 0;
  bool holds_frame_ = false, has_given_ids_ = false;
};

} // namespace viennacl_ext::flow

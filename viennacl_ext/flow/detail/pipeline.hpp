#pragma once

#include <viennacl_ext/core/detail/overlap.hpp>
#include <viennacl_ext/flow/detail/history.hpp>
#include <viennacl_ext/flow/detail/mask_steps.hpp>
#include <viennacl_ext/flow/detail/node_filler.hpp>
#include <viennacl_ext/flow/detail/output_writer.hpp>
#include <viennacl_ext/flow/detail/plain_filler.hpp>
#include <viennacl_ext/flow/detail/refiner.hpp>
#include <viennacl_ext/flow/hints.hpp>

#include <optional>

namespace viennacl_ext::flow::detail {

/// How a pair stands to the one before.
enum class succession {
  unrelated,
  similar, ///< a later pair of the same scene
  chained  ///< starts with the other's second frame
};

/// The stages of the flow (see execute), and the frames and nodes that a sequence keeps.
class pipeline {
public:
  pipeline(const context& ctx, const params& prm, preset_settings how)
      : params_(validated(prm)), settings_(std::move(how)), map_(ctx, prm.variant) {
    if (!settings_.refinements.empty())
      refine_.emplace(map_);
  }

  const params& get_params() const { return params_; }

  void set_params(const params& prm) {
    validate(prm);
    if (prm.preset != params_.preset || prm.reach != params_.reach ||
        prm.variant != params_.variant) {
      pipeline rebuilt(map_.ctx(), prm, settings_for(prm.preset));
      rebuilt.regions_ = regions_;
      *this = std::move(rebuilt);
    }
    params_ = prm;
  }

  const mapping& map() const { return map_; }
  const std::optional<refiner>& refinement_step() const { return refine_; }
  bool holds_frame() const { return holds_frame_; }

  void forget() { holds_frame_ = holds_nodes_ = false; }

  void set_regions(std::vector<rectangle> regions) {
    for (const rectangle& each : regions) {
      viennacl_ext::detail::require_inside(each.x, each.y, each.size,
                                           {max_frame_side, max_frame_side});
      if (each.size.empty())
        throw argument_error(concat("a region of ", each.size, " holds no pixel"));
    }
    regions_ = std::move(regions);
    holds_frame_ = false;
  }

  /// Takes the first frame of a sequence.
  void start(const imgproc::frame& first) {
    check(&first, first, {});
    prepare(first.size(), false);
    forget();
    add_frame(first);
    holds_frame_ = true;
  }

  /// Without `first`, the frame held is the first.
  void operator()(const imgproc::frame* first, const imgproc::frame& second, succession kind,
                  const hints& external, result& out) {
    check(first, second, external);
    const std::array<outputs, 2> views = views_of(out, grid_extent(second.size(), params_.grid));
    if (first != nullptr)
      prepare(second.size(), external.given_);
    const bool remembers = params_.temporal_hints && kind != succession::unrelated && holds_nodes_;
    const hint_field remembered =
        remembers ? history_.hints_from(nodes_.back(), kind == succession::chained ? 1 : 0)
                  : hint_field{no_vectors_, 1};
    forget();
    if (first != nullptr)
      add_frame(*first);
    add_frame(second);

    execute({pyramids_, 1 - newest_slot_}, {on_device(external), external.grid_}, remembered,
            views);
    holds_frame_ = holds_nodes_ = true;
  }

  bool at_scene_cut() const { return holds_nodes_ && history_.is_cut(nodes_.back()); }

private:
  /// The algorithm, on two pyramids that have their census codes. Sparse matches in both directions
  /// go from coarse to fine; the finest are interpolated to a dense field, which may be refined.
  void execute(const frame_pair& frames, hint_field external, hint_field temporal,
               const std::array<outputs, 2>& out) {
    // A reach that was given is taken at its word.
    match_nodes_.find_pan(frames,
                          params_.reach == extent{} ? std::optional(plan_.stages.front().level)
                                                    : std::nullopt,
                          plan_.reach);
    const node_set none;
    for (std::size_t i = 0; i < nodes_.size(); ++i) {
      const stage& work = plan_.stages[i];
      node_set& nodes = nodes_[i];
      // Candidates from the coarser level, a search and hints; SGM among them; a sub-pixel step.
      match_nodes_(frames, work, settings_.matching, plan_.reach, i > 0 ? nodes_[i - 1] : none,
                   external, temporal, nodes);
      masks_.distrust_matches(frames, nodes);
      fit_.check_forward_backward(settings_.filling, nodes);
      fit_.fit_affine_flow(work, settings_.filling, nodes);
    }
    fill_plain_areas_(frames, settings_.background, nodes_.back());
    for (cl_int direction = 0; direction < (params_.backward ? 2 : 1); ++direction) {
      const matching found{frames, nodes_.back(), direction};
      interpolate_dense_field(found);
      for (const refinement& work : settings_.refinements)
        refine_variationally(found, work);
      write_outputs_(found, field_, settings_.costs, params_.grid, crop_, regions_, out[direction]);
      masks_.blank_outputs(found, params_.grid,
                           out[direction].part(cells_under(crop_, params_.grid)));
    }
  }

  void check(const imgproc::frame* first, const imgproc::frame& second,
             const hints& external) const {
    const char* earlier = first != nullptr ? "the first frame" : "the frame before";
    require_same_size(earlier, first != nullptr ? first->size() : frame_size_, "the next",
                      second.size());
    check_frame_size(second.size());
    const int bits = first != nullptr ? first->bits() : bits_;
    if (bits != second.bits())
      throw argument_error(concat(earlier, " has ", bits, " bits but the next has ", second.bits(),
                                  "; they must have the same depth"));
    for (const imgproc::frame* each : {first, &second})
      if (each != nullptr)
        imgproc::detail::require_usable_in(map_.ctx(), *each);
    if (!external.given_)
      return;
    viennacl_ext::detail::require_usable_in(map_.ctx(), external.vectors_.on_device());
    check_hint_grid(external.grid_, params_.grid);
    require_same_size("the image of hints", external.vectors_.size(),
                      concat("the frames' grid of ", external.grid_),
                      grid_extent(second.size(), external.grid_));
  }

  /// They may overlap the frames and the hints, which have been read before any is written.
  std::array<outputs, 2> views_of(result& out, extent cells) const {
    const auto view = [&](auto& whole, bool wanted) {
      if (!wanted)
        return std::decay_t<decltype(whole)>();
      whole.ensure(map_.ctx(), cells);
      return whole.region(0, 0, cells);
    };
    std::array<outputs, 2> views{{{view(out.forward, true), view(out.cost, params_.cost),
                                   view(out.occlusion, params_.occlusion)},
                                  {view(out.backward, params_.backward),
                                   view(out.backward_cost, params_.backward && params_.cost),
                                   {}}}};
    viennacl_ext::detail::require_apart({{"the forward flow", views[0].vectors},
                                         {"the cost", views[0].costs},
                                         {"the occlusion", views[0].occlusion},
                                         {"the backward flow", views[1].vectors},
                                         {"the backward cost", views[1].costs}},
                                        {});
    return views;
  }

  /// A hint may point anywhere, so with hints the frames are not cropped to the regions.
  void prepare(extent size, bool hinted) {
    const extent reach =
        size == frame_size_ ? plan_.reach : plan_for(settings_, size, params_.reach).reach;
    const rectangle crop = crop_for(regions_, size, hinted ? size : reach);
    if (size == frame_size_ && crop == crop_)
      return;
    forget();
    frame_size_ = {};
    plan_ = plan_for(settings_, size, params_.reach);
    crop_ = crop;
    pyramids_.lay_out(crop_.size, plan_.stages.front().level);
    match_nodes_.lay_out(pyramids_);
    nodes_.resize(plan_.stages.size());
    frame_size_ = size;
  }

  /// Builds its pyramid and census codes, in place of the older frame's.
  void add_frame(const imgproc::frame& given) {
    newest_slot_ = 1 - newest_slot_;
    bits_ = given.bits();
    pyramids_.build(newest_slot_, given, crop_.x, crop_.y);
    match_nodes_.describe(pyramids_, newest_slot_, plan_.stages.back().level);
  }

  image<flow_vector> on_device(const hints& external) {
    if (!external.given_)
      return {};
    const rectangle cells = cells_under(crop_, external.grid_);
    return hint_upload_(map_.ctx(), external.vectors_.region(cells.x, cells.y, cells.size));
  }

  void interpolate_dense_field(const matching& found) {
    resample_.from_nodes(found, settings_.from_nodes,
                         refine_ ? settings_.refinements.front().level : log2_of(params_.grid),
                         field_);
  }

  /// Brings the field to the level of `work`, and follows each warp with a weighted median.
  void refine_variationally(const matching& found, const refinement& work) {
    const auto filter = [&](const blend_params& prm, int spacing) {
      resample_.from_field(found, prm, field_, spacing, work.level, spare_field_);
      std::swap(field_, spare_field_);
    };
    if (work.level != field_.shape.level)
      filter(settings_.from_coarser, 1);
    for (int warp = 0; warp < work.warps; ++warp) {
      (*refine_)(found, settings_, work, field_);
      filter(settings_.from_field, work.spacing);
    }
  }

  params params_;
  preset_settings settings_;
  mapping map_;
  pyramid_pair pyramids_{map_};
  node_matcher match_nodes_{map_};
  node_filler fit_{map_};
  plain_filler fill_plain_areas_{map_};
  resampler resample_{map_};
  std::optional<refiner> refine_;
  output_writer write_outputs_{map_};
  history history_{map_};
  mask_steps masks_{map_};

  std::vector<rectangle> regions_;
  extent frame_size_;
  int bits_ = 0;
  plan plan_;
  rectangle crop_;
  bool holds_frame_ = false, holds_nodes_ = false;
  int newest_slot_ = 0;
  std::vector<node_set> nodes_;
  field field_, spare_field_;
  viennacl_ext::detail::upload_slot hint_upload_;
  image<flow_vector> no_vectors_;
};

} // namespace viennacl_ext::flow::detail

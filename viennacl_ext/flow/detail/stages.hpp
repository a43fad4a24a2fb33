#pragma once

#include <viennacl_ext/core/detail/build_ahead.hpp>
#include <viennacl_ext/flow/detail/history.hpp>
#include <viennacl_ext/flow/detail/plain_filler.hpp>
#include <viennacl_ext/flow/detail/refiner.hpp>
#include <viennacl_ext/flow/detail/resampler.hpp>
#include <viennacl_ext/flow/detail/sparse_matcher.hpp>

#include <optional>

namespace viennacl_ext::flow::detail {

/// Where the flow of a crop of the frames goes.
struct destination {
  const std::array<outputs, 2>& whole; ///< for each direction
  rectangle crop;
  std::vector<rectangle> parts; ///< of the frames, to be written
  bool blanks_the_rest;
};

/// The steps of the flow, on one crop of a pair.
class stages {
public:
  stages(const mapping& map, preset_settings how)
      : settings_(std::move(how)), map_(built_ahead(map)) {
    if (!settings_.refinements.empty())
      refine_.emplace(map_);
  }

  const mapping& map() const { return map_; }
  const preset_settings& settings() const { return settings_; }

  /// Loses the frames.
  void lay_out(const plan& wanted, extent crop) { match_.lay_out(wanted, crop); }

  /// Takes a crop of a frame in place of the older one. Deep pixels are stretched by the range of
  /// `measured`, or else by their own.
  void describe(const imgproc::frame& given, rectangle crop, const imgproc::frame* measured) {
    match_.describe(given, crop, measured);
  }

  /// The algorithm, on the two frames described last. Sparse matches in both directions go from
  /// coarse to fine; the finest are interpolated to a dense field, which may be refined.
  void execute(const params& prm, hint_field external, hint_field temporal, const destination& to) {
    // A reach that was given is taken at its word.
    match_.execute(settings_, prm.reach == extent{}, external, temporal);
    fill_plain_areas_(match_.frames(), settings_.background, match_.finest());
    for (cl_int direction = 0; direction < (prm.backward ? 2 : 1); ++direction) {
      const matching found{match_.frames(), match_.finest(), direction};
      interpolate_dense_field(found, prm.grid);
      for (const refinement& work : settings_.refinements)
        refine_variationally(found, work);
      write(found, prm.grid, to);
    }
  }

  /// From the last pair. Direction 0 suits a pair like it, and 1 one that starts with its second
  /// frame.
  hint_field temporal_hints(cl_int direction) {
    return history_.hints_from(match_.finest(), direction);
  }
  bool is_cut() const { return history_.is_cut(match_.finest()); }

private:
  static const mapping& built_ahead(const mapping& map) {
    viennacl_ext::detail::build_ahead(map.ctx(),
                                      {[&] { node_matcher{map}; }, [&] { node_filler{map}; },
                                       [&] { plain_filler::build(map); }, [&] { resampler{map}; },
                                       [&] { output_writer{map}; }});
    return map;
  }

  void interpolate_dense_field(const matching& found, int grid) {
    resample_.from_nodes(found, settings_.from_nodes,
                         refine_ ? settings_.refinements.front().level : log2_of(grid), field_);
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

  void write(const matching& found, int grid, const destination& to) {
    const outputs& out = to.whole[found.direction];
    if (to.blanks_the_rest)
      write_outputs_.blank(out);
    write_outputs_(found, field_, settings_.costs, grid, to.crop, to.parts, out);
    match_.masks().blank_outputs(found, grid, out.part(cells_under(to.crop, grid)));
  }

  preset_settings settings_;
  mapping map_;
  sparse_matcher match_{map_};
  plain_filler fill_plain_areas_{map_};
  resampler resample_{map_};
  std::optional<refiner> refine_;
  output_writer write_outputs_{map_};
  history history_{map_};

  field field_, spare_field_;
};

} // namespace viennacl_ext::flow::detail

#pragma once

#include <viennacl_ext/flow/detail/pipeline.hpp>

namespace viennacl_ext::flow {

using imgproc::frame;
using imgproc::pixel_format;

/// Dense optical flow.
///
/// Calls enqueue their work and return. Frames and hints on the host are copied first, so they may
/// go as soon as a call returns. While the size stays the same, nothing is allocated after the
/// first few calls. A device gives the same bits on every run; the last bits differ between
/// devices.
///
/// What lies under a frame's mask has no effect. Flow that starts there is NaN, and flow that ends
/// there is that of its surroundings, as for anything hidden.
class estimator {
public:
  using params = flow::params;

  explicit estimator(const context& ctx, const params& prm = {})
      : pipeline_(ctx, prm, detail::settings_for(prm.preset)) {}

  const params& get_params() const { return pipeline_.get_params(); }

  /// Takes effect from the next call, and keeps the regions. With another preset, reach, variant or
  /// budget, next() starts a new sequence. If it throws, nothing has changed.
  void set_params(const params& prm) { pipeline_.set_params(prm); }

  kernel_variant variant() const { return pipeline_.map().variant(); }

  /// The flow of a pair, whatever came before. next() can go on from `second`.
  void operator()(const frame& first, const frame& second, result& out,
                  const hints& external = {}) {
    pipeline_(&first, second, detail::succession::unrelated, external, out);
  }

  /// The flow from the last frame given to `latest`, with temporal hints; the earlier frame is not
  /// prepared again. The first frame of a sequence gives false and leaves `out` alone.
  bool next(const frame& latest, result& out, const hints& external = {}) {
    if (!pipeline_.holds_frame()) {
      pipeline_.start(latest);
      return false;
    }
    pipeline_(nullptr, latest, detail::succession::chained, external, out);
    return true;
  }

  /// The flow of a pair, with that of the last pair as temporal hints.
  void next_pair(const frame& first, const frame& second, result& out, const hints& external = {}) {
    pipeline_(&first, second, detail::succession::similar, external, out);
  }

  /// Makes the next frame the first of a sequence.
  void reset() { pipeline_.forget(); }

  /// Whether so little of the last pair matched that it gives no temporal hints. Waits.
  bool at_scene_cut() const { return pipeline_.at_scene_cut(); }

  /// From now on, works only on what these parts of the frames can move to, and gives NaN for cells
  /// that touch none of them. They may overlap; none means everything. next() starts a new sequence
  /// afterwards.
  void set_regions(std::vector<rectangle> regions) { pipeline_.set_regions(std::move(regions)); }

private:
  detail::pipeline pipeline_;
};

} // namespace viennacl_ext::flow

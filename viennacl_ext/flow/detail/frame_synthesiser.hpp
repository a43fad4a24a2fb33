#pragma once

#include <viennacl_ext/core/detail/memory_plan.hpp>
#include <viennacl_ext/flow/detail/lattice.hpp>
#include <viennacl_ext/flow/result.hpp>

namespace viennacl_ext::flow::detail {

/// What the frames of a sequence must share to be blended.
struct frame_form {
  extent size;
  int bits = 0;
  imgproc::detail::format_layout layout;

  static frame_form of(const imgproc::frame& given) {
    return {given.size(), given.bits(), imgproc::detail::frame_access::layout(given)};
  }

  /// Of YUV, a frame keeps only the luma.
  int channels() const { return layout.red < 0 ? 1 : layout.step; }

  std::string pixels() const {
    return concat(bits, "-bit ",
                  layout.red < 0    ? "grey"
                  : layout.red == 0 ? "RGB"
                                    : "BGR",
                  channels() > 3 ? "A" : "");
  }
};

/// How the light changes between two frames, their mean flow, the size of an 8-bit grey level, and
/// whether they span a cut. As in kernels/between_pair.cl.
struct alignas(16) pair_survey {
  std::array<cl_float, 4> gain, offset;
  flow_vector drift;
  cl_float level;
  cl_int is_cut;
};

/// Holds two frames, and makes those between them from their flows.
class frame_synthesiser {
public:
  /// The flows' grid. A finer one takes longer and gains nothing.
  static constexpr int cell = 2;

  /// Throws budget_error if the frames are too large for the device.
  frame_synthesiser(const mapping& map, const frame_form& form)
      : map_(map), form_(form), program_(built(map, form)) {
    viennacl_ext::detail::memory_plan forecast, allocating(map.ctx());
    plan_memory(forecast);
    if (const auto limits = viennacl_ext::detail::limits_on(map.ctx().device(), 0);
        !limits.admit(forecast))
      throw budget_error(concat("frames of ", form.size, " in ", form.pixels(),
                                " are too large to interpolate on this device; scale them down"),
                         forecast.total());
    plan_memory(allocating);
  }

  const frame_form& form() const { return form_; }

  /// Copies a frame that is on the device, in place of the older one.
  void add(const imgproc::frame& sent) {
    std::swap(first_, second_);
    imgproc::detail::visit_device_samples(sent, [&](const auto& samples) {
      load_(map_.pixels(form_.size), samples, frame_form::of(sent).layout.step, form_.size,
            second_);
    });
  }

  /// The work that all times share.
  void prepare(const result& flows, bool looks_for_cut) {
    on_pair(probe_, {probes_a_side, 2 * probes_a_side}, flows, probes_);
    sum_probes_(launch_shape::groups(1), probes_, cl_int{looks_for_cut}, survey_.handle());
    on_pair(count_static_edges_, cells(), flows, survey_.handle(), static_edges_);
    margins_.fill(map_.ctx(), all_ones);
    on_pair(measure_margins_, {form_.size.width, divide_up(form_.size.height, strip_rows)}, flows,
            survey_.handle(), margins_);
    on_pair(mark_overlay_, cells(), flows, survey_.handle(), static_edges_, margins_, overlay_);
    on_pair(describe_, both_ways(), flows, survey_.handle(), traits_);
  }

  template <typename Sample>
  void operator()(const result& flows, float time, const image<Sample>& made) {
    if (time > 0 && time < 1) {
      z_buffer_.fill(map_.ctx(), all_ones);
      on_pair(splat_, both_ways(), flows, traits_, time, z_buffer_);
      on_pair(trace_, both_ways(), flows, traits_, time, z_buffer_, paths_);
    }
    on_pair(blend_, form_.size, flows, survey_.handle(), overlay_, paths_, time, made);
  }

  /// Waits.
  pair_survey survey() const { return survey_.download()(0, 0); }

private:
  static constexpr int probes_a_side = 48, summing_items = 128, strip_rows = 64;
  static constexpr std::size_t probe_bytes = 64, traits_bytes = 8;
  static constexpr cl_uchar all_ones = 0xFF; ///< where a search for the least starts

  static program built(const mapping& map, const frame_form& form) {
    return map.group_program("flow_between", summing_items,
                             {
                                 span_source,
#include <viennacl_ext/core/kernels/common.cl>
#include <viennacl_ext/flow/kernels/between_pair.cl>
                                 ,
#include <viennacl_ext/flow/kernels/between_survey.cl>
                                 ,
#include <viennacl_ext/flow/kernels/between_overlay.cl>
                                 ,
#include <viennacl_ext/flow/kernels/between_paths.cl>
                                 ,
#include <viennacl_ext/flow/kernels/between_blend.cl>
                             },
                             map.span_options()
                                 .define("SAMPLE", form.bits == 8 ? "uchar" : "ushort")
                                 .define("WHITE", (1 << form.bits) - 1)
                                 .define("CHANNELS", form.channels())
                                 .define("CELL", cell)
                                 .define("STRIP", strip_rows)
                                 .define("PROBES", probes_a_side));
  }

  extent cells() const {
    return grid_extent(form_.size, cell);
  }
  extent both_ways() const {
    return {cells().width, 2 * cells().height};
  }

  void plan_memory(viennacl_ext::detail::memory_plan& need) {
    const std::size_t pixels = form_.size.pixels(), vectors = both_ways().pixels();
    for (buffer* each : {&first_, &second_})
      need(*each, pixels * (form_.channels() == 1 ? sizeof(cl_float) : sizeof(cl_float4)));
    need(probes_, probe_bytes * 2 * probes_a_side * probes_a_side);
    need(survey_, {1, 1});
    need(static_edges_, cells().pixels());
    need(margins_, sizeof(cl_uint4));
    need(overlay_, pixels);
    need(traits_, vectors * traits_bytes);
    need(z_buffer_, vectors * sizeof(cl_uint));
    need(paths_, vectors * sizeof(cl_float4));
  }

  /// Launches a kernel whose parameters start with PAIR.
  template <typename... Arguments>
  void on_pair(const kernel& work, extent items, const result& flows,
               const Arguments&... arguments) const {
    work(map_.pixels(items), form_.size, first_, second_, flows.forward.handle(),
         flows.backward.handle(), arguments...);
  }

  mapping map_;
  frame_form form_;
  program program_;
  kernel load_ = program_["load_frame"];
  kernel probe_ = program_["probe_pair"];
  kernel sum_probes_ = program_["sum_probes"];
  kernel count_static_edges_ = program_["count_static_edges"];
  kernel measure_margins_ = program_["measure_margins"];
  kernel mark_overlay_ = program_["mark_overlay"];
  kernel describe_ = program_["describe_vectors"];
  kernel splat_ = program_["splat_vectors"];
  kernel trace_ = program_["trace_paths"];
  kernel blend_ = program_["blend_frames"];
  buffer first_, second_, probes_, static_edges_, margins_, overlay_, traits_, z_buffer_, paths_;
  image<pair_survey> survey_;
};

} // namespace viennacl_ext::flow::detail

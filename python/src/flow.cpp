#include "keywords.hpp"
#include "stream.hpp"

#include <viennacl_ext/flow/estimator.hpp>

namespace binding {

namespace {

using flow_settings = settings<vx::flow::params>;

flow_settings flow_settings_of(const named_values& given) {
  keywords taken(given);
  vx::flow::params prm;
  taken.set(vx::flow::estimator_parameters, prm);
  validate(prm);
  return {prm, taken.finish()};
}

struct flow_findings {
  flow_findings() = default;

  /// `keep` makes pixels of one of the result's images.
  template <typename Keep>
  flow_findings(const vx::flow::result& found, Keep keep) {
    const auto add = [&](const char* name, const auto& image) {
      if (!image.empty())
        images.emplace(name, keep(image));
    };
    add("flow", found.forward);
    add("backward", found.backward);
    add("cost", found.cost);
    add("backward_cost", found.backward_cost);
    add("occlusion", found.occlusion);
  }

  static flow_findings downloaded(const vx::flow::result& found) {
    return {found, [](const auto& image) { return pixels(image.download()); }};
  }

  named_values fields() const { return fields_of(images); }

  named_pixels images;
};

class flow_runner {
public:
  flow_runner(shared_context shared, const vx::context& ctx, const vx::flow::params& prm)
      : shared_(std::move(shared)), estimate_(ctx, prm) {}

  /// Without `first`, goes on with the sequence, whose first frame gives no fields.
  named_values run(const std::optional<input_frame>& first, const input_frame& second,
                   const std::optional<input_bytes>& hinted) {
    flow_findings found;
    shared_.use([&](const vx::context&) {
      const vx::flow::params& prm = estimate_.get_params();
      const vx::flow::hints hints =
          hinted ? vx::flow::hints(image_of<vx::flow_vector>(*hinted), prm.grid)
                 : vx::flow::hints();
      const auto out = results_.take();
      if (first)
        estimate_(frame_of(*first), frame_of(second), *out, hints);
      else if (!estimate_.next(frame_of(second), *out, hints))
        return;
      // Results that the caller keeps on the device would break a budget.
      found =
          prm.memory_budget != 0
              ? flow_findings::downloaded(*out)
              : flow_findings(*out, [&](const auto& image) { return pixels(image, shared_, out); });
    });
    return found.fields();
  }

  void reset() {
    shared_.use([&](const vx::context&) { estimate_.reset(); });
  }

private:
  shared_context shared_;
  vx::flow::estimator estimate_;
  result_pool<vx::flow::result> results_;
};

/// Unlike the library's, it gives all outputs.
class flow_stage {
public:
  using frame = frame_pair;

  flow_stage(const vx::context& ctx, const vx::flow::params& prm) : estimate_(ctx, prm) {}

  flow_findings operator()(const frame& pair, vx::parallel::frame_transfer& transfer) {
    // A transfer's device memory lies outside a budget.
    if (estimate_.get_params().memory_budget != 0) {
      estimate_(pair.first, pair.second, result_);
      return flow_findings::downloaded(result_);
    }
    const vx::imgproc::frame first = transfer.upload(pair.first);
    estimate_(first, transfer.upload(pair.second), result_);
    return {result_, [&](const auto& image) { return pixels(transfer.download(image)); }};
  }

private:
  vx::flow::estimator estimate_;
  vx::flow::result result_;
};

} // namespace

void bind_flow(nb::module_& module) {
  publish(module, "Flow", vx::flow::estimator_parameters);
  nb::class_<flow_settings>(module, "FlowSettings")
      .def(nb::new_(&flow_settings_of))
      .def_ro("values", &flow_settings::values);
  nb::class_<flow_runner>(module, "FlowRunner")
      .def(nb::new_([](const shared_context& shared, const flow_settings& chosen) {
        return make_in<flow_runner>(shared, chosen.params);
      }))
      .def("run", &flow_runner::run, "first"_a.none(), "second"_a, "hints"_a.none())
      .def("reset", &flow_runner::reset);
  bind_stream<flow_stage>(module, "FlowStream")
      .def(nb::new_([](const vx::parallel::device_group& group, const flow_settings& chosen) {
        return make_stream<flow_stage>(group, chosen.params);
      }));
}

} // namespace binding

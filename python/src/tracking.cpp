#include "keywords.hpp"
#include "pixels.hpp"

#include <viennacl_ext/tracking/detector.hpp>
#include <viennacl_ext/tracking/tracker.hpp>

namespace binding {

namespace {

namespace tracking = vx::tracking;
using tracking_settings = settings<std::pair<tracking::detector_params, tracking::tracker_params>>;

tracking_settings tracking_settings_of(nb::handle preset, int width, int height,
                                       const named_values& given) {
  keywords taken(given);
  tracking::detector_params detector(value_of<tracking::preset>("preset", preset), {width, height});
  tracking::tracker_params tracker({width, height});
  taken.set(vx::imgproc::grey_parameters, detector.grey);
  if (auto* touch = std::get_if<tracking::touch_params>(&detector.method))
    taken.set(tracking::touch_parameters, *touch);
  else
    taken.set(tracking::motion_parameters, std::get<tracking::motion_params>(detector.method));
  taken.set(vx::imgproc::blob_parameters, detector.blobs);
  taken.set(tracking::tracker_parameters, tracker);
  detector.blobs.yield_to_given(taken.has("min_area"), taken.has("max_area"));
  validate(detector);
  validate(tracker);
  return {{detector, tracker}, taken.finish()};
}

std::vector<named_values> track_fields(const std::vector<tracking::track>& tracks) {
  std::vector<named_values> all;
  for (const tracking::track& each : tracks) {
    const named_values& fields = all.emplace_back();
    fields["id"] = each.id;
    fields["state"] = to_string(each.state);
    fields["x"] = each.x;
    fields["y"] = each.y;
    fields["velocity"] = nb::make_tuple(each.velocity_x, each.velocity_y);
    fields["area"] = each.area;
    fields["box"] =
        nb::make_tuple(each.box.x, each.box.y, each.box.size.width, each.box.size.height);
    fields["angle"] = each.angle;
    fields["axes"] = nb::make_tuple(each.major_axis, each.minor_axis);
  }
  return all;
}

class tracking_runner {
public:
  tracking_runner(shared_context shared, const vx::context& ctx,
                  const tracking::detector_params& detector,
                  const tracking::tracker_params& tracker)
      : shared_(std::move(shared)), detect_(ctx, detector), follow_(tracker) {}

  std::vector<named_values> run(const input_frame& frame, double time) {
    std::vector<tracking::track> tracks;
    shared_.use([&](const vx::context&) { tracks = follow_(detect_(frame_of(frame)), time); });
    return track_fields(tracks);
  }

  std::vector<named_values> finish() {
    std::vector<tracking::track> tracks;
    shared_.use([&](const vx::context&) { tracks = follow_.finish(); });
    return track_fields(tracks);
  }

  pixels foreground() const {
    std::optional<pixels> made;
    shared_.use([&](const vx::context& ctx) {
      const vx::image<std::uint8_t>& mask = detect_.image_at(tracking::stage::mask);
      vx::image<std::uint8_t> copy(ctx, mask.size());
      copy.copy_from(mask);
      made.emplace(copy, shared_);
    });
    return *made;
  }

  void capture_background() {
    shared_.use([&](const vx::context&) { detect_.capture_background(); });
  }

private:
  shared_context shared_;
  tracking::detector detect_;
  tracking::tracker follow_;
};

} // namespace

void bind_tracking(nb::module_& module) {
  publish(module, "Tracking", vx::imgproc::grey_parameters);
  publish(module, "Tracking", tracking::motion_parameters);
  publish(module, "Tracking", tracking::touch_parameters);
  publish(module, "Tracking", vx::imgproc::blob_parameters);
  publish(module, "Tracking", tracking::tracker_parameters);
  nb::class_<tracking_settings>(module, "TrackingSettings")
      .def(nb::new_(&tracking_settings_of), "preset"_a.none(), "width"_a, "height"_a, "given"_a)
      .def_ro("values", &tracking_settings::values);
  nb::class_<tracking_runner>(module, "TrackingRunner")
      .def(nb::new_([](const shared_context& shared, const tracking_settings& chosen) {
        return make_in<tracking_runner>(shared, chosen.params.first, chosen.params.second);
      }))
      .def("run", &tracking_runner::run)
      .def("finish", &tracking_runner::finish)
      .def("foreground", &tracking_runner::foreground)
      .def("capture_background", &tracking_runner::capture_background);
}

} // namespace binding

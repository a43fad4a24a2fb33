#include "keywords.hpp"
#include "pixels.hpp"

#include <viennacl_ext/flow/point_tracker.hpp>

namespace binding {

namespace {

using point_settings = settings<vx::flow::point_params>;
using point_rows = nb::ndarray<const float, nb::shape<-1, 2>, nb::c_contig, nb::device::cpu>;

std::vector<vx::flow::point> points_in(const point_rows& rows) {
  std::vector<vx::flow::point> points(rows.shape(0));
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i] = {rows(i, 0), rows(i, 1)};
  return points;
}

/// Python reads them as a structured array.
template <typename Record>
nb::bytes as_bytes(const std::vector<Record>& records) {
  return nb::bytes(records.data(), records.size() * sizeof(Record));
}

class point_runner {
public:
  point_runner(shared_context shared, const vx::context& ctx, const vx::flow::point_params& prm)
      : shared_(std::move(shared)), track_(ctx, prm) {}

  nb::bytes next(const input_frame& frame) {
    std::vector<vx::flow::tracked_point> points;
    shared_.use([&](const vx::context&) { points = track_.next(frame_of(frame)); });
    return as_bytes(points);
  }

  std::int64_t add(const point_rows& given) {
    std::int64_t first_id = 0;
    shared_.use([&](const vx::context&) { first_id = track_.add(points_in(given)); });
    return first_id;
  }

  nb::bytes run(const input_frame& first, const input_frame& second, const point_rows& given) {
    std::vector<vx::flow::point> found;
    shared_.use([&](const vx::context&) {
      found = track_(frame_of(first), frame_of(second), points_in(given));
    });
    return as_bytes(found);
  }

  void reset() {
    shared_.use([&](const vx::context&) { track_.reset(); });
  }

private:
  shared_context shared_;
  vx::flow::point_tracker track_;
};

} // namespace

void bind_points(nb::module_& module) {
  publish(module, "Point", vx::flow::point_parameters);
  nb::class_<point_settings>(module, "PointSettings")
      .def(nb::new_(&settings_by_table<vx::flow::point_params, vx::flow::point_parameters>))
      .def_ro("values", &point_settings::values);
  nb::class_<point_runner>(module, "PointRunner")
      .def(nb::new_([](const shared_context& shared, const point_settings& chosen) {
        return make_in<point_runner>(shared, chosen.params);
      }))
      .def("next", &point_runner::next)
      .def("add", &point_runner::add)
      .def("run", &point_runner::run)
      .def("reset", &point_runner::reset);
}

} // namespace binding

#include "keywords.hpp"
#include "poses.hpp"

#include <viennacl_ext/io/calibration.hpp>

namespace binding {

namespace {

using vx::geometry::calibration;
using vx::geometry::rectification;
using int_pair = std::array<int, 2>;

vx::io::calibration_options options_of(std::optional<double> unit, std::optional<int_pair> cameras,
                                       std::optional<bool> is_fisheye, int_pair size) {
  using vx::geometry::lens_model;
  vx::io::calibration_options options{unit, cameras, std::nullopt, {size[0], size[1]}};
  if (is_fisheye)
    options.lens = *is_fisheye ? lens_model::equidistant : lens_model::pinhole;
  return options;
}

calibration from_texts(const std::vector<std::pair<std::string, std::string>>& named,
                       const vx::io::calibration_options& options) try {
  std::vector<vx::io::calibration_text> texts;
  texts.reserve(named.size());
  for (const auto& [name, text] : named)
    texts.push_back({name, text});
  return vx::io::parse_calibration(texts, options);
} catch (const vx::io::unit_error& refusal) {
  throw vx::geometry::calibration_error(concat(refusal.what(), " in metres with unit="));
} catch (const vx::io::file_error& refusal) {
  throw vx::geometry::calibration_error(refusal.what());
}

calibration from_rig(int_pair size, std::array<double, 2> focal, std::array<double, 2> centre,
                     double baseline, std::optional<double> unit) {
  if (!unit && baseline > vx::io::longest_believed_baseline)
    throw vx::geometry::calibration_error(
        concat("a baseline of ", baseline, " is long for metres; give its unit with unit="));
  const vx::geometry::rectified_rig rig{{size[0], size[1]}, focal[0],  focal[1],
                                        centre[0],          centre[1], baseline * unit.value_or(1)};
  validate(rig);
  return {std::nullopt, rectification{rig, {}}};
}

named_values rig_fields(const rectification& how) {
  named_values fields;
  fields["size"] = object_of(how.rig.size);
  fields["focal"] = nb::make_tuple(how.rig.focal_x, how.rig.focal_y);
  fields["centre"] = nb::make_tuple(how.rig.centre_x, how.rig.centre_y);
  fields["baseline"] = how.rig.baseline;
  fields["disparity_offset"] = how.rig.disparity_offset;
  fields["swapped"] = how.swapped;
  if (how.left_to_body)
    fields["left_to_body"] = rows_of(how.left_to_body->matrix());
  return fields;
}

} // namespace

void bind_calibration(nb::module_& module) {
  nb::class_<vx::io::calibration_options>(module, "CalibrationOptions")
      .def(nb::new_(&options_of), "unit"_a.none(), "cameras"_a.none(), "is_fisheye"_a.none(),
           "size"_a);
  nb::class_<calibration>(module, "Calibration")
      .def_static("read", &vx::io::read_calibration)
      .def_static("from_texts", from_texts)
      .def_static("from_rig", from_rig, "size"_a, "focal"_a, "centre"_a, "baseline"_a,
                  "unit"_a.none())
      .def_prop_ro("baseline",
                   [](const calibration& own) {
                     return own.raw ? own.raw->first_to_second.translation().norm()
                                    : own.rectified.value().rig.baseline;
                   })
      .def_prop_ro("is_raw", [](const calibration& own) { return own.raw.has_value(); });
  nb::class_<rectification>(module, "Rectification")
      .def("rig", rig_fields)
      .def_ro("warnings", &rectification::warnings);
}

} // namespace binding

#pragma once
/// \file
/// The parts of the module, and the conversions that all of them must see alike.

#include <nanobind/nanobind.h>
#include <nanobind/ndarray.h>
#include <nanobind/stl/array.h>
#include <nanobind/stl/filesystem.h>
#include <nanobind/stl/map.h>
#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/shared_ptr.h>
#include <nanobind/stl/string.h>
#include <nanobind/stl/tuple.h>
#include <nanobind/stl/variant.h>
#include <nanobind/stl/vector.h>

namespace binding {

/// Keyword arguments, or the fields of a result.
using named_values = nanobind::typed<nanobind::dict, nanobind::str, nanobind::any>;

void bind_contexts(nanobind::module_& module);
void bind_pixels(nanobind::module_& module);
void bind_cuda(nanobind::module_& module);
void bind_calibration(nanobind::module_& module);
void bind_depth(nanobind::module_& module);
void bind_maps(nanobind::module_& module);
void bind_flow(nanobind::module_& module);
void bind_points(nanobind::module_& module);
void bind_tracking(nanobind::module_& module);
void bind_solvers(nanobind::module_& module);
void bind_files(nanobind::module_& module);

} // namespace binding

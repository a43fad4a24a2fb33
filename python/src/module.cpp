#include "interpreter.hpp"
#include "parts.hpp"

#include <viennacl_ext/io/calibration.hpp>
#include <viennacl_ext/stereo/pipeline.hpp>

namespace binding {

namespace {

std::string keyword_for(vx::geometry::calibration_error::remedy way_on) {
  using remedy = vx::geometry::calibration_error::remedy;
  switch (way_on) {
  case remedy::size:
    return " with size=";
  case remedy::lens:
    return ", or give lens=";
  case remedy::state:
    return ", or rectified=True if they were made with this one";
  case remedy::insist:
    return "; insist=True takes it all the same";
  default:
    return "";
  }
}

/// A message may quote a file, which need not be UTF-8.
void raise_as(const char* type, const std::string& message) {
  const nb::object text = nb::steal(
      PyUnicode_DecodeUTF8(message.data(), static_cast<Py_ssize_t>(message.size()), "replace"));
  PyErr_SetObject(nb::module_::import_("viennacl_ext.errors").attr(type).ptr(), text.ptr());
}

void translate(const std::exception_ptr& thrown, void* /*payload*/) {
  try {
    std::rethrow_exception(thrown);
  } catch (const vx::stereo::pair_error& refusal) {
    raise_as("PairError", concat(refusal.cause(), "; insist=True matches it all the same"));
  } catch (const vx::geometry::calibration_error& refusal) {
    raise_as("CalibrationError", refusal.what() + keyword_for(refusal.way_on()));
  } catch (const vx::argument_error& refusal) {
    raise_as("ArgumentError", refusal.what());
  } catch (const vx::io::unit_error& refusal) {
    raise_as("FileError", concat(refusal.what(), " in metres with unit="));
  } catch (const vx::io::file_error& refusal) {
    raise_as("FileError", refusal.what());
  } catch (const vx::device_error& refusal) {
    raise_as("DeviceError", refusal.what());
  } catch (const vx::error& refusal) {
    raise_as("Error", refusal.what());
  }
}

} // namespace
} // namespace binding

NB_MODULE(_core, module) { // NOLINT: the macro's own names
  using namespace binding;
  // Objects that daemon threads hold at exit are no leak.
  nb::set_leak_warnings(false);
  nb::register_exception_translator(translate);
  wait_for_work_at_exit();
  for (const auto bind :
       {bind_contexts, bind_pixels, bind_cuda, bind_calibration, bind_depth, bind_maps, bind_flow,
        bind_points, bind_tracking, bind_solvers, bind_files})
    bind(module);
}

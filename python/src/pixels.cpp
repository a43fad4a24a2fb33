#include "pixels.hpp"

#include "keywords.hpp"

namespace binding {

void copy_to_own_memory(named_pixels& images) {
  for (auto& [name, each] : images)
    each.bytes = vx::host_image<std::uint8_t>(each.bytes.on_host());
}

named_values fields_of(const named_pixels& images) {
  named_values fields;
  for (const auto& [name, each] : images)
    fields[name.c_str()] = nb::cast(each, nb::rv_policy::copy);
  return fields;
}

vx::image_ref<std::uint8_t> bytes_of(const input_bytes& given) {
  if (const auto* output = std::get_if<pixels>(&given))
    return output->bytes;
  const auto& rows = std::get<host_bytes>(given);
  if (std::max(rows.shape(0), rows.shape(1)) > INT_MAX)
    throw vx::argument_error("the array is too large for an image");
  const vx::extent size{static_cast<int>(rows.shape(1)), static_cast<int>(rows.shape(0))};
  // NumPy gives a single row any stride.
  return vx::host_view<const std::uint8_t>(rows.data(), size,
                                           size.height == 1 ? size.width : rows.stride(0));
}

vx::imgproc::frame frame_of(const input_frame& given) {
  using vx::imgproc::frame;
  const auto& [samples, format, mask] = given;
  frame made;
  if (format == "grey16") {
    const auto grey = image_of<std::uint16_t>(samples);
    made = grey.is_on_device() ? frame(grey.on_device()) : frame(grey.on_host());
  } else if (format == "rgb16") {
    const auto colour = image_of<vx::rgb16>(samples);
    made = colour.is_on_device() ? frame(colour.on_device()) : frame(colour.on_host());
  }
  for (const auto& [name, value] : choices_of<vx::imgproc::pixel_format>())
    if (name == format)
      made = {bytes_of(samples), value};
  return mask ? frame(made, bytes_of(*mask)) : made;
}

vx::any_image any_image_of(const input_frame& given) {
  const input_bytes& samples = std::get<input_bytes>(given);
  const std::string& format = std::get<std::string>(given);
  const auto copy_as = [&](auto pixel) -> vx::any_image {
    return vx::host_image<decltype(pixel)>(image_of<decltype(pixel)>(samples).on_host());
  };
  return format == "grey8"    ? copy_as(std::uint8_t())
         : format == "grey16" ? copy_as(std::uint16_t())
         : format == "rgb"    ? copy_as(vx::rgb())
                              : copy_as(vx::rgb16());
}

namespace {

void copy_into(const pixels& from,
               const nb::ndarray<std::uint8_t, nb::ndim<1>, nb::c_contig, nb::device::cpu>& to) {
  const vx::extent size = from.bytes.size();
  if (to.size() != size.pixels())
    throw vx::argument_error("the target is not of the array's size");
  const vx::host_view<std::uint8_t> target(to.data(), size);
  if (from.bytes.is_on_device())
    return from.context->use([&](const vx::context&) { from.bytes.on_device().download(target); });
  without_gil([&] {
    for (int y = 0; y < size.height; ++y)
      std::copy_n(from.bytes.on_host().row(y), size.width, target.row(y));
  });
}

pixels uploaded(const shared_context& shared, const input_bytes& rows, std::vector<int> shape,
                std::string dtype) {
  std::optional<pixels> made;
  shared.use([&](const vx::context& ctx) {
    made.emplace(vx::image<std::uint8_t>(ctx, bytes_of(rows).to_host()), shared);
  });
  made->shape = std::move(shape);
  made->dtype = std::move(dtype);
  return *made;
}

} // namespace

void bind_pixels(nb::module_& module) {
  nb::class_<pixels>(module, "Pixels")
      .def_ro("shape", &pixels::shape)
      .def_ro("dtype", &pixels::dtype)
      .def_prop_ro("is_on_device", [](const pixels& own) { return own.bytes.is_on_device(); })
      .def_prop_ro("device",
                   [](const pixels& own) {
                     return own.bytes.is_on_device() ? std::optional(own.context->get().device())
                                                     : std::nullopt;
                   })
      .def("is_in",
           [](const pixels& own, const shared_context& shared) {
             return own.bytes.is_on_device() && own.context->get() == shared.get();
           })
      .def("copy_into", copy_into);
  module.def("upload", uploaded);
}

} // namespace binding

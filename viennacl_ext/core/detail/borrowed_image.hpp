#pragma once
/// \file
/// Lets one function take every kind of image.

#include <viennacl_ext/core/host_buffer.hpp>
#include <viennacl_ext/core/image.hpp>

#include <cstdint>
#include <type_traits>
#include <variant>

namespace viennacl_ext::detail {

/// Pixels on the host or on the device, owned by the caller.
template <typename T>
struct borrowed_image {
  host_view<const T> on_host;
  const image<T>* on_device = nullptr;

  extent size() const { return on_device != nullptr ? on_device->size() : on_host.size(); }

  void require_usable_in(const context& ctx) const {
    if (on_device != nullptr)
      detail::require_usable_in(ctx, *on_device);
  }
};

template <typename T>
borrowed_image<std::remove_const_t<T>> borrow(host_view<T> pixels) {
  return {pixels};
}
template <typename T>
borrowed_image<T> borrow(const host_image<T>& pixels) {
  return {pixels.view()};
}
template <typename T>
borrowed_image<T> borrow(const host_buffer<T>& pixels) {
  return {pixels.view()};
}
template <typename T>
borrowed_image<T> borrow(const image<T>& pixels) {
  return {{}, &pixels};
}

using borrowed_grey = std::variant<borrowed_image<std::uint8_t>, borrowed_image<std::uint16_t>>;

inline extent size_of(const borrowed_grey& pixels) {
  return std::visit([](const auto& held) { return held.size(); }, pixels);
}
inline int bits_of(const borrowed_grey& pixels) {
  return pixels.index() == 0 ? 8 : 16;
}

template <typename... Images>
borrowed_grey borrow(const std::variant<Images...>& pixels) {
  return std::visit([](const auto& held) { return borrowed_grey(borrow(held)); }, pixels);
}

} // namespace viennacl_ext::detail

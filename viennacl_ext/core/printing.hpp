#pragma once
/// \file
/// Streams print each of the library's enumerations as its to_string() names it.

#include <viennacl_ext/core/error.hpp>

#include <initializer_list>
#include <ostream>
#include <type_traits>

namespace viennacl_ext {

/// Inner namespaces repeat it with a using-declaration, as lookup by argument stops at them.
template <typename Enum, typename = std::enable_if_t<std::is_enum_v<Enum>>,
          typename = decltype(to_string(std::declval<Enum>()))>
std::ostream& operator<<(std::ostream& out, Enum value) {
  return out << to_string(value);
}

namespace detail {

/// `names` are in the order of the enumeration, which starts at 0.
template <typename Enum>
const char* name_of(Enum value, std::initializer_list<const char*> names) {
  const auto index = static_cast<std::size_t>(value);
  return index < names.size() ? names.begin()[index] : "invalid";
}

} // namespace detail
} // namespace viennacl_ext

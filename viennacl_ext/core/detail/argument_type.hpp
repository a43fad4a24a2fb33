#pragma once
/// \file
/// What a C++ argument is to a kernel.

#include <viennacl_ext/core/flow_vector.hpp>
#include <viennacl_ext/core/pixels.hpp>

#include <cstddef>
#include <string>
#include <type_traits>

namespace viennacl_ext::detail {

/// A scalar or vector type of OpenCL C, or a struct of which only the size is known. Signed and
/// unsigned integers count as one type.
struct value_type_info {
  enum class family { structure, integer, floating };

  family kind = family::structure;
  std::size_t scalar_bytes = 0;
  std::size_t lanes = 1;

  constexpr std::size_t bytes() const { return scalar_bytes * lanes; }

  std::string describe() const {
    if (kind == family::structure)
      return concat("a struct of ", bytes(), " bytes");
    return concat(lanes == 1 ? "" : concat(lanes, " x "), 8 * scalar_bytes,
                  kind == family::integer ? "-bit integer" : "-bit float");
  }
};

/// The scalars that `T` is made of; void if that is unknown.
template <typename T, typename = void>
struct scalar_of {
  using type = std::conditional_t<std::is_arithmetic_v<T> || std::is_enum_v<T>, T, void>;
};
/// OpenCL's `cl_float2` and its like.
template <typename T>
struct scalar_of<T, std::enable_if_t<std::is_union_v<T> && std::is_array_v<decltype(T::s)>>> {
  using type = std::remove_extent_t<decltype(T::s)>;
};
template <typename Sample>
struct scalar_of<basic_rgb<Sample>> : scalar_of<Sample> {};
template <>
struct scalar_of<extent> : scalar_of<int> {};
template <>
struct scalar_of<position> : scalar_of<float> {};
template <>
struct scalar_of<flow_vector> : scalar_of<float> {};

template <typename T>
constexpr value_type_info type_info_of() {
  using scalar = typename scalar_of<T>::type;
  using family = value_type_info::family;
  if constexpr (std::is_void_v<scalar>)
    return {family::structure, sizeof(T)};
  else
    return {std::is_floating_point_v<scalar> ? family::floating : family::integer, sizeof(scalar),
            sizeof(T) / sizeof(scalar)}; // NOLINT(bugprone-sizeof-expression): 1 for a scalar
}

struct argument_type {
  enum class role {
    value,
    sampler,
    memory,    ///< a buffer of unknown contents
    container, ///< a ViennaCL vector, matrix or scalar
    image,     ///< fills three parameters
    local_memory
  };

  role is = role::value;
  value_type_info element{};

  std::string describe() const {
    switch (is) {
    case role::value:
      return element.kind == value_type_info::family::structure
                 ? element.describe()
                 : "a value of the type " + element.describe();
    case role::sampler:
      return "a sampler";
    case role::memory:
      return "a buffer";
    case role::container:
      return "a ViennaCL object whose elements are " + element.describe();
    case role::image:
      return "an image whose pixels are " + element.describe();
    default:
      return "local memory";
    }
  }
};

} // namespace viennacl_ext::detail

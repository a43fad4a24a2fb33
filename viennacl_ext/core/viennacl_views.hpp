#pragma once
/// \file
/// image::as_matrix and image::as_vector. They stand apart because ViennaCL's containers are slow
/// to compile; every umbrella header includes them.

#include <viennacl_ext/core/matrix_view.hpp>

#include <viennacl/vector.hpp>

namespace viennacl_ext {

template <typename T>
matrix_view<T> image<T>::as_matrix() const {
  static_assert(std::is_arithmetic_v<T>, "only an image of numbers can be viewed as a matrix");
  return matrix_view<T>(*this);
}

template <typename T>
viennacl::vector_base<T> image<T>::as_vector() const {
  static_assert(std::is_arithmetic_v<T>, "only an image of numbers can be viewed as a vector");
  if (!is_contiguous())
    throw argument_error(concat("an image of width ", width(), " and pitch ", pitch(),
                                " has gaps, so it is no vector; use as_matrix()"));
  return viennacl::vector_base<T>(handle(), size().pixels(), offset(), 1,
                                  viennacl::context(context().viennacl()));
}

} // namespace viennacl_ext

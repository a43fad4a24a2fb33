#pragma once
/// \file
/// image::as_matrix and image::as_vector. They stand apart because ViennaCL's containers are slow
/// to compile; every umbrella header includes them.

#include <viennacl_ext/core/image.hpp>

#include <viennacl/matrix.hpp>
#include <viennacl/vector.hpp>

namespace viennacl_ext {

template <typename T>
class matrix_view : public viennacl::matrix_base<T> {
public:
  using viennacl::matrix_base<T>::matrix_base;
  using viennacl::matrix_base<T>::operator=;
};

template <typename T>
matrix_view<T> image<T>::as_matrix() const {
  const viennacl::context owner(context().viennacl());
  const auto rows = static_cast<std::size_t>(height());
  const auto columns = static_cast<std::size_t>(width());
  const std::size_t first_row = offset() / pitch();
  const std::size_t first_column = offset() % pitch();
  return matrix_view<T>(handle(), owner, rows, first_row, 1, first_row + rows, columns,
                        first_column, 1, pitch(), /*is_row_major=*/true);
}

template <typename T>
viennacl::vector_base<T> image<T>::as_vector() const {
  if (!is_contiguous())
    throw argument_error(concat("an image of width ", width(), " and pitch ", pitch(),
                                " has gaps, so it is no vector; use as_matrix()"));
  return viennacl::vector_base<T>(handle(), size().pixels(), offset(), 1,
                                  viennacl::context(context().viennacl()));
}

} // namespace viennacl_ext

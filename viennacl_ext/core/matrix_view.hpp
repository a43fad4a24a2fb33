#pragma once
/// \file
/// The ViennaCL matrix that image::as_matrix gives.

#include <viennacl_ext/core/detail/matrix_sources.hpp>
#include <viennacl_ext/core/image.hpp>

#include <viennacl/matrix_proxy.hpp>

#include <numeric>

namespace viennacl_ext {

/// A row-major ViennaCL matrix over an image's pixels, which it keeps alive. Assignments write
/// those pixels and no others, whatever the source overlaps; a source of another size, layout or
/// context throws argument_error. A copy has elements of its own, as with any ViennaCL matrix.
///
/// ViennaCL takes what lies between a matrix's rows for its own zeros. So to ViennaCL this is a
/// slice with no padding, whose rows are `stride1() * internal_size2()` elements apart. Its members
/// are not virtual: through a reference to the base, `clear()`, `= trans(…)`, `column()` and `<<`
/// are the stock ones, which do not suit it.
template <typename T>
class matrix_view : public viennacl::matrix_base<T> {
  using base = viennacl::matrix_base<T>;
  using transposition = viennacl::matrix_expression<const base, const base, viennacl::op_trans>;
  template <typename Left, typename Right, typename Operation>
  using expression = viennacl::matrix_expression<const Left, const Right, Operation>;

public:
  explicit matrix_view(const image<T>& pixels)
      : matrix_view(pixels.handle(), pixels.context().viennacl(), pixels.offset(), pixels.height(),
                    pixels.is_contiguous() ? pixels.width() : pixels.pitch(), pixels.width(), 1) {}

  /// Part of another view, as viennacl::project gives it.
  matrix_view(const matrix_view& whole, const viennacl::slice& rows, const viennacl::slice& columns)
      : matrix_view(whole.handle().opencl_handle().get(), viennacl::traits::context(whole),
                    whole.start2() + checked_start(rows, whole.size1()) * whole.row_step() +
                        checked_start(columns, whole.size2()) * whole.stride2(),
                    rows.size(), rows.stride() * whole.row_step(), columns.size(),
                    columns.stride() * whole.stride2()) {}
  matrix_view(const matrix_view& whole, const viennacl::range& rows, const viennacl::range& columns)
      : matrix_view(whole, viennacl::slice(rows.start(), 1, rows.size()),
                    viennacl::slice(columns.start(), 1, columns.size())) {}

  matrix_view(const matrix_view&) = default;

  // NOLINTNEXTLINE(bugprone-unhandled-self-assignment): the base copies elements, and checks
  matrix_view& operator=(const matrix_view& source) {
    return *this = static_cast<const base&>(source);
  }
  template <typename Number>
  matrix_view& operator=(const viennacl::matrix_base<Number>& source) {
    return assign(source);
  }
  template <typename Left, typename Right, typename Operation>
  matrix_view& operator=(const expression<Left, Right, Operation>& source) {
    return assign(source);
  }
  matrix_view& operator=(const viennacl::identity_matrix<T>& source) { return assign(source); }
  matrix_view& operator=(const viennacl::zero_matrix<T>& source) { return assign(source); }
  matrix_view& operator=(const viennacl::scalar_matrix<T>& source) { return assign(source); }

  matrix_view& operator+=(const base& source) { return add(source); }
  template <typename Left, typename Right, typename Operation>
  matrix_view& operator+=(const expression<Left, Right, Operation>& source) {
    return add(source);
  }

  matrix_view& operator-=(const base& source) { return subtract(source); }
  template <typename Left, typename Right, typename Operation>
  matrix_view& operator-=(const expression<Left, Right, Operation>& source) {
    return subtract(source);
  }

  void clear() { viennacl::linalg::matrix_assign(*this, T{0}); }

  /// y = A x, for stock solvers that were included before this header's prod().
  void apply(const viennacl::vector_base<T>& x, viennacl::vector_base<T>& y) const {
    y = viennacl::vector_expression<const base, const viennacl::vector_base<T>, viennacl::op_prod>(
        *this, x);
  }

  /// It would part the view from its image: copy it to a viennacl::matrix first.
  void switch_memory_context(viennacl::context) = delete;

  /// Stock printing reads the first internal_size() elements of the buffer.
  friend std::ostream& operator<<(std::ostream& out, const matrix_view& view) {
    return out << base(view);
  }

private:
  /// With an internal width that divides both the width and the step, the base's clear() stays
  /// inside the view, and only a view without gaps has the stride of 1 that stands for dense.
  matrix_view(cl_mem memory, viennacl::context owner, std::size_t start, std::size_t rows,
              std::size_t row_step, std::size_t columns, std::size_t column_step)
      : base(memory, owner, rows, 0, row_step / std::gcd(row_step, columns), rows, columns, start,
             column_step, std::gcd(row_step, columns), /*is_row_major=*/true) {}

  std::size_t row_step() const { return this->stride1() * this->internal_size2(); }

  static std::size_t checked_start(const viennacl::slice& part, std::size_t size) {
    if (part.size() == 0 || part.start() >= size || part.stride() == 0 ||
        part.size() - 1 > (size - 1 - part.start()) / part.stride())
      throw argument_error(concat(part.size(), " rows or columns from ", part.start(),
                                  " in steps of ", part.stride(), " are no part of a view's ",
                                  size));
    return part.start();
  }

  /// Calls `write(*this, source)`, with a copy of `source` if writing could change that.
  template <typename Source, typename Write>
  matrix_view& update(const Source& source, Write write) {
    if (detail::matrix_sources<T>(*this).check(source)) {
      base copy(this->size1(), this->size2(), /*is_row_major=*/true,
                viennacl::traits::context(*this));
      overwrite(copy, source);
      write(*this, copy);
    } else {
      write(*this, source);
    }
    return *this;
  }

  template <typename Source>
  static void overwrite(base& target, const Source& source) {
    // Stock assignment would give the target a new buffer.
    if constexpr (std::is_same_v<Source, transposition>)
      viennacl::linalg::trans(source, target);
    else
      target = source;
  }

  template <typename Source>
  matrix_view& assign(const Source& source) {
    return update(source, [](base& target, const auto& value) { overwrite(target, value); });
  }
  template <typename Source>
  matrix_view& add(const Source& source) {
    return update(source, [](base& target, const auto& value) { target += value; });
  }
  template <typename Source>
  matrix_view& subtract(const Source& source) {
    return update(source, [](base& target, const auto& value) { target -= value; });
  }
};

namespace detail {

/// Like ViennaCL's ranges and slices, a copy is of the same elements.
template <typename T>
class matrix_view_part : public matrix_view<T> {
public:
  using matrix_view<T>::matrix_view;
  using matrix_view<T>::operator=;

  matrix_view_part(const matrix_view_part& other)
      : matrix_view<T>(other, viennacl::range(0, other.size1()),
                       viennacl::range(0, other.size2())) {}
  matrix_view_part& operator=(const matrix_view_part&) = default;
};

} // namespace detail
} // namespace viennacl_ext

// Stock ranges and slices have the faults that a matrix_view mends, so those of a view are views.
namespace viennacl {

template <typename T>
class matrix_range<viennacl_ext::matrix_view<T>>
    : public viennacl_ext::detail::matrix_view_part<T> {
public:
  using viennacl_ext::detail::matrix_view_part<T>::matrix_view_part;
  using viennacl_ext::matrix_view<T>::operator=;
};

template <typename T>
class matrix_slice<viennacl_ext::matrix_view<T>>
    : public viennacl_ext::detail::matrix_view_part<T> {
public:
  using viennacl_ext::detail::matrix_view_part<T>::matrix_view_part;
  using viennacl_ext::matrix_view<T>::operator=;
};

template <typename T>
struct result_of::cpu_value_type<viennacl_ext::matrix_view<T>> {
  using type = T;
};

/// Stock column() steps down a slice by the stride of its columns, not of its rows.
template <typename T>
vector<T> column(const viennacl_ext::matrix_view<T>& view, unsigned index) {
  const viennacl_ext::matrix_view<T> part(view, range(0, view.size1()), range(index, index + 1));
  return vector_base<T>(part.handle().opencl_handle().get(), part.size1(), part.start2(),
                        part.stride1() * part.internal_size2(), traits::context(part));
}

namespace linalg {

/// Stock prod() takes a class that it does not know for a matrix-free operator.
template <typename T>
vector_expression<const matrix_base<T>, const vector_base<T>, op_prod>
prod(const viennacl_ext::matrix_view<T>& a, const vector_base<T>& x) {
  return {a, x};
}

} // namespace linalg
} // namespace viennacl

#pragma once
/// \file
/// Scaled sums of vectors, in one pass. They enqueue and return; operands may overlap in any way.

#include <viennacl_ext/linalg/detail/kernel_cache.hpp>
#include <viennacl_ext/linalg/detail/pack_mapping.hpp>

#include <array>

namespace viennacl_ext::linalg {

namespace detail {

/// A number from the host, or a viennacl::scalar that is read on the device.
template <typename T>
struct factor : placement {
  T value = 0;

  factor() = default;
  template <typename Number, typename = std::enable_if_t<std::is_arithmetic_v<Number>>>
  factor(Number number) : value(static_cast<T>(number)) {}
  template <typename Number>
  factor(const viennacl::scalar<Number>& scalar) : placement(scalar.handle(), false) {
    static_cast<void>(accepted<of_precision<T>, of_precision<Number>>());
  }
};

template <typename T>
struct term {
  factor<T> scale;
  vector_operand<T> vector;
};

template <typename T>
struct scaled_sum_kernel {
  /// As in kernels/scaled_sum.cl.
  struct plan {
    vector_layout out, x, y, z;
    cl_long count;
    T a, b, c;
    T unused = 0;
  };

  explicit scaled_sum_kernel(const context& ctx) : map(ctx) {}

  void operator()(const vector_operand<T>& out, const std::array<term<T>, 3>& terms) const {
    const auto& [a, x] = terms[0];
    const auto& [b, y] = terms[1];
    const auto& [c, z] = terms[2];
    launch(map.elementwise(out.size),
           plan{out.layout, x.layout, y.layout, z.layout, out.size, a.value, b.value, c.value},
           out.memory, x.memory, y.memory, z.memory, a.memory, b.memory, c.memory);
  }

  pack_mapping<T> map;
  kernel launch = map.build("scaled_sum", {
#include <viennacl_ext/linalg/kernels/scaled_sum.cl>
                                          })["scaled_sum"];
};

/// Stands for an input; if writing `out` could change that before it is read, for a copy of it.
template <typename T>
class safe_input : public vector_operand<T> {
public:
  template <typename Out>
  safe_input(const vector_operand<T>& input, const Out& out, bool always_copy = false)
      : vector_operand<T>(input) {
    if (input.size == 0 || !(always_copy || may_overlap(input, out)))
      return;
    const auto& copier = kernels_for<scaled_sum_kernel<T>>(*input.owner);
    copy_ = buffer(copier.map.ctx(), input.size * sizeof(T));
    this->memory = copy_.handle();
    this->layout = {};
    copier(*this, {{{1, input}}});
  }

private:
  buffer copy_; ///< OpenCL keeps it until the work that uses it is done
};

template <typename T>
void sum_terms(const vector_operand<T>& out, std::array<term<T>, 3> terms, std::size_t used) {
  for (std::size_t i = 0; i < used; ++i)
    require_size("a vector of the sum", terms[i].vector.size, out.size);
  if (out.size == 0)
    return;
  const auto& kernel = kernels_for<scaled_sum_kernel<T>>(
      common_owner({out, terms[0].vector, terms[1].vector, terms[2].vector, terms[0].scale,
                    terms[1].scale, terms[2].scale}));

  // An element may replace the very element that it is made from.
  const auto guarded = [&](const vector_operand<T>& input) {
    const bool in_place = input.memory == out.memory && input.layout.start == out.layout.start &&
                          input.layout.stride == out.layout.stride;
    return safe_input<T>(input, in_place ? vector_operand<T>() : out);
  };
  const safe_input<T> inputs[] = {guarded(terms[0].vector), guarded(terms[1].vector),
                                  guarded(terms[2].vector)};
  for (std::size_t i = 0; i < used; ++i)
    terms[i].vector = inputs[i];
  kernel(out, terms);
}

/// to = scale from.
template <typename T>
void copy_vector(const vector_operand<T>& to, const vector_operand<T>& from, double scale = 1) {
  sum_terms<T>(to, {{{scale, from}}}, 1);
}

template <typename Out>
using factor_for = factor<element_t<Out>>;

template <typename... Vectors>
constexpr bool accepted_vectors() {
  return accepted<as_vector<Vectors>...>();
}

} // namespace detail

/// out = a x. A factor is a number or a viennacl::scalar.
template <typename Out, typename X>
void scaled_sum(Out&& out, detail::factor_for<Out> a, const X& x) {
  if constexpr (detail::accepted_vectors<Out, X>())
    detail::sum_terms<detail::element_t<Out>>(out, {{{a, x}}}, 1);
}

/// out = a x + b y.
template <typename Out, typename X, typename Y>
void scaled_sum(Out&& out, detail::factor_for<Out> a, const X& x, detail::factor_for<Out> b,
                const Y& y) {
  if constexpr (detail::accepted_vectors<Out, X, Y>())
    detail::sum_terms<detail::element_t<Out>>(out, {{{a, x}, {b, y}}}, 2);
}

/// out = a x + b y + c z.
template <typename Out, typename X, typename Y, typename Z>
void scaled_sum(Out&& out, detail::factor_for<Out> a, const X& x, detail::factor_for<Out> b,
                const Y& y, detail::factor_for<Out> c, const Z& z) {
  if constexpr (detail::accepted_vectors<Out, X, Y, Z>())
    detail::sum_terms<detail::element_t<Out>>(out, {{{a, x}, {b, y}, {c, z}}}, 3);
}

/// y += a x: BLAS's axpy.
template <typename Out, typename X>
void add_scaled(Out&& y, detail::factor_for<Out> a, const X& x) {
  scaled_sum(y, a, x, 1, y);
}

} // namespace viennacl_ext::linalg

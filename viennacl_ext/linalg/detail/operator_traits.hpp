#pragma once
/// \file
/// What a solver needs of each kind of operator. apply() returns how many partial sums of x . y it
/// left in `partials`, which may be none.

#include <viennacl_ext/linalg/grid_laplacian.hpp>
#include <viennacl_ext/linalg/sparse.hpp>

namespace viennacl_ext::linalg::detail {

/// Throws unless all three agree on it.
template <typename T, typename Operator>
cl_long system_size(const Operator& a, const vector_operand<T>& b, const vector_operand<T>& x) {
  require_size("the right-hand side", b.size, static_cast<cl_long>(a.size1()));
  require_size("the solution", x.size, b.size);
  return b.size;
}

template <typename T, typename Operator, typename = void>
inline constexpr bool offers_diagonal = false;
template <typename T, typename Operator>
inline constexpr bool offers_diagonal<T, Operator,
                                      std::void_t<decltype(std::declval<const Operator&>().diagonal(
                                          std::declval<viennacl::vector_base<T>&>()))>> = true;

template <typename T, typename Operator, typename = void>
inline constexpr bool is_operator = false;
template <typename T, typename Operator>
inline constexpr bool is_operator<T, Operator,
                                  std::void_t<decltype(std::declval<const Operator&>().size1()),
                                              decltype(std::declval<const Operator&>().apply(
                                                  std::declval<const viennacl::vector_base<T>&>(),
                                                  std::declval<viennacl::vector_base<T>&>()))>> =
    true;
template <typename T, unsigned Alignment>
inline constexpr bool is_operator<T, viennacl::compressed_matrix<T, Alignment>> = true;

/// As accepted(), for A x = b in the precision T.
template <typename T, typename Operator, typename Known, typename Unknown>
constexpr bool accepted_system() {
  constexpr bool vectors = accepted<of_precision<T>, as_vector<Known>, as_vector<Unknown>>();
  static_assert(!vectors || is_operator<T, Operator>,
                "the operator must be a compressed_matrix, or have size1() and apply(x, y), in the "
                "precision of the vectors");
  return vectors && is_operator<T, Operator>;
}

template <typename T, typename Operator>
struct operator_traits {
  static constexpr bool has_diagonal = offers_diagonal<T, Operator>;

  static void check(const Operator&, const placement&) {}
  static void diagonal(const Operator& a, viennacl::vector_base<T>& out) { a.diagonal(out); }
  static int apply(const Operator& a, const viennacl::vector_base<T>& x,
                   viennacl::vector_base<T>& y, cl_mem /*partials*/) {
    a.apply(x, y);
    return 0;
  }
};

template <typename T>
struct operator_traits<T, grid_laplacian<T>> {
  static constexpr bool has_diagonal = true;

  static void check(const grid_laplacian<T>& a, const placement& others) {
    a.map_.require_here({others});
  }
  static void diagonal(const grid_laplacian<T>& a, viennacl::vector_base<T>& out) {
    a.diagonal(out);
  }
  static int apply(const grid_laplacian<T>& a, const viennacl::vector_base<T>& x,
                   viennacl::vector_base<T>& y, cl_mem partials) {
    return a.product(x, y, partials);
  }
};

template <typename T, unsigned Alignment>
struct operator_traits<T, viennacl::compressed_matrix<T, Alignment>> {
  using matrix = viennacl::compressed_matrix<T, Alignment>;
  static constexpr bool has_diagonal = true;

  static void check(const matrix& a, const placement& others) {
    if (a.size1() != a.size2())
      throw argument_error(
          concat("the matrix is ", a.size1(), 'x', a.size2(), "; it must be square"));
    common_owner({sparse_operand<T>(a), others});
  }
  static void diagonal(const matrix& a, viennacl::vector_base<T>& out) {
    const vector_operand<T> result(out);
    kernels_for<sparse_kernels<T>>(*result.owner).diagonal(result, sparse_operand<T>(a));
  }
  static int apply(const matrix& a, const viennacl::vector_base<T>& x, viennacl::vector_base<T>& y,
                   cl_mem partials) {
    const vector_operand<T> result(y);
    return kernels_for<sparse_kernels<T>>(*result.owner)
        .multiply(result, sparse_operand<T>(a), x, partials);
  }
};

} // namespace viennacl_ext::linalg::detail

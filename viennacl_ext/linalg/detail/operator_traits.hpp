#pragma once
/// \file
/// What the solvers accept as operators and as preconditioners.

#include <viennacl_ext/linalg/detail/sparse_operand.hpp>
#include <viennacl_ext/linalg/grid_laplacian.hpp>

#include <functional>

namespace viennacl_ext::linalg::detail {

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
  constexpr operand_kind kind = vector_or_matrix<Known>;
  constexpr bool vectors =
      accepted<of_precision<T>, operand_slot<kind, Known>, operand_slot<kind, Unknown>>();
  static_assert(!vectors || is_operator<T, Operator>,
                "the operator must be a compressed_matrix, or have size1() and apply(x, y), in the "
                "precision of the vectors");
  return vectors && is_operator<T, Operator>;
}

template <typename Preconditioner, typename... Vectors>
auto can_apply(int) -> decltype(std::declval<Preconditioner&>().apply(std::declval<Vectors&>()...),
                                std::true_type());
template <typename Preconditioner, typename... Vectors>
std::false_type can_apply(...);
template <typename Preconditioner, typename... Vectors>
inline constexpr bool applies_to = decltype(can_apply<Preconditioner, Vectors...>(0))::value;

/// It has apply(r, z), or like ViennaCL's own apply(r) in place.
template <typename T, typename Preconditioner>
inline constexpr bool is_preconditioner =
    applies_to<Preconditioner, const viennacl::vector<T>, viennacl::vector<T>> ||
    applies_to<Preconditioner, viennacl::vector<T>>;

template <typename T>
using vector_function =
    std::function<void(const viennacl::vector_base<T>&, viennacl::vector_base<T>&)>;

/// z = M⁻¹ r. `m` must outlive the result.
template <typename T, typename Preconditioner>
vector_function<T> applying(Preconditioner& m, const context& ctx, std::size_t size) {
  using base = viennacl::vector_base<T>;
  static_assert(is_preconditioner<T, Preconditioner>,
                "a preconditioner needs apply(r, z), in the precision of the vectors");
  using whole = viennacl::vector<T>;
  if constexpr (applies_to<Preconditioner, const base, base>) {
    return [&m](const base& r, base& z) { m.apply(r, z); };
  } else if constexpr (is_preconditioner<T, Preconditioner>) {
    const viennacl::context where(ctx.viennacl());
    return [&m, in = std::make_shared<whole>(size, where),
            out = std::make_shared<whole>(size, where)](const base& r, base& z) {
      constexpr bool in_place = !applies_to<Preconditioner, const whole, whole>;
      scaled_sum(in_place ? *out : *in, 1, r);
      if constexpr (in_place)
        m.apply(*out);
      else
        m.apply(*in, *out);
      scaled_sum(z, 1, *out);
    };
  } else {
    return {};
  }
}

/// apply() returns how many partial sums of x . y it left in `partials`, which may be none.
template <typename T, typename Operator>
struct operator_traits {
  static void check(const Operator&, const placement&) {}
  static int apply(const Operator& a, const viennacl::vector_base<T>& x,
                   viennacl::vector_base<T>& y, cl_mem /*partials*/) {
    a.apply(x, y);
    return 0;
  }
};

template <typename T>
struct operator_traits<T, grid_laplacian<T>> {
  static void check(const grid_laplacian<T>& a, const placement& others) {
    a.map_.require_here({others});
  }
  static int apply(const grid_laplacian<T>& a, const viennacl::vector_base<T>& x,
                   viennacl::vector_base<T>& y, cl_mem partials) {
    return a.product(x, y, partials);
  }
};

} // namespace viennacl_ext::linalg::detail

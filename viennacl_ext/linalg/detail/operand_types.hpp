#pragma once
/// \file
/// Refuses operands of the wrong type with a sentence. Functions take any type and ask here first,
/// since overloads that merely fail to match are reported at great length.

#include <viennacl_ext/core/detail/opencl.hpp>

#include <type_traits>

namespace viennacl_ext::linalg::detail {

enum class operand_kind { foreign, scalar, vector, matrix, sparse };

template <operand_kind Kind, typename T>
struct operand_type {
  static constexpr operand_kind kind = Kind;
  using element = T;
};

template <typename T>
using transposed_matrix =
    viennacl::matrix_expression<const viennacl::matrix_base<T>, const viennacl::matrix_base<T>,
                                viennacl::op_trans>;

/// A foreign type has an element too, so that a signature which names it can still be formed.
operand_type<operand_kind::foreign, float> classify(...);
template <typename T>
operand_type<operand_kind::scalar, T> classify(const viennacl::scalar<T>*);
template <typename T>
operand_type<operand_kind::vector, T> classify(const viennacl::vector_base<T>*);
template <typename T>
operand_type<operand_kind::matrix, T> classify(const viennacl::matrix_base<T>*);
template <typename T>
operand_type<operand_kind::matrix, T> classify(const transposed_matrix<T>*);
template <typename T, unsigned Alignment>
operand_type<operand_kind::sparse, T> classify(const viennacl::compressed_matrix<T, Alignment>*);

template <typename T, unsigned Alignment>
using transposed_sparse =
    viennacl::matrix_expression<const viennacl::compressed_matrix<T, Alignment>,
                                const viennacl::compressed_matrix<T, Alignment>,
                                viennacl::op_trans>;
template <typename T, unsigned Alignment>
operand_type<operand_kind::sparse, T> classify(const transposed_sparse<T, Alignment>*);

/// Outputs are taken as `Out&&`, so that a range made on the spot can be one.
template <typename Operand>
using type_of = decltype(classify(std::declval<std::remove_reference_t<Operand>*>()));
template <typename Operand>
using element_t = typename type_of<Operand>::element;

/// An operand, and what it must be.
template <operand_kind Wanted, typename Operand>
struct operand_slot : type_of<Operand> {
  static constexpr operand_kind wanted = Wanted;
};
template <typename Operand>
using as_vector = operand_slot<operand_kind::vector, Operand>;
template <typename Operand>
using as_matrix = operand_slot<operand_kind::matrix, Operand>;
template <typename T>
using of_precision = operand_slot<operand_kind::scalar, viennacl::scalar<T>>;

/// For what may be either.
template <typename Operand>
inline constexpr operand_kind vector_or_matrix =
    type_of<Operand>::kind == operand_kind::matrix ? operand_kind::matrix : operand_kind::vector;

/// False only after a failed assertion, so that callers can skip their bodies and add no errors.
template <typename First, typename... Others>
constexpr bool accepted() {
  using real = typename First::element;
  constexpr bool known =
      First::kind != operand_kind::foreign && ((Others::kind != operand_kind::foreign) && ...);
  constexpr bool placed = First::kind == First::wanted && ((Others::kind == Others::wanted) && ...);
  constexpr bool same = (std::is_same_v<typename Others::element, real> && ...);
  constexpr bool floating = std::is_same_v<real, float> || std::is_same_v<real, double>;
  static_assert(known, "linalg takes ViennaCL's vectors and matrices: copy host data or an "
                       "expression to one, or view an image with as_vector() or as_matrix()");
  static_assert(!known || placed,
                "an operand is a matrix where a vector is needed, or the other way round");
  static_assert(!known || same, "all operands must have one precision: convert one by assignment");
  static_assert(!known || !same || floating, "linalg works in float or double only");
  return known && placed && same && floating;
}

} // namespace viennacl_ext::linalg::detail

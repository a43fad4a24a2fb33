#pragma once
/// \file
/// Checks what is assigned to a matrix_view. ViennaCL at most asserts that sizes, layouts and
/// contexts agree, and takes matrices with one handle for the same matrix.

#include <viennacl_ext/core/detail/footprint.hpp>

#include <viennacl/matrix.hpp>
#include <viennacl/vector.hpp>

namespace viennacl_ext::detail {

/// How an element of the result depends on an operand of an expression.
enum class operand_role {
  elementwise, ///< on the element in the same place
  transposed,
  factor ///< on many elements; ViennaCL multiplies any layouts
};

template <typename T>
class matrix_sources {
public:
  explicit matrix_sources(const viennacl::matrix_base<T>& target) : target_(target) {}

  /// Throws argument_error unless `source` suits the target. Gives whether writing the target could
  /// change `source` before it is read.
  template <typename Source>
  bool check(const Source& source) const {
    require_size(viennacl::traits::size1(source), viennacl::traits::size2(source));
    return visit(source, operand_role::elementwise);
  }

private:
  void require_size(std::size_t rows, std::size_t columns) const {
    if (rows != target_.size1() || columns != target_.size2())
      throw argument_error(concat("a matrix of ", rows, 'x', columns, " does not fit a view of ",
                                  target_.size1(), 'x', target_.size2()));
  }

  template <typename Left, typename Right, typename Operation>
  bool visit(const viennacl::matrix_expression<Left, Right, Operation>& node,
             operand_role role) const {
    if (std::is_same_v<Operation, viennacl::op_mat_mat_prod> ||
        std::is_same_v<Operation, viennacl::op_prod>)
      role = operand_role::factor;
    else if (std::is_same_v<Operation, viennacl::op_trans> && role != operand_role::factor)
      role =
          role == operand_role::transposed ? operand_role::elementwise : operand_role::transposed;
    if constexpr (std::is_same_v<Operation, viennacl::op_mat_mat_prod>)
      if (viennacl::traits::size2(node.lhs()) != viennacl::traits::size1(node.rhs()))
        throw argument_error(concat("a matrix of ", viennacl::traits::size2(node.lhs()),
                                    " columns has no product with one of ",
                                    viennacl::traits::size1(node.rhs()), " rows"));
    const bool left = visit(node.lhs(), role);
    return visit(node.rhs(), role) || left;
  }

  template <typename Number>
  bool visit(const viennacl::matrix_base<Number>& matrix, operand_role role) const {
    if (role == operand_role::elementwise)
      require_size(matrix.size1(), matrix.size2());
    else if (role == operand_role::transposed)
      require_size(matrix.size2(), matrix.size1());
    if (role != operand_role::factor && !matrix.row_major())
      throw argument_error("ViennaCL cannot mix layouts, and a view of an image is row-major");
    const bool in_place =
        role == operand_role::elementwise && static_cast<const void*>(&matrix) == &target_;
    return !in_place && is_in_buffer(matrix.handle());
  }

  bool visit(const viennacl::vector_base<T>& vector, operand_role) const {
    return is_in_buffer(vector.handle());
  }

  /// Numbers, sparse matrices and the like.
  template <typename Other>
  bool visit(const Other&, operand_role) const {
    return false;
  }

  bool is_in_buffer(const viennacl::backend::mem_handle& operand) const {
    const auto& own = target_.handle().opencl_handle();
    if (operand.get_active_handle_id() != viennacl::OPENCL_MEMORY ||
        operand.opencl_handle().context().handle().get() != own.context().handle().get())
      throw argument_error("an operand belongs to another context than the view");
    return origin_of(operand.opencl_handle().get()).root == origin_of(own.get()).root;
  }

  const viennacl::matrix_base<T>& target_;
};

} // namespace viennacl_ext::detail

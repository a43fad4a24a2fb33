#pragma once
/// \file
/// What the dense factorisations share; kernels/factors.cl has the device's side.

#include <viennacl_ext/linalg/detail/sparse_operand.hpp>
#include <viennacl_ext/linalg/matrix_product.hpp>

namespace viennacl_ext::linalg {

/// The half of a square matrix that is read.
enum class triangle { lower, upper, unit_lower, unit_upper };

namespace detail {

/// The columns that are factored between two matrix products, and those of them that LU pivots in
/// one launch.
inline constexpr cl_long panel_columns = 32, pivoted_columns = 8;

/// Operands may be blocks of one matrix, as long as they have no element in common.
template <typename T>
class factor_kernels {
public:
  explicit factor_kernels(const context& ctx) : map_(ctx), product_(ctx) {}

  const pack_mapping<T>& map() const { return map_; }
  kernel operator[](const std::string& name) const { return program_[name]; }

  /// C = alpha A B + beta C.
  void multiply(const matrix_operand<T>& c, const matrix_operand<T>& a, const matrix_operand<T>& b,
                T alpha, T beta) const {
    if (c.layout.rows == 0 || c.layout.columns == 0)
      return;
    if (c.layout.columns == 1)
      multiply_vector<T>(c.column(0), a, b.column(0), alpha, beta);
    else if (c.by_rows())
      product_.with_own_kernel(c, a, b, alpha, beta);
    else
      product_.with_own_kernel(c.transposed(), b.transposed(), a.transposed(), alpha, beta);
  }

  /// B = T⁻¹ B.
  void solve(const matrix_operand<T>& t, triangle half, const matrix_operand<T>& b) const {
    const bool is_upper = half == triangle::upper || half == triangle::unit_upper;
    const cl_long size = t.layout.rows, sides = b.layout.columns;
    for (cl_long done = 0; done < size; done += panel_columns) {
      const cl_long count = std::min(panel_columns, size - done), left = size - done - count;
      const cl_long first = is_upper ? left : done, rest = is_upper ? 0 : done + count;
      const matrix_operand<T> block = t.block(first, first, count, count),
                              solved = b.block(first, 0, count, sides);
      solve_block_(map_.tasks(sides), block.memory, block.layout, cl_int{is_upper},
                   cl_int{half >= triangle::unit_lower}, solved.memory, solved.layout);
      multiply(b.block(rest, 0, left, sides), t.block(rest, first, left, count), solved, -1, 1);
    }
  }

  /// Row i of `to` becomes row order[i] of `from`, over divisors[i]. Either may be empty.
  void gather(const matrix_operand<T>& to, const matrix_operand<T>& from, const buffer& order = {},
              const buffer& divisors = {}) const {
    gather_rows_(map_.tasks(to.layout.rows * to.layout.columns), from.memory, from.layout, order,
                 divisors, to.memory, to.layout);
  }

  /// For the factors of a matrix of the `shape` that is given; throws unless b and x suit it.
  template <typename Known, typename Out>
  std::pair<matrix_operand<T>, matrix_operand<T>> sides(const Known& b, const Out& x,
                                                        const matrix_layout& shape) const {
    constexpr operand_kind kind = vector_or_matrix<Known>;
    static_assert(accepted<of_precision<T>, operand_slot<kind, Known>, operand_slot<kind, Out>>());
    const matrix_operand<T> known(b), unknown(x);
    require_size("the right-hand side", known.layout.rows, shape.rows);
    require_size("the solution", unknown.layout.rows, shape.columns);
    require_size("a row of the solutions", unknown.layout.columns, known.layout.columns);
    map_.require_here({known, unknown});
    return {known, unknown};
  }

private:
  pack_mapping<T> map_;
  product_kernel<T> product_;
  program program_ =
      map_.build("factors",
                 {
                     compressed_rows_source,
#include <viennacl_ext/linalg/kernels/factors.cl>
                 },
                 build_options().define("PANEL", panel_columns).define("STRIP", pivoted_columns));
  kernel solve_block_ = program_["solve_block"];
  kernel gather_rows_ = program_["gather_rows"];
};

template <typename T>
context context_to_factor(const matrix_operand<T>& a, bool must_be_square) {
  if (a.owner == nullptr)
    throw argument_error("the matrix to factor is empty");
  if (must_be_square ? a.layout.rows != a.layout.columns : a.layout.rows < a.layout.columns)
    throw argument_error(concat("the matrix is ", a.shape(),
                                must_be_square ? "; it must be square"
                                               : "; it needs at least as many rows as columns"));
  return context(*a.owner);
}

template <typename T>
viennacl::matrix_base<T> as_viennacl(const own_matrix<T>& m) {
  const matrix_layout& at = m.layout;
  return viennacl::matrix_base<T>(m.memory, viennacl::context(*m.owner), at.rows, 0, 1,
                                  at.column_step, at.columns, 0, 1, at.columns,
                                  /*is_row_major=*/false);
}

} // namespace detail
} // namespace viennacl_ext::linalg

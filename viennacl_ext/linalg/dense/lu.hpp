#pragma once

#include <viennacl_ext/linalg/dense/factor_kernels.hpp>

#include <numeric>

namespace viennacl_ext::linalg {

/// P A = L U, blocked, with partial pivoting. It keeps the factors, and leaves A alone.
template <typename T>
class lu {
public:
  /// Of a square matrix, or viennacl::trans() of one. Waits.
  explicit lu(const detail::matrix_operand<T>& a)
      : kernels_(detail::context_to_factor(a, true)),
        factors_(ctx(), a.layout.rows, a.layout.rows) {
    const cl_long size = a.layout.rows;
    kernels_.gather(factors_, a);
    const detail::buffer pivots = detail::array_of<cl_uint>(ctx(), size),
                         has_failed = detail::zeros_of<cl_uint>(ctx(), 1);
    const kernel swap_rows = kernels_["swap_rows"];
    const auto group_columns =
        std::max<cl_int>(swap_rows.group_items() / (2 * detail::panel_columns), 1);
    for (cl_long first = 0; first < size; first += detail::panel_columns) {
      const cl_long count = std::min(detail::panel_columns, size - first), end = first + count,
                    left = size - end;
      const auto panel = factors_.block(first, first, size - first, count),
                 upper = factors_.block(first, end, count, left);
      factor_panel(panel, static_cast<cl_uint>(first), pivots, has_failed);
      swap_rows(kernels_.map().groups(detail::divide_up<cl_long>(size, group_columns)),
                factors_.memory, factors_.layout, static_cast<cl_uint>(first),
                static_cast<cl_uint>(end), pivots, group_columns);
      kernels_.solve(panel.block(0, 0, count, count), triangle::unit_lower, upper);
      kernels_.multiply(factors_.block(end, end, left, left), panel.block(count, 0, left, count),
                        upper, -1, 1);
    }

    is_singular_ = detail::downloaded<cl_uint>(ctx(), has_failed, 1).front() != 0;
    const std::vector<cl_uint> swaps = detail::downloaded<cl_uint>(ctx(), pivots, size);
    order_.resize(size);
    std::iota(order_.begin(), order_.end(), 0);
    for (cl_long i = 0; i < size; ++i)
      std::swap(order_[i], order_[swaps[i]]);
    order_on_device_ = detail::uploaded(ctx(), order_);
  }

  /// A pivot was exactly 0, or not finite.
  bool is_singular() const { return is_singular_; }

  /// A view of U, and below its diagonal of L, whose own diagonal is ones.
  viennacl::matrix_base<T> factors() const { return detail::as_viennacl(factors_); }
  /// Row i of L U is row `row_order()[i]` of A.
  const std::vector<cl_uint>& row_order() const { return order_; }

  /// x = A⁻¹ b, for vectors or for the columns of matrices, which may overlap. Enqueues and
  /// returns.
  template <typename Known, typename Out>
  void solve(const Known& b, Out&& x) {
    const auto [known, unknown] = kernels_.sides(b, x, factors_.layout);
    if (is_singular_)
      throw argument_error("the matrix is singular, or holds a NaN or an infinity");
    work_.resize(ctx(), known.layout.rows, known.layout.columns);
    kernels_.gather(work_, known, order_on_device_);
    kernels_.solve(factors_, triangle::unit_lower, work_);
    kernels_.solve(factors_, triangle::upper, work_);
    kernels_.gather(unknown, work_);
  }

private:
  const context& ctx() const { return kernels_.map().ctx(); }

  /// Pivoting takes a single group, which is slow. So it gets only a strip, and many groups the
  /// rest.
  void factor_panel(const detail::matrix_operand<T>& panel, cl_uint top,
                    const detail::buffer& pivots, const detail::buffer& has_failed) const {
    const auto width = static_cast<cl_int>(panel.layout.columns);
    for (cl_int first = 0; first < width; first += detail::pivoted_columns) {
      const cl_int count = std::min<cl_int>(detail::pivoted_columns, width - first);
      const auto strip = panel.block(first, first, panel.layout.rows - first, count);
      factor_strip_(kernels_.map().groups(1), strip.memory, strip.layout, top + first, pivots,
                    has_failed);
      follow_strip_(kernels_.map().groups(width - count), panel.memory, panel.layout, top, first,
                    first + count, pivots);
    }
  }

  detail::factor_kernels<T> kernels_;
  kernel factor_strip_ = kernels_["factor_lu_strip"];
  kernel follow_strip_ = kernels_["follow_strip"];
  detail::own_matrix<T> factors_, work_;
  std::vector<cl_uint> order_;
  detail::buffer order_on_device_;
  bool is_singular_ = false;
};

template <typename Matrix>
lu(const Matrix&) -> lu<detail::element_t<Matrix>>;

} // namespace viennacl_ext::linalg

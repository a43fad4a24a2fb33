#pragma once

#include <viennacl_ext/linalg/scaled_sum.hpp>

#include <memory>

namespace viennacl_ext::linalg {

namespace detail {
template <typename T, typename Operator>
struct operator_traits;
} // namespace detail

/// The matrix-free operator (A u)ᵢ = massᵢ uᵢ + Σ wᵢⱼ (uᵢ - uⱼ) over the four neighbours of each
/// cell of a grid, stored row after row. It is positive definite if no weight is negative and every
/// connected part has some mass. Both linalg::cg and viennacl::linalg::solve accept it.
template <typename T>
class grid_laplacian {
public:
  /// An empty operator, to be given weights later.
  explicit grid_laplacian(const context& ctx) : map_(ctx) {}

  /// Copies the weights: `right` joins a cell to the next in its row, and `down` to the one below.
  /// Those of edges that leave the grid are ignored.
  void assign(extent size, const viennacl::vector_base<T>& mass,
              const viennacl::vector_base<T>& right, const viennacl::vector_base<T>& down) {
    const detail::vector_operand<T> m(mass), r(right), d(down);
    const auto count = static_cast<cl_long>(viennacl_ext::detail::checked(size).pixels());
    for (const auto* weights : {&m, &r, &d})
      detail::require_size("a vector of weights", weights->size, count);
    map_.require_here({m, r, d});
    size_ = {};
    // Copies of the operator share its weights until one of them is given others.
    if (weights_.use_count() != 1)
      weights_ = std::make_shared<weight_buffers>();
    for (detail::buffer* own : {&weights_->mass, &weights_->right, &weights_->down})
      own->reserve(map_.ctx(), count * sizeof(T));
    copy_weights_(map_.elementwise(count), m.memory, m.layout, r.memory, r.layout, d.memory,
                  d.layout, cl_long{size.width}, count, weights_->mass, weights_->right,
                  weights_->down);
    size_ = size;
  }

  std::size_t size1() const { return size_.pixels(); }
  std::size_t size2() const { return size1(); }

  /// y = A x; the two may overlap.
  void apply(const viennacl::vector_base<T>& x, viennacl::vector_base<T>& y) const {
    const detail::vector_operand<T> in = usable(x), out = usable(y);
    product(detail::safe_input<T>(in, out), out, nullptr);
  }

  void diagonal(viennacl::vector_base<T>& result) const {
    const detail::vector_operand<T> out = usable(result);
    diagonal_(map_.elementwise(out.size), weights_->mass, weights_->right, weights_->down,
              cl_long{size_.width}, out.size, out.memory, out.layout);
  }

private:
  friend struct detail::operator_traits<T, grid_laplacian>;

  struct weight_buffers {
    detail::buffer mass, right, down;
  };

  detail::vector_operand<T> usable(const detail::vector_operand<T>& vector) const {
    return map_.checked(vector, size1());
  }

  int product(const detail::vector_operand<T>& x, const detail::vector_operand<T>& y,
              cl_mem partials) const {
    const int groups = map_.reducing_groups(x.size);
    apply_(map_.groups(groups), weights_->mass, weights_->right, weights_->down,
           cl_long{size_.width}, x.size, x.memory, x.layout, y.memory, y.layout, partials);
    return groups;
  }

  detail::pack_mapping<T> map_;
  program program_ = map_.build("grid_laplacian", {
#include <viennacl_ext/linalg/kernels/grid_laplacian.cl>
                                                  });
  kernel copy_weights_ = program_["copy_weights"];
  kernel apply_ = program_["apply_laplacian"];
  kernel diagonal_ = program_["laplacian_diagonal"];
  extent size_;
  std::shared_ptr<weight_buffers> weights_ = std::make_shared<weight_buffers>();
};

} // namespace viennacl_ext::linalg

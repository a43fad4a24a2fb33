#pragma once
/// \file
/// Reductions of vectors. Each either waits and returns its result, or enqueues and leaves it in a
/// viennacl::scalar of the same context. On one device a result has the same bits on every run, and
/// a NaN among the elements always gives NaN.

#include <viennacl_ext/linalg/detail/kernel_cache.hpp>
#include <viennacl_ext/linalg/detail/pack_mapping.hpp>

namespace viennacl_ext::linalg {

namespace detail {

enum class reduction : cl_int { dot, sum, norm_1, norm_2, norm_inf, maximum, minimum };

template <typename T>
class reduction_kernels {
public:
  explicit reduction_kernels(const context& ctx) : map_(ctx) {}

  void enqueue(reduction kind, const vector_operand<T>& x, const vector_operand<T>& y,
               cl_mem result) const {
    const auto& [first, second] = kind >= reduction::norm_inf ? extrema_ : sums_;
    const int groups = map_.reducing_groups(x.size);
    first(map_.groups(groups), kind, x.memory, x.layout, y.memory, y.layout, x.size, partials_,
          result);
    if (groups > 1)
      second(map_.groups(1), kind, partials_, groups, result);
  }

  T fetch(reduction kind, const vector_operand<T>& x, const vector_operand<T>& y) const {
    enqueue(kind, x, y, result_.handle());
    T value = 0;
    map_.read(result_.handle(), 0, 1, &value);
    return value;
  }

private:
  pack_mapping<T> map_;
  program program_ = map_.build("reductions", {
#include <viennacl_ext/linalg/kernels/reductions.cl>
                                              });
  std::pair<kernel, kernel> sums_{program_["sums"], program_["finish_sums"]};
  std::pair<kernel, kernel> extrema_{program_["extrema"], program_["finish_extrema"]};
  buffer partials_{map_.ctx(), pack_mapping<T>::most_groups * 4 * sizeof(T)};
  buffer result_{map_.ctx(), sizeof(T)};
};

inline void check_reduction(reduction kind, cl_long size, cl_long other_size) {
  require_size("the second vector", other_size, size);
  if (size == 0 && kind >= reduction::maximum)
    throw argument_error("an empty vector has no minimum or maximum");
}

template <typename T>
T reduce(reduction kind, const vector_operand<T>& x, const vector_operand<T>& y) {
  check_reduction(kind, x.size, y.size);
  return x.size == 0 ? 0
                     : kernels_for<reduction_kernels<T>>(common_owner({x, y})).fetch(kind, x, y);
}

template <typename T>
void reduce(reduction kind, const vector_operand<T>& x, const vector_operand<T>& y,
            viennacl::scalar<T>& result) {
  check_reduction(kind, x.size, y.size);
  // A scalar made without a value has no memory yet.
  if (result.handle().get_active_handle_id() == viennacl::MEMORY_NOT_INITIALIZED)
    viennacl::backend::memory_create(result.handle(), sizeof(T),
                                     viennacl::context(common_owner({x, y})));
  const placement out(result.handle(), false);
  kernels_for<reduction_kernels<T>>(common_owner({x, y, out}))
      .enqueue(x.size == 0 ? reduction::sum : kind, x, y, out.memory);
}

} // namespace detail

/// `result` is nothing, or a viennacl::scalar<T>; likewise below.
template <typename T, typename... Scalar>
auto dot(const viennacl::vector_base<T>& x, const viennacl::vector_base<T>& y, Scalar&... result) {
  return detail::reduce<T>(detail::reduction::dot, x, y, result...);
}

template <typename T, typename... Scalar>
auto sum(const viennacl::vector_base<T>& x, Scalar&... result) {
  return detail::reduce<T>(detail::reduction::sum, x, x, result...);
}

template <typename T, typename... Scalar>
auto norm_1(const viennacl::vector_base<T>& x, Scalar&... result) {
  return detail::reduce<T>(detail::reduction::norm_1, x, x, result...);
}

/// Right even where the squares of the elements would overflow or vanish.
template <typename T, typename... Scalar>
auto norm_2(const viennacl::vector_base<T>& x, Scalar&... result) {
  return detail::reduce<T>(detail::reduction::norm_2, x, x, result...);
}

template <typename T, typename... Scalar>
auto norm_inf(const viennacl::vector_base<T>& x, Scalar&... result) {
  return detail::reduce<T>(detail::reduction::norm_inf, x, x, result...);
}

template <typename T, typename... Scalar>
auto max(const viennacl::vector_base<T>& x, Scalar&... result) {
  return detail::reduce<T>(detail::reduction::maximum, x, x, result...);
}

template <typename T, typename... Scalar>
auto min(const viennacl::vector_base<T>& x, Scalar&... result) {
  return detail::reduce<T>(detail::reduction::minimum, x, x, result...);
}

} // namespace viennacl_ext::linalg

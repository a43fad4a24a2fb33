#pragma once
/// \file
/// ViennaCL's containers, ranges and slices as the kernels see them; kernels/packs.cl has the
/// twins.

#include <viennacl_ext/core/detail/arithmetic.hpp>
#include <viennacl_ext/core/detail/buffer.hpp>
#include <viennacl_ext/core/detail/footprint.hpp>
#include <viennacl_ext/linalg/detail/operand_types.hpp>

#include <viennacl/matrix.hpp>
#include <viennacl/vector.hpp>

#include <cstdlib>
#include <initializer_list>
#include <type_traits>

namespace viennacl_ext::linalg::detail {

using viennacl_ext::detail::buffer;
using viennacl_ext::detail::context_access;

/// Where an operand lies: `memory` is null if it is empty.
struct placement {
  viennacl::ocl::context* owner = nullptr;
  cl_mem memory = nullptr;

  placement() = default;
  placement(viennacl::ocl::context& context, cl_mem held) : owner(&context), memory(held) {}
  placement(const viennacl::backend::mem_handle& handle, bool empty) {
    if (empty)
      return;
    if (handle.get_active_handle_id() == viennacl::MEMORY_NOT_INITIALIZED)
      throw argument_error("an operand has never been given a value");
    if (handle.get_active_handle_id() != viennacl::OPENCL_MEMORY)
      throw argument_error("an operand is not in OpenCL memory: make it with an OpenCL context");
    owner = &const_cast<viennacl::ocl::context&>(handle.opencl_handle().context());
    memory = handle.opencl_handle().get();
  }
};

/// The lowest and highest index that an operand touches in its buffer.
struct footprint {
  cl_long low, high;

  explicit footprint(cl_ulong start) : low(static_cast<cl_long>(start)), high(low) {}

  /// A step may be negative: ViennaCL's strides are unsigned, but a slice's -1 wraps round.
  footprint along(cl_long count, cl_long step) const {
    footprint wider = *this;
    (step < 0 ? wider.low : wider.high) += (count - 1) * step;
    return wider;
  }
};

struct vector_layout {
  cl_ulong start = 0;
  cl_long stride = 1;
};

struct matrix_layout {
  cl_ulong start;
  cl_long row_step;
  cl_long column_step;
  cl_long rows;
  cl_long columns;
};

template <typename T>
struct vector_operand : placement {
  vector_layout layout;
  cl_long size = 0;

  vector_operand() = default;
  vector_operand(placement where, cl_long count) : placement(where), size(count) {}
  vector_operand(const viennacl::vector_base<T>& vector)
      : placement(vector.handle(), vector.empty()), layout{vector.start(),
                                                           static_cast<cl_long>(vector.stride())},
        size(static_cast<cl_long>(vector.size())) {}

  footprint touched() const { return footprint(layout.start).along(size, layout.stride); }
};

template <typename T>
struct matrix_operand : placement {
  matrix_layout layout;

  matrix_operand(placement where, matrix_layout shape) : placement(where), layout(shape) {}
  matrix_operand(const transposed_matrix<T>& expression)
      : matrix_operand(matrix_operand(expression.lhs()).transposed()) {}
  matrix_operand(const viennacl::matrix_base<T>& matrix)
      : placement(matrix.handle(), matrix.size1() == 0 || matrix.size2() == 0) {
    const std::size_t down = matrix.row_major() ? matrix.internal_size2() : 1;
    const std::size_t along = matrix.row_major() ? 1 : matrix.internal_size1();
    layout = {matrix.start1() * down + matrix.start2() * along,
              static_cast<cl_long>(matrix.stride1() * down),
              static_cast<cl_long>(matrix.stride2() * along), static_cast<cl_long>(matrix.size1()),
              static_cast<cl_long>(matrix.size2())};
  }

  matrix_operand transposed() const {
    return {*this,
            {layout.start, layout.column_step, layout.row_step, layout.columns, layout.rows}};
  }

  /// A vector as a matrix of one column.
  explicit matrix_operand(const vector_operand<T>& x)
      : placement(x), layout{x.layout.start, x.layout.stride, std::abs(x.layout.stride) * x.size,
                             x.size, 1} {}
  explicit matrix_operand(const viennacl::vector_base<T>& x)
      : matrix_operand(vector_operand<T>(x)) {}

  matrix_operand block(cl_long top, cl_long left, cl_long rows, cl_long columns) const {
    return {*this,
            {layout.start + top * layout.row_step + left * layout.column_step, layout.row_step,
             layout.column_step, rows, columns}};
  }
  matrix_operand first_columns(cl_long count) const { return block(0, 0, layout.rows, count); }

  vector_operand<T> column(cl_long index) const {
    vector_operand<T> found(*this, layout.rows);
    found.layout = {layout.start + index * layout.column_step, layout.row_step};
    return found;
  }

  /// Whether a row's elements lie closer together than a column's.
  bool by_rows() const { return std::abs(layout.column_step) <= std::abs(layout.row_step); }

  std::string shape() const { return concat(layout.rows, 'x', layout.columns); }
  footprint touched() const {
    return footprint(layout.start)
        .along(layout.rows, layout.row_step)
        .along(layout.columns, layout.column_step);
  }
};

/// Of any kernel argument: nowhere, unless it is one of ViennaCL's containers.
inline placement placement_of(const void*) {
  return {};
}
template <typename T>
placement placement_of(const viennacl::vector_base<T>* vector) {
  return vector_operand<T>(*vector);
}
template <typename T>
placement placement_of(const viennacl::matrix_base<T>* matrix) {
  return matrix_operand<T>(*matrix);
}
template <typename T>
placement placement_of(const viennacl::scalar<T>* scalar) {
  return {scalar->handle(), false};
}

/// Whether two buffers have a byte in common: they are one, or sub-buffers of one that overlap.
inline bool share_memory(cl_mem a, cl_mem b) {
  if (a == nullptr || b == nullptr || a == b)
    return a != nullptr && a == b;
  const auto first = viennacl_ext::detail::origin_of(a),
             second = viennacl_ext::detail::origin_of(b);
  const auto bytes = [](cl_mem memory) {
    return viennacl_ext::detail::query<std::size_t>(clGetMemObjectInfo, memory, CL_MEM_SIZE);
  };
  return first.root == second.root && first.offset < second.offset + bytes(b) &&
         second.offset < first.offset + bytes(a);
}

/// Errs on the side of yes: it compares only the lowest and highest indices. Between two buffers
/// not even those, as OpenCL does not define writing one while another that overlaps it is in use.
template <typename A, typename B>
bool may_overlap(const A& a, const B& b) {
  return share_memory(a.memory, b.memory) &&
         (a.memory != b.memory ||
          (a.touched().low <= b.touched().high && b.touched().low <= a.touched().high));
}

/// An operator's own numbers are too many to copy in case they are written.
inline void require_apart(const placement& out, std::initializer_list<cl_mem> coefficients) {
  for (cl_mem each : coefficients)
    if (share_memory(out.memory, each))
      throw argument_error("the output lies in the operator's own memory; write to another vector");
}

/// The context of those operands that are not empty; at least one must not be.
inline viennacl::ocl::context& common_owner(std::initializer_list<placement> operands) {
  viennacl::ocl::context* found = nullptr;
  for (const placement& each : operands) {
    if (found != nullptr && each.owner != nullptr &&
        each.owner->handle().get() != found->handle().get())
      throw argument_error("the operands belong to different OpenCL contexts");
    found = found != nullptr ? found : each.owner;
  }
  if (found == nullptr)
    throw argument_error("the operands are empty");
  return *found;
}

inline void require_size(const char* name, cl_long size, cl_long expected) {
  if (size != expected)
    throw argument_error(concat(name, " has ", size, " elements, but ", expected, " are needed"));
}

/// A dense vector in memory of our own, which ViennaCL can use too.
template <typename T>
class own_vector {
public:
  /// The contents are undefined afterwards.
  void resize(const context& ctx, std::size_t size) {
    if (view_ && view_->size() == size)
      return;
    view_.reset(); // first, as it must not outlast its memory if the allocation fails
    memory_.reserve(ctx, size * sizeof(T));
    view_ = std::make_unique<viennacl::vector_base<T>>(
        handle(), size, 0, 1, viennacl::context(context_access::viennacl(ctx)));
  }

  viennacl::vector_base<T>& operator*() const { return *view_; }
  operator vector_operand<T>() const { return *view_; }
  cl_mem handle() const { return memory_.handle(); }

private:
  buffer memory_;
  std::unique_ptr<viennacl::vector_base<T>> view_;
};

/// The same for a matrix, column after column.
template <typename T>
class own_matrix : public matrix_operand<T> {
public:
  own_matrix() : matrix_operand<T>({}, {}) {}
  /// Of zeros, as ViennaCL takes what lies between the columns for.
  own_matrix(const context& ctx, cl_long rows, cl_long columns) : own_matrix() {
    resize(ctx, rows, columns);
    storage_.fill(ctx, 0);
  }

  void resize(const context& ctx, cl_long rows, cl_long columns) {
    constexpr cl_long alignment = 16; // so that every column can be read in whole packs
    const cl_long pitch = viennacl_ext::detail::round_up(std::max<cl_long>(rows, 1), alignment);
    storage_.reserve(ctx, pitch * std::max<cl_long>(columns, 1) * sizeof(T));
    static_cast<matrix_operand<T>&>(*this) = {{context_access::viennacl(ctx), storage_.handle()},
                                              {0, 1, pitch, rows, columns}};
  }

private:
  buffer storage_;
};

} // namespace viennacl_ext::linalg::detail

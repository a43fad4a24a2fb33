#pragma once
/// \file
/// Launching kernels. ViennaCL's enqueue() has no events, so the library has a launcher of its own.

#include <viennacl_ext/core/detail/arithmetic.hpp>
#include <viennacl_ext/core/detail/recording.hpp>
#include <viennacl_ext/core/image.hpp>

#include <array>
#include <cstddef>
#include <type_traits>

namespace viennacl_ext {

/// A count of work-items in up to three dimensions.
struct work_size {
  std::size_t x = 1;
  std::size_t y = 1;
  std::size_t z = 1;

  work_size() = default;
  template <typename X, typename Y = int, typename Z = int,
            typename = std::enable_if_t<std::is_integral_v<X>>>
  work_size(X along_x, Y along_y = 1, Z along_z = 1)
      : x(static_cast<std::size_t>(along_x)), y(static_cast<std::size_t>(along_y)),
        z(static_cast<std::size_t>(along_z)) {}
  work_size(extent size) : work_size(size.width, size.height) {}
};

/// The shape of a launch. `items` is rounded up to whole groups, so kernels check their bounds.
struct launch_shape {
  work_size items;
  work_size group;
};

/// A `__local` pointer argument with this many bytes behind it.
struct local_memory {
  std::size_t bytes;
};

/// A compiled kernel, from program::operator[].
///
/// | Argument                    | Kernel parameters                                        |
/// |-----------------------------|----------------------------------------------------------|
/// | a number, or a `cl_…` value | the same type                                            |
/// | `cl_mem`                    | `__global T*`                                            |
/// | a ViennaCL vector or matrix | `__global T*` to its buffer; pass start and stride too   |
/// | `image<T>`                  | `IMAGE(T, name)`: pointer, `ulong` offset, `uint` pitch  |
/// | `local_memory`              | `__local T*`                                             |
class kernel {
public:
  kernel(context ctx, viennacl::ocl::kernel& registered)
      : context_(std::move(ctx)), name_(registered.name()) {
    check(clRetainKernel(registered.handle().get()));
    handle_.reset(registered.handle().get(), clReleaseKernel);
  }

  /// Enqueues the kernel and returns. A shape with no items does nothing.
  template <typename... Arguments>
  void operator()(const launch_shape& shape, const Arguments&... arguments) const {
    if (detail::recording::of(context_.queue()) != nullptr)
      launch_with_event(shape, arguments...);
    else
      enqueue(shape, nullptr, arguments...);
  }

  /// The same, giving an event to wait for or to time.
  template <typename... Arguments>
  event launch_with_event(const launch_shape& shape, const Arguments&... arguments) const {
    cl_event handle = nullptr;
    enqueue(shape, &handle, arguments...);
    if (handle == nullptr)
      return {};
    event done(handle);
    if (detail::recording* recording = detail::recording::of(context_.queue()))
      recording->launches.push_back({name_, done});
    return done;
  }

  /// The largest work-group that this kernel can run with on the context's device.
  std::size_t max_group_size() const {
    return detail::query<std::size_t>(clGetKernelWorkGroupInfo, handle(), context_.device().id,
                                      CL_KERNEL_WORK_GROUP_SIZE);
  }

  cl_kernel handle() const { return handle_.get(); }

private:
  template <typename... Arguments>
  void enqueue(const launch_shape& shape, cl_event* done, const Arguments&... arguments) const {
    const std::array<std::size_t, 3> group{shape.group.x, shape.group.y, shape.group.z};
    std::array<std::size_t, 3> items{shape.items.x, shape.items.y, shape.items.z};
    for (std::size_t axis = 0; axis < items.size(); ++axis) {
      if (group[axis] == 0)
        throw argument_error("a work-group needs at least one item along each axis");
      if (items[axis] == 0)
        return;
      items[axis] = detail::round_up(items[axis], group[axis]);
    }
    [[maybe_unused]] cl_uint index = 0;
    (bind(index, arguments), ...);
    check(clEnqueueNDRangeKernel(context_.queue(), handle(), 3, nullptr, items.data(), group.data(),
                                 0, nullptr, done));
  }

  void check(cl_int status) const {
    if (status != CL_SUCCESS)
      detail::check(status, "launch the kernel " + name_);
  }

  template <typename T>
  void bind(cl_uint& index, const T& value) const {
    static_assert(!std::is_same_v<T, bool>, "OpenCL kernels cannot take bool: pass cl_int");
    if constexpr (std::is_trivially_copyable_v<T>)
      // NOLINTNEXTLINE(bugprone-sizeof-expression): cl_mem is a pointer
      check(clSetKernelArg(handle(), index++, sizeof(T), &value));
    else
      bind(index, value.handle().opencl_handle().get());
  }

  void bind(cl_uint& index, local_memory local) const {
    check(clSetKernelArg(handle(), index++, local.bytes, nullptr));
  }

  void bind(cl_uint& index, const detail::buffer& memory) const { bind(index, memory.handle()); }

  /// An empty image arrives as a null pointer.
  template <typename T>
  void bind(cl_uint& index, const image<T>& pixels) const {
    detail::require_usable_in(context_, pixels);
    bind(index, pixels.handle());
    bind(index, static_cast<cl_ulong>(pixels.offset()));
    bind(index, static_cast<cl_uint>(pixels.pitch()));
  }

  context context_;
  std::string name_;
  detail::shared_handle<cl_kernel> handle_;
};

} // namespace viennacl_ext

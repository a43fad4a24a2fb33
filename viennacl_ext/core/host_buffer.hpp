#pragma once

#include <viennacl_ext/core/detail/buffer.hpp>
#include <viennacl_ext/core/host_image.hpp>
#include <viennacl_ext/core/printing.hpp>

#include <memory>
#include <utility>

namespace viennacl_ext {

/// A GPU moves pinned memory several times faster than pageable memory, and beside its kernels.
enum class host_memory {
  pageable,
  pinned,
  pinned_for_upload ///< the host only writes it: a driver may make it very slow to read
};

inline const char* to_string(host_memory kind) {
  return detail::name_of(kind, {"pageable", "pinned", "pinned_for_upload"});
}

namespace detail {

/// Page-locked host memory: a buffer that the driver allocates and that stays mapped.
class pinned_memory {
public:
  pinned_memory(const context& ctx, std::size_t bytes, bool upload_only)
      : context_(ctx), memory_(allocate(ctx, bytes, upload_only)) {
    cl_int status = CL_SUCCESS;
    data_ = clEnqueueMapBuffer(context_.queue(), memory_.handle(), CL_TRUE,
                               upload_only ? CL_MAP_WRITE_INVALIDATE_REGION
                                           : CL_MAP_READ | CL_MAP_WRITE,
                               0, bytes, 0, nullptr, nullptr, &status);
    check(status, "map pinned memory");
  }

  pinned_memory(const pinned_memory&) = delete;
  pinned_memory& operator=(const pinned_memory&) = delete;

  ~pinned_memory() {
    clEnqueueUnmapMemObject(context_.queue(), memory_.handle(), data_, 0, nullptr, nullptr);
    clFinish(context_.queue());
  }

  void* data() const { return data_; }
  std::size_t bytes() const { return memory_.bytes(); }
  const context& ctx() const { return context_; }

  template <typename T>
  host_view<T> as_image(extent size, std::shared_ptr<const void> owner = nullptr) const {
    return shared_view(static_cast<T*>(data_), size, std::move(owner));
  }

private:
  /// NVIDIA's driver backs an ordinary pinned buffer with as much of the device's memory, so there
  /// cl_nv_create_buffer is asked first.
  static buffer allocate(const context& ctx, std::size_t bytes, bool upload_only) {
    using creator =
        cl_mem(CL_API_CALL*)(cl_context, cl_mem_flags, cl_bitfield, std::size_t, void*, cl_int*);
    constexpr cl_bitfield location_host = 1;
    const cl_mem_flags access =
        upload_only ? CL_MEM_READ_ONLY | CL_MEM_HOST_WRITE_ONLY : CL_MEM_READ_WRITE;
    const auto create = ctx.device().nvidia_capability == 0
                            ? nullptr
                            : extension_function<creator>(ctx.device().id, "clCreateBufferNV");
    cl_mem made = create == nullptr
                      ? nullptr
                      : create(ctx.handle(), access, location_host, bytes, nullptr, nullptr);
    if (made == nullptr)
      return {ctx, bytes, CL_MEM_ALLOC_HOST_PTR | access};
    const shared_handle<cl_mem> owner(made, clReleaseMemObject);
    return buffer(made);
  }

  context context_;
  buffer memory_;
  void* data_ = nullptr;
};

/// Whether these are the pixels of a pinned host_buffer.
template <typename T>
bool is_pinned(const host_view<T>& pixels) {
  return std::get_deleter<std::default_delete<pinned_memory>>(pixels.owner()) != nullptr;
}

} // namespace detail

/// Host pixels without gaps, in the chosen kind of memory. It can be moved but not copied.
///
/// Memory is pinned for one context; to any other it is ordinary memory. Making or destroying a
/// pinned buffer waits for that context's queue, so keep buffers from frame to frame.
template <typename T>
class host_buffer {
public:
  using value_type = T;

  host_buffer() = default;
  host_buffer(host_buffer&&) noexcept = default;
  host_buffer& operator=(host_buffer&&) noexcept = default;

  /// The pixels' first values are unspecified.
  host_buffer(const context& ctx, extent size, host_memory kind = host_memory::pinned)
      : size_(detail::checked(size)) {
    if (size.pixels() > SIZE_MAX / sizeof(T))
      throw argument_error(concat("an image of ", size, " is too large to address"));
    if (kind == host_memory::pageable || size.empty())
      pageable_ = host_image<T>(size);
    else
      pinned_ = std::make_unique<detail::pinned_memory>(ctx, size.pixels() * sizeof(T),
                                                        kind == host_memory::pinned_for_upload);
  }

  extent size() const { return pinned_ ? size_ : pageable_.size(); }
  bool is_pinned_for(const context& ctx) const {
    return pinned_ && pinned_->ctx().handle() == ctx.handle();
  }

  host_view<T> view() { return pinned_ ? pinned_->as_image<T>(size_, pinned_) : pageable_.view(); }
  host_view<const T> view() const {
    return pinned_ ? pinned_->as_image<const T>(size_, pinned_) : pageable_.view();
  }
  operator host_view<T>() & { return view(); }
  operator host_view<const T>() const& { return view(); }

private:
  extent size_;
  host_image<T> pageable_;
  std::shared_ptr<detail::pinned_memory> pinned_;
};

} // namespace viennacl_ext

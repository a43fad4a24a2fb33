#pragma once

#include <viennacl_ext/core/detail/buffer.hpp>
#include <viennacl_ext/core/host_image.hpp>

#include <array>
#include <cstddef>
#include <optional>
#include <utility>

namespace viennacl_ext {

template <typename T>
class matrix_view;
template <typename T>
class image;

namespace detail {
template <typename T>
footprint footprint_of(const image<T>& pixels);
} // namespace detail

/// An image in device memory: pixel (x, y) is element `offset + y * pitch + x` of a buffer.
///
/// An image can be moved but not copied, so that two results never share memory by accident;
/// view(), region() and wrap() share it on purpose, and keep it alive.
template <typename T>
class image {
public:
  using value_type = T;
  static_assert(std::is_trivially_copyable_v<T> && !std::is_const_v<T> && !std::is_pointer_v<T>,
                "a device image holds plain values, which are not const");

  image() = default;

  /// Uninitialised pixels. Rows are `pitch` elements apart; 0 means no gaps.
  image(const viennacl_ext::context& ctx, extent size, std::size_t pitch = 0) {
    const std::size_t row = checked_pitch(size, pitch);
    const std::size_t elements = row * static_cast<std::size_t>(size.height);
    if (elements > SIZE_MAX / sizeof(T))
      throw argument_error(concat("an image of ", size, " is too large to address"));
    if (!size.empty())
      storage_ = {ctx, detail::buffer(ctx, elements * sizeof(T)), size, row, 0, false};
  }

  /// Uploads `source`, which may be destroyed as soon as this returns.
  image(const viennacl_ext::context& ctx, host_view<const T> source) : image(ctx, source.size()) {
    upload(source);
  }

  /// A view of a buffer of the same OpenCL context, which it keeps alive. `pitch` and `offset`
  /// count elements.
  static image wrap(const viennacl_ext::context& ctx, cl_mem memory, extent size,
                    std::size_t pitch = 0, std::size_t offset = 0) {
    const std::size_t row = checked_pitch(size, pitch);
    const detail::buffer shared(memory);
    if (detail::query<cl_context>(clGetMemObjectInfo, memory, CL_MEM_CONTEXT) != ctx.handle())
      throw argument_error("the cl_mem belongs to another OpenCL context");
    image view;
    if (size.empty())
      return view;
    const std::size_t held = shared.bytes() / sizeof(T);
    const std::size_t spanned = row * static_cast<std::size_t>(size.height - 1) + size.width;
    if (offset > held || spanned > held - offset)
      throw argument_error(concat("an image of ", size, " with pitch ", row, " and offset ", offset,
                                  " does not fit a buffer of ", held, " elements"));
    view.storage_ = {ctx, shared, size, row, offset, true};
    return view;
  }

  image(image&& other) noexcept : storage_(std::exchange(other.storage_, {})) {}
  image& operator=(image&& other) noexcept {
    storage_ = std::exchange(other.storage_, {});
    return *this;
  }

  /// A view of all of it.
  image view() const {
    image whole;
    whole.storage_ = storage_;
    whole.storage_.is_view = !empty();
    return whole;
  }

  /// A view of the part of `size` whose top left pixel is (x, y).
  image region(int x, int y, extent size) const {
    detail::require_inside(x, y, size, this->size());
    if (size.empty())
      return {};
    image part = view();
    part.storage_.size = size;
    part.storage_.offset += y * pitch() + x;
    return part;
  }

  /// Makes this an image of `size` in `ctx`; does nothing if it is one already. A view is never
  /// reallocated, as its owner would stop seeing the pixels.
  void ensure(const viennacl_ext::context& ctx, extent size) {
    if (size == this->size() && (empty() || context() == ctx))
      return;
    if (storage_.is_view) {
      detail::require_same_size("the output view", this->size(), "the result", size);
      throw argument_error("the output view belongs to another context");
    }
    *this = image();
    *this = image(ctx, size);
  }

  extent size() const { return storage_.size; }
  int width() const { return size().width; }
  int height() const { return size().height; }
  bool empty() const { return size().empty(); }
  std::size_t pitch() const { return storage_.pitch; }
  std::size_t offset() const { return storage_.offset; }
  bool is_contiguous() const {
    return height() <= 1 || pitch() == static_cast<std::size_t>(width());
  }
  cl_mem handle() const { return storage_.memory.handle(); }

  const viennacl_ext::context& context() const& {
    if (!storage_.owner)
      throw argument_error("the image is empty");
    return *storage_.owner;
  }
  viennacl_ext::context context() const&& { return context(); }

  /// Copies `source` in, after the work enqueued so far, and waits.
  void upload(host_view<const T> source) {
    detail::require_same_size("the host image", source.size(), "the device image", size());
    if (source.stride_bytes() < 0)
      upload(host_image<T>(source));
    else
      transfer(clEnqueueWriteBuffer, clEnqueueWriteBufferRect, source);
  }

  /// Waits for the work enqueued so far and copies the pixels out.
  void download(host_view<T> target) const {
    detail::require_same_size("the host image", target.size(), "the device image", size());
    if (target.stride_bytes() < 0)
      detail::copy_pixels<T>(download(), target);
    else
      transfer(clEnqueueReadBuffer, clEnqueueReadBufferRect, target);
  }

  host_image<T> download() const {
    host_image<T> pixels(size());
    download(pixels);
    return pixels;
  }

  /// Enqueues copying the pixels of `source`, an image of the same context. The two may overlap.
  void copy_from(const image& source) {
    detail::require_same_size("the source image", source.size(), "the target", size());
    if (empty())
      return;
    if (source.context() != context())
      throw argument_error("the source image belongs to another context than the target");
    // OpenCL leaves overlapping copies undefined, and refuses others within one buffer unless their
    // pitches are equal.
    if (source.storage_.memory.origin().root == storage_.memory.origin().root &&
        (source.pitch() != pitch() || source.handle() != handle() ||
         overlap(detail::footprint_of(source), detail::footprint_of(*this)))) {
      image between(context(), size());
      between.copy_from(source);
      return copy_from(between);
    }
    detail::check(is_contiguous() && source.is_contiguous()
                      ? clEnqueueCopyBuffer(context().queue(), source.handle(), handle(),
                                            source.offset() * sizeof(T), offset() * sizeof(T),
                                            size().pixels() * sizeof(T), 0, nullptr, nullptr)
                      : clEnqueueCopyBufferRect(context().queue(), source.handle(), handle(),
                                                source.origin().data(), origin().data(),
                                                shape().data(), source.pitch() * sizeof(T), 0,
                                                pitch() * sizeof(T), 0, 0, nullptr, nullptr),
                  "copy an image on the device");
  }

  /// A row-major ViennaCL matrix over the same memory, `height` by `width`. Keep it with `auto`:
  /// copying a ViennaCL matrix copies its elements. Defined in core/viennacl_views.hpp.
  matrix_view<T> as_matrix() const;

  /// A ViennaCL vector over the same memory, row after row. The image must be contiguous.
  /// Defined in core/viennacl_views.hpp.
  viennacl::vector_base<T> as_vector() const;

private:
  friend detail::footprint detail::footprint_of<T>(const image&);

  struct storage {
    std::optional<viennacl_ext::context> owner;
    detail::buffer memory;
    extent size;
    std::size_t pitch = 0;
    std::size_t offset = 0;
    bool is_view = false;
  };

  static std::size_t checked_pitch(extent size, std::size_t pitch) {
    const auto width = static_cast<std::size_t>(detail::checked(size).width);
    if (pitch == 0)
      return width;
    detail::require_between<std::size_t>("the pitch", pitch, width, CL_UINT_MAX);
    return pitch;
  }

  /// For OpenCL's rectangular copies: bytes, rows and slices.
  std::array<std::size_t, 3> origin() const {
    return {offset() % pitch() * sizeof(T), offset() / pitch(), 0};
  }
  std::array<std::size_t, 3> shape() const {
    return {width() * sizeof(T), static_cast<std::size_t>(height()), 1};
  }

  template <typename Linear, typename Rectangle, typename Pixel>
  void transfer(Linear linear, Rectangle rectangle, host_view<Pixel> host) const {
    if (empty())
      return;
    const auto stride = static_cast<std::size_t>(host.stride_bytes());
    const std::array<std::size_t, 3> host_origin{0, 0, 0};
    detail::check(is_contiguous() && stride == host.row_bytes()
                      ? linear(context().queue(), handle(), CL_TRUE, offset() * sizeof(T),
                               stride * height(), host.row(0), 0, nullptr, nullptr)
                      : rectangle(context().queue(), handle(), CL_TRUE, origin().data(),
                                  host_origin.data(), shape().data(), pitch() * sizeof(T), 0,
                                  stride, 0, host.row(0), 0, nullptr, nullptr),
                  "copy an image between host and device");
  }

  storage storage_;
};

namespace detail {

template <typename T>
footprint footprint_of(const image<T>& pixels) {
  const buffer_origin origin = pixels.storage_.memory.origin();
  return {origin.root, origin.offset + pixels.offset() * sizeof(T), pixels.width() * sizeof(T),
          pixels.pitch() * sizeof(T), static_cast<std::uint64_t>(pixels.height())};
}

template <typename T>
void require_usable_in(const context& ctx, const image<T>& pixels) {
  if (!pixels.empty() && pixels.context() != ctx)
    throw argument_error("an image belongs to another context than the work it is given to");
}

} // namespace detail

} // namespace viennacl_ext

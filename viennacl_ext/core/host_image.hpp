#pragma once
/// \file
/// Images in host memory. Nothing here needs OpenCL.

#include <viennacl_ext/core/error.hpp>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <cstring>
#include <memory>
#include <ostream>
#include <type_traits>
#include <variant>
#include <vector>

namespace viennacl_ext {

/// The size of an image, in pixels.
struct extent {
  int width = 0;
  int height = 0;

  std::size_t pixels() const {
    return static_cast<std::size_t>(width) * static_cast<std::size_t>(height);
  }
  bool empty() const { return width == 0 || height == 0; }

  friend bool operator==(extent a, extent b) { return a.width == b.width && a.height == b.height; }
  friend bool operator!=(extent a, extent b) { return !(a == b); }
  friend std::ostream& operator<<(std::ostream& out, extent size) {
    return out << size.width << 'x' << size.height;
  }
};

namespace detail {

inline extent checked(extent size) {
  if (size.width < 0 || size.height < 0)
    throw argument_error(concat("an image cannot have the negative size ", size));
  return size;
}

/// Throws argument_error, naming both, unless the sizes are equal.
inline void require_same_size(std::string_view a_name, extent a, std::string_view b_name,
                              extent b) {
  if (a != b)
    throw argument_error(
        concat(a_name, " is ", a, " but ", b_name, " is ", b, "; they must have the same size"));
}

/// `subject` begins the message, as in "the mask is".
inline void require_sides_up_to(std::string_view subject, extent size, int longest) {
  if (std::min(size.width, size.height) < 1 || std::max(size.width, size.height) > longest)
    throw argument_error(concat(subject, ' ', size, "; each side must be from 1 to ", longest));
}

inline void require_inside(int x, int y, extent part, extent whole) {
  if (x < 0 || y < 0 || checked(part).width > whole.width - x || part.height > whole.height - y)
    throw argument_error(
        concat("a region of ", part, " at (", x, ", ", y, ") leaves the ", whole, " image"));
}

} // namespace detail

/// Pixels in host memory, shared with their owner. `T` may be const. A view of the library's own
/// images keeps their memory alive; one made from a pointer does so if it is given an `owner`.
template <typename T>
class host_view {
public:
  using value_type = std::remove_const_t<T>;

  host_view() = default;

  /// `first_row` is the top row. Each row lies `stride_bytes` after the one above it, so a
  /// bottom-up image has a negative stride.
  host_view(T* first_row, extent size, std::ptrdiff_t stride_bytes,
            std::shared_ptr<const void> owner = nullptr)
      : data_(first_row), size_(detail::checked(size)), stride_bytes_(stride_bytes),
        owner_(std::move(owner)) {
    if (size.empty())
      return;
    if (first_row == nullptr)
      throw argument_error(concat("a view of ", size, " pixels has a null pointer"));
    if (static_cast<std::size_t>(std::abs(stride_bytes)) < row_bytes())
      throw argument_error(
          concat("a stride of ", stride_bytes, " bytes is less than a row's ", row_bytes()));
  }

  /// Rows with no gaps between them.
  host_view(T* first_row, extent size)
      : host_view(first_row, size, size.width * static_cast<std::ptrdiff_t>(sizeof(T))) {}

  /// A writable view is also a read-only one.
  template <typename U, typename = std::enable_if_t<std::is_same_v<const U, T>>>
  host_view(const host_view<U>& other)
      : host_view(other.row(0), other.size(), other.stride_bytes(), other.owner()) {}

  extent size() const { return size_; }
  int width() const { return size_.width; }
  int height() const { return size_.height; }
  bool empty() const { return size_.empty(); }
  std::ptrdiff_t stride_bytes() const { return stride_bytes_; }
  const std::shared_ptr<const void>& owner() const { return owner_; }
  std::size_t row_bytes() const { return static_cast<std::size_t>(size_.width) * sizeof(T); }

  T* row(int y) const {
    using byte = std::conditional_t<std::is_const_v<T>, const char, char>;
    return reinterpret_cast<T*>(reinterpret_cast<byte*>(data_) + y * stride_bytes_);
  }
  T& operator()(int x, int y) const { return row(y)[x]; }

  /// The part of `size` whose top left pixel is (x, y).
  host_view region(int x, int y, extent size) const {
    detail::require_inside(x, y, size, size_);
    return {row(y) + x, size, stride_bytes_, owner_};
  }

private:
  T* data_ = nullptr;
  extent size_;
  std::ptrdiff_t stride_bytes_ = 0;
  std::shared_ptr<const void> owner_;
};

namespace detail {

/// Rows with no gaps between them, in memory that the view keeps alive.
template <typename T>
host_view<T> shared_view(T* first_row, extent size, std::shared_ptr<const void> owner) {
  return {first_row, size, size.width * static_cast<std::ptrdiff_t>(sizeof(T)), std::move(owner)};
}

template <typename T>
void copy_pixels(const host_view<const T>& from, const host_view<T>& to) {
  if (from.empty())
    return;
  const auto row_bytes = static_cast<std::ptrdiff_t>(from.row_bytes());
  if (from.stride_bytes() == row_bytes && to.stride_bytes() == row_bytes)
    std::memcpy(to.row(0), from.row(0), from.size().pixels() * sizeof(T));
  else
    for (int y = 0; y < from.height(); ++y)
      std::memcpy(to.row(y), from.row(y), from.row_bytes());
}

} // namespace detail

/// An image that owns its host memory. Rows have no gaps; copies are deep.
template <typename T>
class host_image {
public:
  using value_type = T;

  host_image() = default;
  explicit host_image(extent size, T value = T()) : size_(detail::checked(size)) {
    if (size.empty())
      return;
    const auto memory = std::make_shared<std::vector<T>>(size.pixels(), value);
    pixels_ = {memory, memory->data()};
  }
  explicit host_image(const host_view<const T>& source) : host_image(source.size()) {
    detail::copy_pixels(source, view());
  }

  host_image(const host_image& other) : host_image(other.size()) { *this = other; }
  host_image(host_image&&) noexcept = default;
  host_image& operator=(host_image&&) noexcept = default;

  /// Between images of one size the memory stays, so views of it see the new pixels.
  host_image& operator=(const host_image& other) {
    if (this == &other)
      return *this;
    if (size() != other.size())
      *this = host_image(other.size());
    std::copy(other.begin(), other.end(), begin());
    return *this;
  }

  extent size() const { return empty() ? extent{} : size_; }
  int width() const { return size().width; }
  int height() const { return size().height; }
  bool empty() const { return pixels_ == nullptr; }

  T* data() { return pixels_.get(); }
  const T* data() const { return pixels_.get(); }
  T* begin() { return data(); }
  T* end() { return data() + size().pixels(); }
  const T* begin() const { return data(); }
  const T* end() const { return data() + size().pixels(); }
  T* row(int y) { return data() + std::ptrdiff_t{y} * size_.width; }
  const T* row(int y) const { return data() + std::ptrdiff_t{y} * size_.width; }
  T& operator()(int x, int y) { return row(y)[x]; }
  const T& operator()(int x, int y) const { return row(y)[x]; }

  host_view<T> view() { return detail::shared_view(data(), size(), pixels_); }
  host_view<const T> view() const { return detail::shared_view(data(), size(), pixels_); }
  operator host_view<T>() & { return view(); }
  operator host_view<const T>() const& { return view(); }

private:
  extent size_;
  std::shared_ptr<T> pixels_; ///< with its views alone
};

/// A grey image of either depth, as files hold them.
using grey_image = std::variant<host_image<std::uint8_t>, host_image<std::uint16_t>>;

} // namespace viennacl_ext

#pragma once

#include <viennacl_ext/core/image.hpp>
#include <viennacl_ext/core/printing.hpp>

#include <cstdint>

namespace viennacl_ext::flow {

using viennacl_ext::operator<<;

/// A flow in 32nds of a pixel (S10.5).
struct alignas(4) fixed_vector {
  std::int16_t x = 0;
  std::int16_t y = 0;
};

enum class buffer_usage { input, output, hint, cost };

inline const char* to_string(buffer_usage usage) {
  return viennacl_ext::detail::name_of(usage, {"input", "output", "hint", "cost"});
}

/// Device memory for a session, from session::create_buffer(). Rows have no gaps.
class session_buffer {
public:
  buffer_usage usage() const { return usage_; }

  /// In elements: the bytes of an input, or the cells of the others.
  extent size() const { return {bytes_.width() / element_bytes_, bytes_.height()}; }
  int element_bytes() const { return element_bytes_; }
  std::size_t bytes() const { return bytes_.size().pixels(); }

  /// Both wait. `count` must be bytes().
  void upload(const void* data, std::size_t count) {
    bytes_.upload({static_cast<const std::uint8_t*>(data), whole(count)});
  }
  void download(void* data, std::size_t count) const {
    bytes_.download({static_cast<std::uint8_t*>(data), whole(count)});
  }

  /// A view for kernels, and for transfers with a stride. `T` has element_bytes().
  template <typename T>
  image<T> as_image() const {
    if (sizeof(T) != static_cast<std::size_t>(element_bytes_))
      throw argument_error(concat("the ", to_string(usage_), " buffer has elements of ",
                                  element_bytes_, " bytes, not ", sizeof(T)));
    return image<T>::wrap(bytes_.context(), bytes_.handle(), size());
  }

private:
  friend class session;

  session_buffer(const context& ctx, buffer_usage usage, extent size, int element_bytes)
      : usage_(usage), element_bytes_(element_bytes),
        bytes_(ctx, {size.width * element_bytes, size.height}) {
    viennacl_ext::detail::fill_memory(ctx, bytes_.handle(), 0, bytes(), 0);
  }

  extent whole(std::size_t count) const {
    if (count != bytes())
      throw argument_error(
          concat("the ", to_string(usage_), " buffer holds ", bytes(), " bytes, not ", count));
    return bytes_.size();
  }

  buffer_usage usage_;
  int element_bytes_;
  image<std::uint8_t> bytes_;
};

} // namespace viennacl_ext::flow

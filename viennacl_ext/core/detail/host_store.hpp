#pragma once

#include <viennacl_ext/core/host_buffer.hpp>
#include <viennacl_ext/core/image.hpp>

#include <memory>
#include <optional>

namespace viennacl_ext::detail {

/// Host memory in which a device parks what it has no room for. Copies are only enqueued, so the
/// device never waits for the host between them.
class host_store {
public:
  explicit host_store(context ctx) : context_(std::move(ctx)) {}
  host_store(const host_store&) = delete;
  host_store& operator=(const host_store&) = delete;
  ~host_store() { release(); }

  /// Grows to at least `bytes`, and then loses its contents.
  void reserve(std::size_t bytes) {
    // More would be slow to pin, and take too much of what the system can page.
    constexpr std::uint64_t most_pinned = 512 << 20;
    if (bytes <= bytes_)
      return;
    release();
    const device_info& device = context_.device();
    if (device.kind == device_kind::cpu)
      require_host_room(bytes);
    if (!device.shares_host_memory && bytes <= std::min(most_pinned, device.max_allocation_bytes))
      pinned_.emplace(context_, bytes, false);
    else
      pageable_.reset(new std::byte[bytes]); // NOLINT(modernize-make-unique): left untouched
    bytes_ = bytes;
  }

  /// Enqueues copying a contiguous image to the byte `offset`.
  template <typename T>
  void put(const image<T>& from, std::size_t offset) {
    transfer(clEnqueueReadBuffer, from, offset);
  }

  /// Enqueues copying it back.
  template <typename T>
  void get(const image<T>& to, std::size_t offset) {
    transfer(clEnqueueWriteBuffer, to, offset);
  }

  /// Waits for the copies, so that the host may use the pixels at `offset`.
  template <typename T>
  host_view<T> await(std::size_t offset, extent size) {
    context_.finish();
    return {reinterpret_cast<T*>(data() + offset), size};
  }

private:
  std::byte* data() const {
    return pinned_ ? static_cast<std::byte*>(pinned_->data()) : pageable_.get();
  }

  template <typename Copy, typename T>
  void transfer(Copy copy, const image<T>& pixels, std::size_t offset) {
    check(copy(context_.queue(), pixels.handle(), CL_FALSE, pixels.offset() * sizeof(T),
               pixels.size().pixels() * sizeof(T), data() + offset, 0, nullptr, nullptr),
          "copy an image between host and device");
  }

  void release() {
    if (pageable_)
      clFinish(context_.queue());
    pinned_.reset();
    pageable_.reset();
    bytes_ = 0;
  }

  context context_;
  std::size_t bytes_ = 0;
  std::optional<pinned_memory> pinned_;
  std::unique_ptr<std::byte[]> pageable_;
};

} // namespace viennacl_ext::detail

#pragma once

#include <viennacl_ext/flow/detail/lattice.hpp>

namespace viennacl_ext::flow::detail {

/// Grey copies of the last two frames. Tiles read them after outputs have been written, and after
/// the call that gave them has returned.
class held_pair {
public:
  explicit held_pair(const mapping& map) : context_(map.ctx()), unpack_(map) {}

  /// In place of the older one.
  void add(const imgproc::frame& given) {
    std::swap(slots_[0], slots_[1]);
    slot& newest = slots_[1];
    newest.held = imgproc::detail::frame_access::moved(
        unpack_.grey(given),
        [&](const auto& samples) { return copied(samples.on_device(), newest.samples); },
        [&](const auto& mask) { return copied(mask.on_device(), newest.mask); });
  }

  const imgproc::frame& first() const { return slots_[0].held; }
  const imgproc::frame& second() const { return slots_[1].held; }

private:
  struct slot {
    buffer samples, mask;
    imgproc::frame held;
  };

  template <typename T>
  image<T> copied(const image<T>& pixels, buffer& memory) const {
    memory.reserve(context_, pixels.size().pixels() * sizeof(T));
    image<T> copy = image<T>::wrap(context_, memory.handle(), pixels.size());
    copy.copy_from(pixels);
    return copy;
  }

  context context_;
  imgproc::detail::frame_unpacker unpack_;
  std::array<slot, 2> slots_;
};

} // namespace viennacl_ext::flow::detail

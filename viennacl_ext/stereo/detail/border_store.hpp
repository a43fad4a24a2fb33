#pragma once

#include <viennacl_ext/core/detail/host_store.hpp>
#include <viennacl_ext/stereo/detail/boundary_exchange.hpp>
#include <viennacl_ext/stereo/detail/strip_plan.hpp>

#include <vector>

namespace viennacl_ext::stereo::detail {

/// The memory of a border_store. A state's size goes by the range, so the slots only grow.
struct border_slots {
  explicit border_slots(context owner) : ctx(std::move(owner)) {}

  context ctx;
  std::vector<buffer> memory;
  viennacl_ext::detail::host_store parked{ctx};
};

/// The path states at the borders of a band's strips, for one pair. Border i is the top of strip i.
///
/// Each pass and direction has a ring of slots on the device: one for each border if they are kept
/// there, else two, and the rest wait on the host.
class border_store {
public:
  border_store(const path_layout& layout, const strips& parts, extent image_size, bool kept)
      : layout_(layout), parts_(parts), size_(image_size), kept_(kept) {
    for (int round = 0; round < layout.rounds; ++round)
      for (int view = 0; view < layout.views; ++view)
        for (direction way : {direction::down, direction::up}) {
          const int count = kept && is_reused(round, way) ? parts.count() + 1 : 2;
          rings_.push_back({round, held_.size(), count, parked_bytes_});
          if (!kept && is_reused(round, way))
            parked_bytes_ += (parts.count() - 1) * state_bytes(round);
          held_.resize(held_.size() + count, -1);
        }
  }

  void plan_memory(memory_plan& need, border_slots& slots) const {
    slots.memory.resize(std::max(slots.memory.size(), held_.size()));
    for (const ring& each : rings_)
      for (int i = 0; i < each.count; ++i)
        need(slots.memory[each.first + i], state_bytes(each.round));
  }

  void start(border_slots& slots) const { slots.parked.reserve(parked_bytes_); }

  /// The paths that enter strip `i` going this way; null at the edge of the image. Waits for them
  /// if they are another band's.
  cl_mem entering(border_slots& slots, boundary_exchange& exchange, int round, int view,
                  direction way, int i) {
    const int border = way == direction::down ? i : i + 1;
    if (row_of(border) == 0 || row_of(border) == size_.height)
      return nullptr;
    const std::size_t slot = slot_of(round, view, way, border);
    if (std::exchange(held_[slot], border) != border) {
      if (is_shared(border))
        state_in(slots, slot, round).upload(exchange.await({round, view, way, row_of(border)}));
      else
        slots.parked.get(state_in(slots, slot, round), parked_at(round, view, way, border));
    }
    return slots.memory[slot].handle();
  }

  /// Where to write the paths that leave strip `i` going this way.
  cl_mem leaving(border_slots& slots, int round, int view, direction way, int i) {
    const std::size_t slot = slot_of(round, view, way, exit_of(way, i));
    held_[slot] = exit_of(way, i);
    return slots.memory[slot].handle();
  }

  /// Posts them for another band, or parks them if they will be wanted after their slot is reused.
  void save(border_slots& slots, boundary_exchange& exchange, int round, int view, direction way,
            int i) {
    const int border = exit_of(way, i);
    const image<cl_uchar> state = state_in(slots, slot_of(round, view, way, border), round);
    if (is_shared(border))
      exchange.post({round, view, way, row_of(border)}, state.download());
    else if (!kept_ && is_reused(round, way))
      slots.parked.put(state, parked_at(round, view, way, border));
  }

private:
  struct ring {
    int round;
    std::size_t first;
    int count;
    std::size_t first_parked; ///< byte
  };

  static int exit_of(direction way, int i) { return way == direction::down ? i + 1 : i; }

  /// Strips are matched from the bottom up, so the last round's upward paths are used at once.
  bool is_reused(int round, direction way) const {
    return way == direction::down || round < layout_.rounds - 1;
  }

  int row_of(int border) const {
    return border == parts_.count() ? parts_.band().end() : parts_[border].first;
  }

  bool is_shared(int border) const { return border == 0 || border == parts_.count(); }

  std::size_t state_bytes(int round) const {
    return layout_.border_size(round, size_.width).pixels();
  }

  const ring& ring_of(int round, int view, direction way) const {
    return rings_[(round * layout_.views + view) * 2 + static_cast<int>(way)];
  }

  std::size_t parked_at(int round, int view, direction way, int border) const {
    return ring_of(round, view, way).first_parked + (border - 1) * state_bytes(round);
  }

  std::size_t slot_of(int round, int view, direction way, int border) const {
    const ring& own = ring_of(round, view, way);
    return own.first + border % own.count;
  }

  image<cl_uchar> state_in(const border_slots& slots, std::size_t slot, int round) const {
    return image<cl_uchar>::wrap(slots.ctx, slots.memory[slot].handle(),
                                 layout_.border_size(round, size_.width));
  }

  path_layout layout_;
  strips parts_;
  extent size_;
  bool kept_;
  std::vector<ring> rings_;
  std::size_t parked_bytes_ = 0;
  std::vector<int> held_; ///< the border in each slot
};

} // namespace viennacl_ext::stereo::detail

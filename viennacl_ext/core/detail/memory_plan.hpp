#pragma once

#include <viennacl_ext/core/image.hpp>

#include <algorithm>
#include <cstdint>
#include <numeric>
#include <vector>

namespace viennacl_ext::detail {

/// The device memory of an algorithm's stages. A stage states its needs once, to an object that
/// either only notes them or also allocates them, so a forecast cannot differ from the fact.
class memory_plan {
public:
  /// Only notes.
  memory_plan() = default;

  /// Also allocates what is not there yet.
  explicit memory_plan(const context& ctx) : context_(&ctx) {}

  /// Returns whether the memory is new.
  bool operator()(buffer& memory, std::size_t bytes) {
    sizes_.push_back(bytes);
    replaces_ |= memory.bytes() > 0 && bytes > memory.bytes();
    return context_ != nullptr && memory.reserve(*context_, bytes);
  }

  template <typename T>
  void operator()(image<T>& pixels, extent size) {
    sizes_.push_back(size.pixels() * sizeof(T));
    replaces_ |= !pixels.empty() && !size.empty() && size != pixels.size();
    if (context_ != nullptr && !size.empty())
      pixels.ensure(*context_, size);
  }

  /// For memory that a stage allocates by itself.
  void note(std::size_t bytes) { sizes_.push_back(bytes); }

  std::uint64_t total() const {
    return std::accumulate(sizes_.begin(), sizes_.end(), std::uint64_t{0});
  }
  std::size_t largest() const {
    return sizes_.empty() ? 0 : *std::max_element(sizes_.begin(), sizes_.end());
  }

  /// The most that is held once both have been allocated. Stages must state their needs in a fixed
  /// order, with a size of 0 for what they can do without.
  memory_plan merged_with(memory_plan other) const {
    other.sizes_.resize(std::max(sizes_.size(), other.sizes_.size()));
    for (std::size_t i = 0; i < sizes_.size(); ++i)
      other.sizes_[i] = std::max(sizes_[i], other.sizes_[i]);
    return other;
  }

  /// Whether allocating this frees memory that is held now, for being of the wrong size.
  bool replaces_memory() const { return replaces_; }

private:
  const context* context_ = nullptr;
  std::vector<std::size_t> sizes_;
  bool replaces_ = false;
};

struct memory_limits {
  std::uint64_t total;
  std::uint64_t largest;

  bool admit(const memory_plan& need) const {
    return need.total() <= total && need.largest() <= largest;
  }
};

/// For a `memory_budget`, or with 0 the default. That leaves room for a second algorithm, or for
/// whatever else uses the device. Of a limited address space it leaves more, as threads that start
/// later take some 70 MB each.
inline memory_limits limits_on(const device_info& device, std::uint64_t budget) {
  return {budget != 0 ? budget
                      : std::min(device.memory_bytes / std::max(device.sharers, 1U) / 2,
                                 device.address_space_bytes / 4),
          device.max_allocation_bytes};
}

} // namespace viennacl_ext::detail

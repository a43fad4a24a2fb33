#pragma once

#include <viennacl_ext/core/detail/host_store.hpp>
#include <viennacl_ext/stereo/detail/planes.hpp>

namespace viennacl_ext::stereo::detail {

/// The winners of both views, between matching and filtering a band: on the device if there is
/// room, else on the host. Rows are counted as in the whole image.
class winner_store {
public:
  explicit winner_store(const context& ctx) : parked_(ctx) {}

  void plan_memory(memory_plan& need, int width, strip rows, bool on_device) {
    kept_.plan_memory(need, {width, on_device ? rows.rows : 0});
  }

  /// For the rows that were planned.
  void start(int width, strip rows, bool on_device) {
    parked_.reserve(on_device ? 0 : 2 * extent{width, rows.rows}.pixels() * sizeof(std::uint32_t));
    width_ = width;
    rows_ = rows;
    on_device_ = on_device;
  }

  /// These two only enqueue.
  void put(int view, strip part, const image<std::uint32_t>& from) {
    if (on_device_)
      kept(view, part).copy_from(from);
    else
      parked_.put(from, offset_of(view, part));
  }

  void get(int view, strip part, image<std::uint32_t>& to) {
    if (on_device_)
      to.copy_from(kept(view, part));
    else
      parked_.get(to, offset_of(view, part));
  }

  /// These two wait.
  void download(int view, strip part, const host_view<std::uint32_t>& to) {
    if (on_device_)
      kept(view, part).download(to);
    else
      viennacl_ext::detail::copy_pixels<std::uint32_t>(parked(view, part), to);
  }

  void upload(int view, strip part, const host_view<const std::uint32_t>& from) {
    if (on_device_)
      kept(view, part).upload(from);
    else
      viennacl_ext::detail::copy_pixels<std::uint32_t>(from, parked(view, part));
  }

private:
  image<std::uint32_t> kept(int view, strip part) {
    return rows_of(kept_[view], {part.first - rows_.first, part.rows});
  }

  host_view<std::uint32_t> parked(int view, strip part) {
    return parked_.await<std::uint32_t>(offset_of(view, part), {width_, part.rows});
  }

  std::size_t offset_of(int view, strip part) const {
    return extent{width_, view * rows_.rows + part.first - rows_.first}.pixels() *
           sizeof(std::uint32_t);
  }

  winners kept_;
  viennacl_ext::detail::host_store parked_;
  int width_ = 0;
  strip rows_{};
  bool on_device_ = false;
};

} // namespace viennacl_ext::stereo::detail

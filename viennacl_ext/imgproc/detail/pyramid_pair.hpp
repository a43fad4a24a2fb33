#pragma once

#include <viennacl_ext/core/detail/mapping.hpp>
#include <viennacl_ext/core/detail/upload_slot.hpp>
#include <viennacl_ext/core/rectangle.hpp>
#include <viennacl_ext/imgproc/frame.hpp>

#include <vector>

namespace viennacl_ext::imgproc::detail {

using viennacl_ext::detail::buffer;
using viennacl_ext::detail::divide_up;
using viennacl_ext::detail::mapping;

/// The grey pyramids of two frames, in slots 0 and 1 of one image. In a slot, level 0 lies on top
/// and the others side by side below it, so that one launch of a filter serves all levels.
class pyramid_pair {
public:
  /// Round each level, repeating its border.
  static constexpr int margin = 8;

  explicit pyramid_pair(const mapping& map)
      : map_(map), program_(map.ctx(), "pyramid",
                            {
                                viennacl_ext::detail::span_source,
#include <viennacl_ext/imgproc/kernels/luma.cl>
                                ,
#include <viennacl_ext/imgproc/kernels/pyramid.cl>
                            },
                            map.span_options().define("MARGIN", margin)) {
  }

  /// For frames of `size`, with levels 0 to `top`. The slots' contents are lost.
  void lay_out(extent size, int top) {
    levels_ = {{0, 0, size}};
    int next_x = 0;
    for (int level = 1; level <= top; ++level) {
      levels_.push_back({next_x, size.height + 2 * margin, halved(levels_.back().size)});
      next_x += levels_.back().size.width + 2 * margin;
    }
    slot_rows_ = size.height + halved(size).height + 4 * margin;
    const int width = viennacl_ext::detail::round_up(std::max(next_x, size.width + 2 * margin), 32);
    pixels_.ensure(map_.ctx(), {width, 2 * slot_rows_});
    viennacl_ext::detail::fill_memory(map_.ctx(), pixels_.handle(), 0,
                                      pixels_.size().pixels() * sizeof(std::uint16_t), 0);
  }

  /// Enqueues building a slot from the part of `source` that starts at (x, y).
  void build(int slot, const frame& source, int x, int y) {
    const format_layout layout = frame_access::layout(source);
    const extent size = size_of(0);
    const rectangle part{x * layout.pixel_bytes, y, {size.width * layout.pixel_bytes, size.height}};
    std::visit(
        [&](const auto& pixels) {
          take(uploads_[slot].part_of(map_.ctx(), pixels, part), layout, slot);
        },
        frame_access::pixels(source));
    for (int level = 1; level < static_cast<int>(levels_.size()); ++level) {
      const image<std::uint16_t> target = with_margin(slot, level);
      halve_(map_.pixels(target.size()), with_margin(slot, level - 1), size_of(level).width,
             size_of(level).height, target);
    }
  }

  const image<std::uint16_t>& pixels() const {
    return pixels_;
  }
  extent size_of(int level) const {
    return levels_[level].size;
  }

  /// The rows of pixels() that hold a slot's levels from `finest` up.
  rectangle rows_of(int slot, int finest) const {
    const int first = levels_[finest].y;
    return {0, slot * slot_rows_ + first, {pixels_.width(), slot_rows_ - first}};
  }

  /// The index in pixels() of a level's top left pixel.
  int origin(int slot, int level) const {
    return (slot * slot_rows_ + levels_[level].y + margin) * pixels_.width() + levels_[level].x +
           margin;
  }

  /// For each slot, the `tone` of kernels/pyramid.cl.
  const buffer& tones() const {
    return tones_;
  }

private:
  static extent halved(extent size) {
    return {divide_up(size.width, 2), divide_up(size.height, 2)};
  }

  image<std::uint16_t> with_margin(int slot, int level) const {
    const rectangle& at = levels_[level];
    return pixels_.region(at.x, slot * slot_rows_ + at.y,
                          {at.size.width + 2 * margin, at.size.height + 2 * margin});
  }

  void take(const image<std::uint8_t>& bytes, format_layout layout, int slot) const {
    const image<std::uint16_t> target = with_margin(slot, 0);
    take_bytes_(map_.pixels(target.size()), bytes, layout.pixel_bytes, layout.red, size_of(0).width,
                size_of(0).height, target, tones_, slot);
  }

  void take(const image<std::uint16_t>& words, format_layout /*layout*/, int slot) const {
    const image<std::uint16_t> target = with_margin(slot, 0);
    const auto [width, height] = words.size();
    extremes_.fill(map_.ctx(), 0);
    find_extremes_(map_.pixels({32, height}), words, width, height, extremes_);
    take_words_(map_.pixels(target.size()), words, extremes_, width, height, target, tones_, slot);
  }

  mapping map_;
  program program_;
  kernel take_bytes_ = program_["take_bytes"];
  kernel find_extremes_ = program_["find_extremes"];
  kernel take_words_ = program_["take_words"];
  kernel halve_ = program_["halve"];
  buffer extremes_{map_.ctx(), 4 * sizeof(cl_int)};
  buffer tones_{map_.ctx(), 4 * sizeof(cl_int)};
  std::array<viennacl_ext::detail::upload_slot, 2> uploads_;
  std::vector<rectangle> levels_; ///< where each starts in a slot, margin included
  int slot_rows_ = 0;
  image<std::uint16_t> pixels_;
};

} // namespace viennacl_ext::imgproc::detail

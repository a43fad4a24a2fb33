#pragma once

#include <viennacl_ext/imgproc/detail/frame_unpacker.hpp>
#include <viennacl_ext/stereo/detail/pair_checks.hpp>
#include <viennacl_ext/stereo/detail/planes.hpp>

#include <array>
#include <optional>
#include <tuple>

namespace viennacl_ext::stereo::detail {

using imgproc::detail::frame_unpacker;

/// Uploads rows of a pair, makes them grey, patches its masked pixels, and scales and blurs it into
/// the planes that matching reads, which are alike for all bit depths.
class preprocessor {
public:
  /// Masked pixels are patched from up to this many rows away.
  static constexpr int halo = 2;

  explicit preprocessor(mapping map) : map_(std::move(map)) {}

  /// For `rows` rows at a time.
  void plan_memory(memory_plan& need, const frame& left, const frame& right, int rows) {
    const extent size{left.size().width, rows};
    const std::size_t bytes = size.pixels() * left.bits() / 8;
    for (std::size_t side = 0; side < 2; ++side) {
      unpack_[side].plan_memory(need, side == 0 ? left : right, rows);
      need(planes_of(side).blurred, size);
      need(planes_of(side).guide, size);
    }
    need(patched_, left.has_mask() || right.has_mask() ? bytes : 0);
    need(used_bits_, sizeof(cl_uint));
  }

  /// A `depth` of 0 is that of these rows, which is found on the device.
  const prepared_pair& operator()(const frame& left, const frame& right, strip part, int depth) {
    if (left.bits() == 8)
      prepare(fetch<std::uint8_t>(left, right, part), depth == 0 ? 8 : depth);
    else
      prepare(fetch<std::uint16_t>(left, right, part), depth);
    return pair_;
  }

  /// Waits, and gives the bits that any unmasked pixel in these rows of a 16-bit pair has set.
  cl_uint used_bits(const frame& left, const frame& right, strip part) {
    gather_bits(fetch<std::uint16_t>(left, right, part));
    return image<cl_uint>::wrap(map_.ctx(), used_bits_.handle(), {1, 1}).download()(0, 0);
  }

  /// As in prepare_planes of kernels/preprocess.cl.
  static int depth_of(cl_uint used_bits) {
    int depth = 8;
    while (used_bits >> depth != 0)
      ++depth;
    return depth;
  }

private:
  /// Built when the first pair of this pixel type arrives.
  template <typename T>
  struct typed_stage {
    explicit typed_stage(const mapping& map)
        : built(map.ctx(), "stereo_preprocess",
                {
                    viennacl_ext::detail::span_source,
                    conventions_source,
#include <viennacl_ext/stereo/kernels/preprocess.cl>
                },
                map.span_options().define("PIXEL", sizeof(T) == 1 ? "uchar" : "ushort")) {
    }

    program built;
    kernel find_used_bits = built["find_used_bits"];
    kernel patch_masked = built["patch_masked"];
    kernel prepare_planes = built["prepare_planes"];
  };

  template <typename T>
  struct device_pair {
    std::array<image<T>, 2> pixels;
    std::array<image<std::uint8_t>, 2> masks;
  };

  template <typename T>
  typed_stage<T>& stage_for() {
    auto& stage = std::get<std::optional<typed_stage<T>>>(stages_);
    return stage ? *stage : stage.emplace(map_);
  }

  prepared_image& planes_of(std::size_t side) {
    return side == 0 ? pair_.left : pair_.right;
  }

  template <typename T>
  device_pair<T> fetch(const frame& left, const frame& right, strip part) {
    device_pair<T> fetched;
    for (std::size_t side = 0; side < 2; ++side) {
      const frame& given = side == 0 ? left : right;
      const frame grey = unpack_[side].grey(rows_of(given, part));
      fetched.pixels[side] = imgproc::detail::device_samples<T>(grey).view();
      fetched.masks[side] = grey.mask().on_device().view();
    }
    return fetched;
  }

  template <typename T>
  void gather_bits(const device_pair<T>& given) {
    const extent size = given.pixels[0].size();
    const int items = map_.for_cpu() ? 1 : 128;
    used_bits_.fill(map_.ctx(), 0);
    for (std::size_t side = 0; side < 2; ++side)
      stage_for<T>().find_used_bits({{items, size.height}, items}, given.pixels[side],
                                    given.masks[side], size.width, used_bits_);
  }

  template <typename T>
  void prepare(const device_pair<T>& given, int depth) {
    const typed_stage<T>& stage = stage_for<T>();
    const extent size = given.pixels[0].size();
    if (depth == 0)
      gather_bits(given);
    for (std::size_t side = 0; side < 2; ++side) {
      const image<std::uint8_t>& mask = given.masks[side];
      prepared_image& planes = planes_of(side);
      planes.masked = !mask.empty();
      planes.rightwards = side == 0 ? 1 : -1;
      image<T> patched;
      if (planes.masked) {
        patched = image<T>::wrap(map_.ctx(), patched_.handle(), size);
        stage.patch_masked(map_.pixels(size), given.pixels[side], mask, size.width, size.height,
                           patched);
      }
      stage.prepare_planes(map_.spans(size), planes.masked ? patched : given.pixels[side], mask,
                           size.width, size.height, depth, used_bits_, cl_int{side == 1},
                           planes.blurred, planes.guide);
    }
  }

  mapping map_;
  std::tuple<std::optional<typed_stage<std::uint8_t>>, std::optional<typed_stage<std::uint16_t>>>
      stages_;
  std::array<frame_unpacker, 2> unpack_{frame_unpacker(map_), frame_unpacker(map_)};
  buffer patched_, used_bits_;
  prepared_pair pair_;
};

} // namespace viennacl_ext::stereo::detail

#pragma once

#include <viennacl_ext/core/upload_slot.hpp>
#include <viennacl_ext/stereo/detail/planes.hpp>
#include <viennacl_ext/stereo/input.hpp>

#include <array>
#include <optional>
#include <tuple>

namespace viennacl_ext::stereo::detail {

/// Checks a pair, brings it to the device and turns it into planes of one depth.
class intake {
public:
  explicit intake(mapping map) : map_(std::move(map)) {}

  const prepared_pair& operator()(const input& left, const input& right, int input_bits) {
    check_pair(left, right);
    if (input_bits > left.bits())
      throw argument_error(
          concat("input_bits is ", input_bits, " but the images have only ", left.bits()));
    if (left.bits() == 8)
      prepare<std::uint8_t>({&left, &right}, input_bits == 0 ? 8 : input_bits);
    else
      prepare<std::uint16_t>({&left, &right}, input_bits);
    return pair_;
  }

private:
  /// Built when the first pair of this pixel type arrives.
  template <typename T>
  struct typed_stage {
    explicit typed_stage(const mapping& map)
        : built(map.ctx(), "stereo_intake",
                {
                    viennacl_ext::detail::span_source,
                    conventions_source,
#include <viennacl_ext/stereo/kernels/intake.cl>
                },
                map.span_options().define("PIXEL", sizeof(T) == 1 ? "uchar" : "ushort")) {
    }

    program built;
    kernel find_used_bits = built["find_used_bits"];
    kernel patch_masked = built["patch_masked"];
    kernel prepare_planes = built["prepare_planes"];
    image<T> patched;
  };

  template <typename T>
  image<T> on_device(const borrowed_image<T>& pixels, viennacl_ext::detail::upload_slot& slot) {
    if (pixels.size().empty())
      return {};
    return pixels.on_device != nullptr ? pixels.on_device->region(0, 0, pixels.size())
                                       : slot.send(map_.ctx(), pixels.on_host);
  }

  /// A `depth` of 0 is found on the device.
  template <typename T>
  void prepare(const std::array<const input*, 2>& inputs, int depth) {
    auto& stage = std::get<std::optional<typed_stage<T>>>(stages_);
    if (!stage)
      stage.emplace(map_);
    const context& ctx = map_.ctx();
    const extent size = inputs[0]->size();

    std::array<image<T>, 2> pixels;
    std::array<image<std::uint8_t>, 2> masks;
    for (std::size_t side = 0; side < 2; ++side) {
      pixels[side] =
          on_device(std::get<borrowed_image<T>>(input_access::pixels(*inputs[side])), slots_[side]);
      masks[side] = on_device(input_access::mask(*inputs[side]), mask_slots_[side]);
    }
    if (depth == 0) {
      used_bits_.reserve(ctx, sizeof(cl_uint));
      used_bits_.fill(ctx, 0);
      const int items = map_.for_cpu() ? 1 : 128;
      for (std::size_t side = 0; side < 2; ++side)
        stage->find_used_bits({{items, size.height}, items}, pixels[side], masks[side], size.width,
                              used_bits_);
    }

    for (std::size_t side = 0; side < 2; ++side) {
      prepared_image& planes = side == 0 ? pair_.left : pair_.right;
      planes.blurred.ensure(ctx, size);
      planes.guide.ensure(ctx, size);
      planes.masked = !masks[side].empty();
      planes.rightwards = side == 0 ? 1 : -1;
      if (planes.masked) {
        stage->patched.ensure(ctx, size);
        stage->patch_masked(map_.pixels(size), pixels[side], masks[side], size.width, size.height,
                            stage->patched);
      }
      stage->prepare_planes(map_.spans(size), planes.masked ? stage->patched : pixels[side],
                            masks[side], size.width, size.height, depth, used_bits_,
                            cl_int{side == 1}, planes.blurred, planes.guide);
    }
  }

  mapping map_;
  std::tuple<std::optional<typed_stage<std::uint8_t>>, std::optional<typed_stage<std::uint16_t>>>
      stages_;
  std::array<viennacl_ext::detail::upload_slot, 2> slots_, mask_slots_;
  buffer used_bits_;
  prepared_pair pair_;
};

} // namespace viennacl_ext::stereo::detail

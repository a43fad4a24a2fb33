#pragma once

#include <viennacl_ext/core/detail/download_slot.hpp>
#include <viennacl_ext/core/detail/side_queue.hpp>
#include <viennacl_ext/stereo/detail/thumbnail_findings.hpp>
#include <viennacl_ext/stereo/sgm.hpp>

#include <numeric>

namespace viennacl_ext::stereo::detail {

/// The sizes of a survey's work on a pair.
struct thumbnail_layout {
  static constexpr extent largest{256, 1024};
  /// Vertical offsets are tried up to this many thumbnail rows either way.
  static constexpr int most_rows_down = 12;
  static constexpr int patches = 100, patch_radius = 5;

  extent full;
  int factor =
      std::max({1, divide_up(full.width, largest.width), divide_up(full.height, largest.height)});
  extent size{std::max(1, full.width / factor), std::max(1, full.height / factor)};

  /// How far from its thumbnail's match a patch is looked for, in full-size pixels.
  int reach() const { return factor + 3; }
  int searched_rows() const { return 2 * reach() + 1; }
  /// Whole spans of the CPU's kernels.
  int searched_columns() const { return round_up(2 * reach(), 16); }

  /// The thumbnails have masked rows above and below, so that a shifted view keeps its size.
  extent with_margins() const { return {size.width, size.height + 2 * most_rows_down}; }

  std::size_t count_bytes() const {
    return histogram_bins * sizeof(cl_uint) + size.height * sizeof(thumbnail_row_counts);
  }
  std::size_t correlation_bytes() const { return sizeof(correlation) * patches * searched_rows(); }
  static std::size_t patch_bytes() { return patches * sizeof(cl_int[3]); }

  /// On the device, apart from the matcher and uploads: two thumbnails with masks, and the bins.
  std::uint64_t own_bytes() const {
    return with_margins().pixels() * 2 * (sizeof(cl_ushort) + 1) +
           size.pixels() * sizeof(cl_short) + count_bytes() + correlation_bytes() + patch_bytes();
  }

  /// Enough for that and for matching the thumbnails whole, in any variant.
  std::uint64_t ample_bytes(const device_info& device) const {
    constexpr int padding = 32, bytes_per_cost = 7, scratch_per_core = 1 << 20;
    return own_bytes() +
           extent{size.width + padding, size.height + padding}.pixels() * thumbnail_disparities *
               bytes_per_cost +
           (device.kind == device_kind::cpu ? device.compute_units : 1) * scratch_per_core;
  }
};

/// Stricter than usual: a hole costs nothing here, but a wrong match widens the range. Eight paths
/// would find the same ranges, in half as much time again.
inline sgm_params thumbnail_params(kernel_variant variant = kernel_variant::automatic,
                                   std::uint64_t memory_budget = 0) {
  sgm_params prm(preset::fast);
  prm.min_disparity = thumbnail_min_disparity;
  prm.disparities = thumbnail_disparities;
  prm.uniqueness = 15;
  prm.speckle_size = 40;
  prm.speckle_tolerance = 1;
  prm.variant = variant;
  prm.memory_budget = memory_budget;
  return prm;
}

/// The device's share of a survey: shrinks a pair, matches the thumbnails, and follows patches at
/// full size. Only counts and correlations come back.
class thumbnail_matcher {
public:
  thumbnail_matcher(const context& ctx, kernel_variant variant)
      : queue_(ctx), map_(queue_.ctx(), variant), match_(queue_.ctx(), thumbnail_params(variant)) {}

  void start(const frame& left, const frame& right, std::uint64_t memory_budget) {
    check_pair(left, right);
    started_.reset();
    lay_out(left.size());
    pair_views pair{{left, right}};
    share_budget(pair, memory_budget);
    queue_.follow_main();
    for_each_band(pair, 0, [&](strip band, const std::array<window, 2>& windows) {
      for (std::size_t side = 0; side < 2; ++side)
        shrink(windows[side], band, thumbnails_[side]);
    });
    match_thumbnails(pair, 0);
    follow_patches(pair, 0);
    started_.emplace(std::move(pair));
  }

  thumbnail_findings finish() {
    if (!started_)
      throw argument_error("no survey has been started");
    pair_views pair = std::move(*started_);
    started_.reset();
    thumbnail_findings level = findings(0);
    if (is_trusted(level))
      return level;

    int best = 0;
    double best_share = level.matched_share;
    const int furthest = std::min(thumbnail_layout::most_rows_down, layout_.size.height / 4);
    for (int rows_down = -furthest; rows_down <= furthest; ++rows_down)
      if (rows_down != 0) {
        match_thumbnails(pair, rows_down);
        if (const double share = matched_share(); share > best_share)
          std::tie(best, best_share) = std::pair(rows_down, share);
      }
    if (best == 0)
      return level;
    match_thumbnails(pair, best);
    follow_patches(pair, best);
    return findings(best);
  }

private:
  static constexpr int reliable_confidence = 64;
  /// Of a pair that stays on the host, in thumbnail rows.
  static constexpr int band_rows = 8;

  struct thumbnail {
    image<std::uint16_t> pixels;
    image<std::uint8_t> mask;
  };

  /// Some rows of an image on the device.
  struct window {
    frame grey;
    cl_int2 rows; ///< the first and the end

    const image<std::uint8_t>& mask() const { return grey.mask().on_device(); }
  };

  struct pair_views {
    std::array<frame, 2> given;
    bool in_bands = false;
    std::optional<std::array<window, 2>> whole{};
  };

  struct kernels {
    kernel shrink, count_matches, choose_patches, follow_patches;
  };

  /// Whether the rows need not be shifted: much has matched, or patches bear the matches out.
  static bool is_trusted(const thumbnail_findings& found) {
    constexpr double ample_share = 0.4, fair_share = 0.1;
    constexpr std::size_t ample_patches = thumbnail_layout::patches / 4;
    return found.matched_share >= ample_share ||
           (found.matched_share >= fair_share && found.patch_disparities.size() >= ample_patches &&
            found.vertical_offset <= 0.5 * found.factor);
  }

  const context& ctx() const { return map_.ctx(); }

  /// Built when the first pair of this depth arrives.
  const kernels& kernels_for(int bits) {
    std::optional<kernels>& kept = kernels_[bits / 16];
    if (kept)
      return *kept;
    const program built(ctx(), "stereo_survey",
                        {
                            viennacl_ext::detail::span_source,
                            conventions_source,
#include <viennacl_ext/stereo/kernels/survey.cl>
                        },
                        map_.span_options()
                            .define("PIXEL", bits == 8 ? "uchar" : "ushort")
                            .define("SUM", bits == 8 ? "uint" : "ulong")
                            .define("MIN_DISPARITY", thumbnail_min_disparity)
                            .define("BINS", histogram_bins)
                            .define("RELIABLE_CONFIDENCE", reliable_confidence)
                            .define("PATCHES", thumbnail_layout::patches)
                            .define("RADIUS", thumbnail_layout::patch_radius));
    return kept.emplace(kernels{built["shrink"], built["count_matches"], built["choose_patches"],
                                built["follow_patches"]});
  }

  void lay_out(extent size) {
    if (size == layout_.full)
      return;
    layout_ = {};
    const thumbnail_layout wanted{size};
    for (thumbnail& each : thumbnails_) {
      each.pixels.ensure(ctx(), wanted.with_margins());
      each.mask.ensure(ctx(), wanted.with_margins());
      const std::size_t pixels = wanted.with_margins().pixels();
      viennacl_ext::detail::fill_memory(ctx(), each.pixels.handle(), 0, pixels * sizeof(cl_ushort),
                                        0);
      viennacl_ext::detail::fill_memory(ctx(), each.mask.handle(), 0, pixels, 0);
    }
    bins_.ensure(ctx(), wanted.size);
    counts_.resize(ctx(), wanted.count_bytes());
    correlations_.resize(ctx(), wanted.correlation_bytes());
    patches_.reserve(ctx(), thumbnail_layout::patch_bytes());
    layout_ = wanted;
  }

  int halo() const {
    return layout_.reach() + thumbnail_layout::patch_radius;
  }

  /// Frames are uploaded and made grey whole if that leaves ample room, and else in bands.
  void share_budget(pair_views& pair, std::uint64_t memory_budget) {
    const std::uint64_t row_bytes =
        frame_unpacker::row_bytes(pair.given[0]) + frame_unpacker::row_bytes(pair.given[1]);
    const device_info& device = ctx().device();
    const std::uint64_t budget = memory_budget != 0 ? memory_budget : default_budget(device);
    int rows = layout_.full.height;
    pair.in_bands = row_bytes > 0 && (row_bytes * rows + layout_.ample_bytes(device) > budget ||
                                      row_bytes * rows > device.max_allocation_bytes);
    if (pair.in_bands)
      rows = std::min(rows, band_rows * layout_.factor + 2 * halo());
    beside_matcher_ = layout_.own_bytes() + row_bytes * rows;
    match_.set_params(
        thumbnail_params(map_.variant(), budget > beside_matcher_ ? budget - beside_matcher_ : 1));
  }

  window fetch(const pair_views& pair, std::size_t side, int first_row, int end_row) {
    const int height = layout_.full.height;
    const int first = std::clamp(first_row, 0, height - 1);
    const int end = std::clamp(end_row, first + 1, height);
    const auto for_this_queue = [&](const auto& pixels) -> std::decay_t<decltype(pixels)> {
      if (pixels.is_on_device())
        return queue_.view_of(pixels.on_device());
      return pixels;
    };
    const frame rows = imgproc::detail::frame_access::moved(
        rows_of(pair.given[side], {first, end - first}), for_this_queue, for_this_queue);
    return {unpack_[side].grey(rows), {{first, end}}};
  }

  /// Calls `work(band, windows)` for bands of full-size rows that cover the left image. The right
  /// window lies `shift` rows lower.
  template <typename Work>
  void for_each_band(pair_views& pair, int shift, Work work) {
    const int height = layout_.full.height;
    if (!pair.in_bands) {
      if (!pair.whole)
        pair.whole = {fetch(pair, 0, 0, height), fetch(pair, 1, 0, height)};
      return work(strip{0, height}, *pair.whole);
    }
    const int rows = band_rows * layout_.factor;
    for (int first = 0; first < height; first += rows)
      work(strip{first, std::min(rows, height - first)},
           std::array{fetch(pair, 0, first - halo(), first + rows + halo()),
                      fetch(pair, 1, first + shift - halo(), first + shift + rows + halo())});
  }

  template <typename T>
  image<T> shifted(const image<T>& with_margins, int rows_down = 0) const {
    return with_margins.region(0, thumbnail_layout::most_rows_down + rows_down, layout_.size);
  }

  void shrink(const window& from, strip band, const thumbnail& to) {
    const int first = band.first / layout_.factor;
    const int end = std::min(divide_up(band.end(), layout_.factor), layout_.size.height);
    const extent part{layout_.size.width, std::max(end - first, 0)};
    imgproc::detail::visit_device_samples(from.grey, [&](const auto& pixels) {
      kernels_for(from.grey.bits())
          .shrink(map_.pixels(part), pixels, from.mask(), layout_.full.width, from.rows,
                  layout_.factor, first, part, shifted(to.pixels), shifted(to.mask));
    });
  }

  /// The items that share a row in the small kernels.
  int row_items() const {
    return map_.for_cpu() ? 1 : 32;
  }

  void match_thumbnails(const pair_views& pair, int rows_down) {
    const auto& [left, right] = thumbnails_;
    const auto mask_of = [&](std::size_t side, int shift) {
      return pair.given[side].has_mask() || shift != 0 ? shifted(thumbnails_[side].mask, shift)
                                                       : image<std::uint8_t>();
    };
    try {
      match_({shifted(left.pixels), mask_of(0, 0)},
             {shifted(right.pixels, rows_down), mask_of(1, rows_down)}, matched_);
    } catch (const budget_error& refusal) {
      const std::uint64_t needed = refusal.needed_bytes() + beside_matcher_;
      throw budget_error(concat("a survey of ", layout_.full, " pixels needs a memory budget of ",
                                needed, " bytes"),
                         needed);
    }
    counts_.on_device.fill(ctx(), 0);
    kernels_for(pair.given[0].bits())
        .count_matches({{row_items(), layout_.size.height}, row_items()}, matched_.disparity,
                       matched_.confidence, shifted(left.pixels), shifted(left.mask),
                       shifted(right.pixels), shifted(right.mask), layout_.size.width, bins_,
                       counts_.on_device);
    counts_.start_download();
  }

  void follow_patches(pair_views& pair, int rows_down) {
    const kernels& own = kernels_for(pair.given[0].bits());
    const int shift = rows_down * layout_.factor;
    own.choose_patches({thumbnail_layout::patches, row_items()}, bins_, layout_.size,
                       counts_.on_device, layout_.factor, patches_);
    // The patches of a pair with fewer rows than a block lie below it, in no band.
    if (layout_.full.height < layout_.factor)
      correlations_.on_device.fill(ctx(), 0);
    for_each_band(pair, shift, [&](strip band, const std::array<window, 2>& windows) {
      const window &left = windows[0], &right = windows[1];
      imgproc::detail::visit_device_samples(left.grey, [&](const auto& left_pixels) {
        using sample = typename std::decay_t<decltype(left_pixels)>::value_type;
        own.follow_patches(
            {{layout_.searched_rows(), thumbnail_layout::patches}, row_items()}, left_pixels,
            left.mask(), left.rows, imgproc::detail::device_samples<sample>(right.grey),
            right.mask(), right.rows, layout_.full.width, cl_int2{{band.first, band.end()}},
            patches_, shift, layout_.reach(), layout_.searched_columns(), correlations_.on_device);
      });
    });
    correlations_.start_download();
  }

  double matched_share() const {
    const auto* rows =
        reinterpret_cast<const thumbnail_row_counts*>(counts_.await<cl_uint>() + histogram_bins);
    cl_uint reliable = 0, left_textured = 0, right_textured = 0;
    for (int y = 0; y < layout_.size.height; ++y) {
      reliable += rows[y].reliable;
      left_textured += rows[y].left_textured;
      right_textured += rows[y].right_textured;
    }
    return static_cast<double>(reliable) / std::max(std::min(left_textured, right_textured), 1U);
  }

  thumbnail_findings findings(int rows_down) const {
    constexpr std::size_t least_patches = 5;
    thumbnail_findings found{layout_.full, layout_.factor, matched_share()};
    const cl_uint* histogram = counts_.await<cl_uint>();
    found.up_to_bin.resize(histogram_bins);
    std::partial_sum(histogram, histogram + histogram_bins, found.up_to_bin.begin());

    const int shift = rows_down * layout_.factor, rows = layout_.searched_rows();
    const correlation* by_row = correlations_.await<correlation>();
    std::vector<double> offsets;
    for (int i = 0; i < thumbnail_layout::patches; ++i)
      if (const auto patch = follow_patch(by_row + i * rows, rows)) {
        offsets.push_back(std::abs(shift + patch->row - layout_.reach()));
        found.patch_disparities.push_back(patch->disparity);
      }
    std::sort(offsets.begin(), offsets.end());
    found.vertical_offset =
        offsets.size() >= least_patches ? offsets[offsets.size() / 2] : std::abs(shift);
    return found;
  }

  viennacl_ext::detail::side_queue queue_;
  mapping map_;
  sgm match_;
  std::array<std::optional<kernels>, 2> kernels_;
  std::array<frame_unpacker, 2> unpack_{frame_unpacker(map_), frame_unpacker(map_)};

  thumbnail_layout layout_;
  std::uint64_t beside_matcher_ = 0; ///< bytes on the device
  std::optional<pair_views> started_;
  std::array<thumbnail, 2> thumbnails_;
  result matched_;
  image<cl_short> bins_;
  buffer patches_;
  viennacl_ext::detail::download_slot counts_, correlations_;
};

} // namespace viennacl_ext::stereo::detail

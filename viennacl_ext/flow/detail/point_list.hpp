#pragma once

#include <viennacl_ext/flow/detail/lattice.hpp>
#include <viennacl_ext/flow/detail/lucas_kanade.hpp>
#include <viennacl_ext/flow/point.hpp>

namespace viennacl_ext::flow::detail {

/// The points on the device, in the order of their ids, and the kernels that move and replenish
/// them.
class point_list {
public:
  explicit point_list(const mapping& map) : map_(map), program_(build(map)) {}

  static program build(const mapping& map) {
    constexpr int items_of_patch = 32, most_items_of_list = 256, grey_level_of_pyramid = 257;
    return map.group_program(
        "flow_points", most_items_of_list,
        {
            span_source,
            lattice_source,
            lucas_kanade_source,
#include <viennacl_ext/flow/kernels/point_cells.cl>
            ,
#include <viennacl_ext/flow/kernels/track_points.cl>
            ,
#include <viennacl_ext/flow/kernels/corners.cl>
        },
        lucas_kanade_options<std::uint16_t>(
            map.span_options().define("MARGIN", pyramid_pair::margin),
            {map.for_cpu() ? 1 : items_of_patch, /*is_weighted=*/true, grey_level_of_pyramid}));
  }

  /// For pyramids of a new shape, with levels up to `top`.
  void lay_out(const pyramid_pair& pyramids, int top) {
    host_image<lattice> levels({top + 1, 1});
    for (int level = 0; level <= top; ++level)
      levels(level, 0) = frame_pair{pyramids, 0}.lattice_at(level);
    levels_ = image<lattice>(map_.ctx(), levels);
  }

  /// Those that hold points come first.
  const image<tracked_point>& slots() const {
    return points_;
  }

  /// These two wait for the device.
  std::vector<tracked_point> download() const {
    std::vector<tracked_point> points(points_.width());
    if (!points.empty())
      points_.download({points.data(), points_.size()});
    points.erase(std::partition_point(points.begin(), points.end(),
                                      [](const tracked_point& each) { return each.id != 0; }),
                 points.end());
    return points;
  }
  std::int64_t last_id() const {
    return last_id_.download()(0, 0);
  }

  /// Replaces the points, and leaves room for so many corners. Waits.
  void assign(std::vector<tracked_point> points, std::int64_t last_id, int corners) {
    const auto given = std::count_if(points.begin(), points.end(),
                                     [](const tracked_point& each) { return each.is_given != 0; });
    points.resize(std::max<std::size_t>(points.size(), given + corners));
    points_.ensure(map_.ctx(), {static_cast<int>(points.size()), 1});
    if (!points.empty())
      points_.upload({points.data(), points_.size()});
    last_id_.upload({&last_id, {1, 1}});
  }

  /// Enqueues tracking the points along the `nodes`, which a first frame lacks, and then adding
  /// corners of the second frame until there are as many as `prm` asks for.
  void advance(const frame_pair& frames, const node_set* nodes, const point_params& prm) {
    const context& ctx = map_.ctx();
    const cell_grid cells(frames.pyramids.size_of(0), prm.corners);
    const int slots = points_.width(), cell_count = cells.columns * cells.rows;
    if (slots == 0)
      return;
    moved_.reserve(ctx, slots * sizeof(tracked_point));
    links_.reserve(ctx, slots * sizeof(cl_int));
    stays_.reserve(ctx, slots);
    heads_.reserve(ctx, cell_count * sizeof(cl_int));
    corners_.reserve(ctx, cell_count * sizeof(cl_int2));
    bins_.reserve(ctx, cell_count);

    const auto coverage = [&](int direction) {
      return frames.is_masked(direction) ? frames.coverage() : nullptr;
    };
    heads_.fill(ctx, 0);
    if (nodes != nullptr)
      track_(launch_shape::groups(slots), frames.pixels(), levels_.handle(), frames.first_slot,
             coverage(0), coverage(1), nodes->shape, nodes->nodes,
             static_cast<float>(prm.backward_tolerance), points_.handle(), cells, moved_, heads_,
             links_);
    else
      moved_.fill(ctx, 0);
    if (prm.corners > 0)
      find_corners_(launch_shape::groups({cells.columns, cells.rows}), frames.pixels(),
                    levels_.handle(), 1 - frames.first_slot, coverage(1), cells, heads_, corners_);
    else
      corners_.fill(ctx, 0);
    thin_out_(map_.independent(std::max(slots, cell_count)), cells, heads_, links_, moved_, slots,
              corners_, bins_, stays_);
    list_(launch_shape::groups(1), moved_, stays_, slots, corners_, bins_, cell_count, prm.corners,
          last_id_.handle(), points_.handle());
  }

private:
  struct cell_grid {
    /// Thinning takes about a third of the corners, and of the rest the weakest may then be left.
    static constexpr double cells_per_corner = 2;
    static constexpr int least_half_side = 4;

    cell_grid(extent frame, int corners) {
      const double area = static_cast<double>(frame.pixels()) / cells_per_corner;
      const double exact = corners > 0 ? std::sqrt(area / corners) : 0;
      side = 2 * std::max(static_cast<int>(exact / 2), least_half_side);
      columns = divide_up(frame.width, side);
      rows = divide_up(frame.height, side);
    }

    cl_int columns, rows, side;
  };

  mapping map_;
  program program_;
  kernel track_ = program_["track_points"];
  kernel find_corners_ = program_["find_corners"];
  kernel thin_out_ = program_["thin_out"];
  kernel list_ = program_["list_points"];
  image<lattice> levels_;
  image<tracked_point> points_;
  image<std::int64_t> last_id_{map_.ctx(), {1, 1}};
  buffer moved_, links_, stays_, heads_, corners_, bins_;
};

} // namespace viennacl_ext::flow::detail

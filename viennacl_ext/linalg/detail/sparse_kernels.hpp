#pragma once
/// \file
/// The host's side of kernels/sparse.cl.

#include <viennacl_ext/linalg/detail/sparse_operand.hpp>

namespace viennacl_ext::linalg::detail {

/// Of y = alpha D (A x - b) + beta y + gamma x. `b` and the diagonal D are dense, or null.
template <typename T>
struct product_terms {
  T alpha = 1, beta = 0, gamma = 0;
  cl_mem b = nullptr, scales = nullptr;
};

/// Several vectors, each so many elements after the last.
struct vector_block {
  cl_int count = 1;
  cl_long x_step = 0, y_step = 0;
};

/// `y` overlaps neither the matrix nor `x`, whose stride is positive.
template <typename T>
class sparse_kernels {
public:
  explicit sparse_kernels(const context& ctx) : map_(ctx) {}

  const context& ctx() const { return map_.ctx(); }

  /// Waits.
  cl_long longest_row(const buffer& starts, cl_long rows) const {
    longest_.fill(ctx(), 0);
    find_longest_(map_.groups(map_.reducing_groups(rows)), starts, rows, longest_);
    return downloaded<cl_uint>(ctx(), longest_, 1).front();
  }

  /// Waits, and notes in `a` what saves launches in each product with it.
  void prepare(sparse_operand<T>& a) const {
    const cl_long mean = a.entries / std::max<cl_long>(a.rows, 1);
    const cl_long longest = longest_row(a.starts, a.rows);
    a.is_even =
        longest <= (map_.on_cpu() ? cpu_tile : std::max(longest_short_row, most_unevenness * mean));
    if (a.is_even)
      return;
    buffer found;
    find_tiles(a, found);
    a.tile_rows = found;
  }

  /// Returns how many partial sums of x . A x it leaves in `partials`, which may be none.
  int multiply(const vector_operand<T>& y, const sparse_operand<T>& a, const vector_operand<T>& x,
               const product_terms<T>& terms = {}, cl_mem partials = nullptr,
               vector_block block = {}) {
    const factors scalars{terms.alpha, terms.beta, terms.gamma};
    const auto launch = [&](const kernel& product, cl_long groups, const auto&... own) {
      product(map_.groups(groups), a.starts, a.columns, a.values, a.rows, x.memory, x.layout,
              y.memory, y.layout, scalars, terms.b, terms.scales, own...);
    };
    if (block.count == 1 && (a.is_even || a.entries <= few_entries)) {
      // A small matrix waits on its longest chain of loads rather than on the memory's speed.
      const bool is_small = a.entries < map_.busy_groups() * tile();
      const cl_uint lanes = map_.lanes_for(long_rows_, a.entries / a.rows,
                                           is_small ? lane_entries / 2 : lane_entries);
      const auto groups = static_cast<int>(
          map_.on_cpu() ? map_.reducing_groups(a.rows + a.entries)
                        : std::min(divide_up<cl_long>(a.rows * lanes, long_rows_.group_items()),
                                   map_.busy_groups()));
      if (lanes == 1)
        launch(short_rows_, groups, partials);
      else
        launch(long_rows_, groups, partials, lanes);
      return groups;
    }

    const bool is_prepared = a.tile_rows.bytes() > 0;
    if (!is_prepared)
      find_tiles(a, tile_rows_);
    const buffer& tile_rows = is_prepared ? a.tile_rows : tile_rows_;
    const cl_long tiles = tiles_of(a);
    carries_.reserve(ctx(), tiles * block.count * sizeof(T));
    launch(block.count == 1 ? tiles_ : tiles_by_several_, tiles, tile(), tile_rows, block.count,
           cl_long2{{block.x_step, block.y_step}}, carries_);
    add_carries_(
        map_.groups(divide_up<cl_long>(tiles - 1, map_.on_cpu() ? cpu_tile : tiles_.group_items()),
                    block.count),
        a.starts, tile(), tiles, tile_rows, carries_, terms.alpha, terms.scales, block.y_step,
        y.memory, y.layout);
    return 0;
  }

private:
  /// As product_factors in kernels/sparse.cl.
  struct factors {
    T alpha, beta, gamma, unused = 0;
  };

  /// A GPU's item takes so many places of a tile. An odd number spreads them over the memory banks.
  static constexpr int chunk = 7;
  static constexpr cl_long cpu_tile = 1 << 15;
  /// Rows are even if the longest is short, or no more than so many times the mean.
  static constexpr cl_long longest_short_row = 64, most_unevenness = 4;
  /// What each of a row's lanes should have to do at least.
  static constexpr int lane_entries = 6;
  /// So few take less time than finding tiles, however they are spread.
  static constexpr cl_long few_entries = 512;

  cl_long tile() const { return map_.on_cpu() ? cpu_tile : chunk * tiles_.group_items(); }
  cl_long tiles_of(const sparse_operand<T>& a) const {
    return divide_up(a.rows + a.entries, tile());
  }

  void find_tiles(const sparse_operand<T>& a, buffer& tile_rows) const {
    const cl_long tiles = tiles_of(a);
    tile_rows.reserve(ctx(), (tiles + 1) * sizeof(cl_uint));
    find_tiles_(map_.tasks(tiles + 1), a.starts, a.rows, tile(), tiles, tile_rows);
  }

  pack_mapping<T> map_;
  program program_ = map_.build("sparse",
                                {
                                    compressed_rows_source,
#include <viennacl_ext/linalg/kernels/sparse.cl>
                                },
                                build_options().define("CHUNK", chunk));
  kernel short_rows_ = program_["multiply_short_rows"];
  kernel long_rows_ = program_["multiply_long_rows"];
  kernel find_longest_ = program_["find_longest_row"];
  kernel find_tiles_ = program_["find_tiles"];
  kernel tiles_ = program_["multiply_tiles"];
  kernel tiles_by_several_ = program_["multiply_tiles_by_several"];
  kernel add_carries_ = program_["add_carries"];
  buffer longest_{ctx(), sizeof(cl_uint)};
  buffer tile_rows_, carries_;
};

} // namespace viennacl_ext::linalg::detail

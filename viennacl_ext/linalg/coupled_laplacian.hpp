#pragma once

#include <viennacl_ext/linalg/scaled_sum.hpp>

#include <optional>

namespace viennacl_ext::linalg {

/// The matrix-free operator (A u)ᵢ = Bᵢ uᵢ + Σ wᵢⱼ (uᵢ - uⱼ) over the four neighbours of each cell
/// of a grid, where uᵢ is a pair of unknowns and Bᵢ a symmetric 2x2 block. Vectors hold the pairs
/// row after row. It relaxes its own systems, and linalg::cg accepts it.
template <typename T>
class coupled_laplacian {
public:
  /// An empty operator, to be given a size and weights later.
  explicit coupled_laplacian(const context& ctx) : map_(ctx) {}

  /// Leaves the weights undefined. Allocates only to grow.
  void resize(extent size) {
    const std::size_t cells = viennacl_ext::detail::checked(size).pixels();
    viennacl_ext::detail::require_between<std::size_t>("the number of cells", cells, 1, 1 << 30);
    size_ = {};
    blocks_.resize(map_.ctx(), 3 * cells);
    links_.resize(map_.ctx(), 2 * cells);
    if (relax_tiles_)
      spare_.resize(map_.ctx(), 2 * cells);
    size_ = size;
  }

  /// For each cell, the xx, xy and yy of its block. Write them in place, after resize().
  viennacl::vector_base<T>& blocks() { return sized(blocks_); }

  /// For each cell, the weights that join it to the next in its row and to the one below. Those of
  /// edges that leave the grid are ignored.
  viennacl::vector_base<T>& links() { return sized(links_); }

  std::size_t size1() const { return 2 * size_.pixels(); }
  std::size_t size2() const { return size1(); }

  /// y = A x; the two may overlap.
  void apply(const viennacl::vector_base<T>& x, viennacl::vector_base<T>& y) const {
    const detail::vector_operand<T> out = writable(y);
    const detail::safe_input<T> in(usable(x), out);
    launch(apply_, size_, in.memory, in.layout, out.memory, out.layout);
  }

  void diagonal(viennacl::vector_base<T>& result) const {
    const detail::vector_operand<T> out = writable(result);
    launch(diagonal_, size_, out.memory, out.layout);
  }

  /// Enqueues sweeps of red-black successive over-relaxation, which bring `x` nearer to the
  /// solution of A x = b if A is positive definite. `omega` lies between 0 and 2.
  void relax(const viennacl::vector_base<T>& b, viennacl::vector_base<T>& x, int sweeps,
             double omega) const {
    if (!(omega > 0 && omega < 2))
      throw argument_error(concat("omega must lie between 0 and 2, not ", omega));
    viennacl_ext::detail::require_between("the number of sweeps", sweeps, 0, 1 << 30);
    const detail::vector_operand<T> unknown = writable(x);
    const detail::safe_input<T> known(usable(b), unknown);
    if (relax_tiles_)
      return relax_in_tiles(known, unknown, 2 * static_cast<cl_uint>(sweeps),
                            static_cast<T>(omega));
    for (int sweep = 0; sweep < sweeps; ++sweep)
      for (const cl_uint colour : {0, 1})
        launch(relax_, {detail::divide_up(size_.width, 2), size_.height}, known.memory,
               known.layout, unknown.memory, unknown.layout, static_cast<T>(omega), colour);
  }

private:
  /// In cells. A tile's unknowns fill 16 KiB.
  static constexpr extent tile{64, 32};
  static constexpr int tile_halo = 5, tile_items = 256;

  /// Nothing where a tile would not fit a work-group's registers and local memory.
  std::optional<kernel> tiled_kernel() const {
    if (sizeof(T) > sizeof(float) || relax_.group_items() != tile_items)
      return std::nullopt;
    const kernel built = map_.build_exactly(tile_items, "coupled_tiles",
                                            {
                                                source,
#include <viennacl_ext/linalg/kernels/coupled_tiles.cl>
                                            },
                                            build_options()
                                                .define("TILE_WIDTH", tile.width)
                                                .define("TILE_HEIGHT", tile.height)
                                                .define("TILE_HALO", tile_halo))["relax_tiles"];
    return built.fits_device() ? std::optional(built) : std::nullopt;
  }

  /// Tiles read what others write, so launches go to the spare vector and back.
  void relax_in_tiles(const detail::safe_input<T>& known, const detail::vector_operand<T>& unknown,
                      cl_uint half_sweeps, T omega) const {
    const detail::vector_operand<T> spare(*spare_);
    const launch_shape tiles =
        map_.groups(detail::divide_up(size_.width, tile.width - 2 * tile_halo),
                    detail::divide_up(size_.height, tile.height - 2 * tile_halo));
    for (cl_uint done = 0; done < half_sweeps;)
      for (const auto& [from, to] : {std::pair(&unknown, &spare), {&spare, &unknown}}) {
        const cl_uint end = std::min(done + tile_halo, half_sweeps);
        (*relax_tiles_)(tiles, blocks_.handle(), links_.handle(), size_.width, size_.height,
                        known.memory, known.layout, from->memory, from->layout, to->memory,
                        to->layout, omega, done, end);
        done = end;
      }
  }

  viennacl::vector_base<T>& sized(const detail::own_vector<T>& weights) const {
    if (size_.empty())
      throw argument_error("the operator has no size yet: call resize() first");
    static_cast<void>(map_.ctx().viennacl()); // which is handed out with them
    return *weights;
  }

  detail::vector_operand<T> usable(const detail::vector_operand<T>& vector) const {
    return map_.checked(vector, size1());
  }

  detail::vector_operand<T> writable(const detail::vector_operand<T>& vector) const {
    detail::require_apart(vector, {blocks_.handle(), links_.handle()});
    return usable(vector);
  }

  template <typename... Arguments>
  void launch(const kernel& work, extent cells, const Arguments&... arguments) const {
    work(map_.elementwise(static_cast<cl_long>(cells.pixels()) * map_.pack()), blocks_.handle(),
         links_.handle(), size_.width, size_.height, arguments...);
  }

  static constexpr std::string_view source =
#include <viennacl_ext/linalg/kernels/coupled_laplacian.cl>
      ;

  detail::pack_mapping<T> map_;
  program program_ = map_.build("coupled_laplacian", {source});
  kernel apply_ = program_["apply_coupled"];
  kernel diagonal_ = program_["coupled_diagonal"];
  kernel relax_ = program_["relax_coupled"];
  std::optional<kernel> relax_tiles_ = tiled_kernel();
  extent size_;
  detail::own_vector<T> blocks_, links_, spare_;
};

} // namespace viennacl_ext::linalg

R"CL(
// Relaxes a coupled Laplacian by several half-sweeps in one launch, on a GPU. A group keeps a
// tile's unknowns in local memory, and an item the equations of two columns of ITEM_ROWS cells in
// registers. Each half-sweep spoils one more cell at the tile's rim, so tiles overlap by TILE_HALO.

#define TILE_PAIRS (TILE_WIDTH / 2)
#define ITEM_ROWS (TILE_HEIGHT * TILE_PAIRS / ITEMS)

typedef struct {
  real4 links;
  real2 known, steps; // omega over the diagonal
  real xy;
} cell_equations;

// Even and odd columns lie apart, so that neighbouring items use neighbouring banks.
typedef struct {
  real2 at[2][TILE_HEIGHT][TILE_PAIRS];
} tile_unknowns;

// `colour` is a constant. A tile's corner has colour 0.
INLINE void relax_tile(__local tile_unknowns* tile, const cell_equations equations[ITEM_ROWS][2],
                       int pair, int top, real omega, int colour) {
#pragma unroll
  for (int j = 0; j < ITEM_ROWS; ++j) {
    const int odd = (j + colour) % 2, row = top + j;
    const cell_equations e = equations[j][odd];
    const real2 known = e.known + e.links.x * tile->at[1 - odd][row][GREATER(pair - 1 + odd, 0)] +
                        e.links.y * tile->at[1 - odd][row][LESSER(pair + odd, TILE_PAIRS - 1)] +
                        e.links.z * tile->at[odd][GREATER(row - 1, 0)][pair] +
                        e.links.w * tile->at[odd][LESSER(row + 1, TILE_HEIGHT - 1)][pair];
    real2 own = tile->at[odd][row][pair];
    own.x += e.steps.x * (known.x - e.xy * own.y) - omega * own.x;
    own.y += e.steps.y * (known.y - e.xy * own.x) - omega * own.y;
    tile->at[odd][row][pair] = own;
  }
}

// Does the half-sweeps from `first` up to `end`, at most TILE_HALO of them.
__kernel GROUP_SIZE(ITEMS, 1) void relax_tiles(WEIGHTS, VECTOR(b), VECTOR(from), VECTOR(to),
                                               real omega, uint first, uint end) {
  __local tile_unknowns tile;
  const int pair = get_local_id(0) % TILE_PAIRS, top = get_local_id(0) / TILE_PAIRS * ITEM_ROWS;
  const int x = get_group_id(0) * (TILE_WIDTH - 2 * TILE_HALO) - TILE_HALO + 2 * pair;
  const int y = get_group_id(1) * (TILE_HEIGHT - 2 * TILE_HALO) - TILE_HALO + top;

  // Cells beyond the grid copy the nearest, and nothing inside is linked to them.
  cell_equations equations[ITEM_ROWS][2];
#pragma unroll
  for (int i = 0; i < 2 * ITEM_ROWS; ++i) {
    const int column = clamp(x + i % 2, 0, (int)width - 1);
    const int row = clamp(y + i / 2, 0, (int)height - 1);
    const long cell = (long)row * width + column;
    const stencil s = stencil_at(PASS_WEIGHTS, column, row);
    const cell_equations own = {s.links, pair_at(PASS_VECTOR(b), cell), omega / (real2)(s.xx, s.yy),
                                s.xy};
    equations[i / 2][i % 2] = own;
    tile.at[i % 2][top + i / 2][pair] = pair_at(PASS_VECTOR(from), cell);
  }

  for (uint done = first; done < end; ++done) {
    barrier(CLK_LOCAL_MEM_FENCE);
    if (done % 2 == 0)
      relax_tile(&tile, equations, pair, top, omega, 0);
    else
      relax_tile(&tile, equations, pair, top, omega, 1);
  }

#pragma unroll
  for (int i = 0; i < 2 * ITEM_ROWS; ++i) {
    const uint column = x + i % 2, row = y + i / 2;
    if ((uint)(2 * pair + i % 2 - TILE_HALO) < TILE_WIDTH - 2 * TILE_HALO &&
        (uint)(top + i / 2 - TILE_HALO) < TILE_HEIGHT - 2 * TILE_HALO && column < width &&
        row < height)
      put_pair(PASS_VECTOR(to), (long)row * width + column, tile.at[i % 2][top + i / 2][pair]);
  }
}
)CL"

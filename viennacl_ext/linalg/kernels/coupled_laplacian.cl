R"CL(
// A grid's Laplacian on two unknowns a cell, which a 2x2 block couples. An item takes a cell.

typedef WIDENED(REAL, 2) real2;

#define WEIGHTS __global const real *blocks, __global const real2 *links, uint width, uint height
#define PASS_WEIGHTS blocks, links, width, height

INLINE real2 pair_at(VECTOR(x), long cell) {
  return (real2)(ELEMENT(x, 2 * cell), ELEMENT(x, 2 * cell + 1));
}

INLINE void put_pair(VECTOR(x), long cell, real2 value) {
  ELEMENT(x, 2 * cell) = value.x;
  ELEMENT(x, 2 * cell + 1) = value.y;
}

// A cell's two rows of the matrix.
typedef struct {
  real xx, xy, yy; // its own block, with the links added to the diagonal
  real4 links;     // left, right, up and down; 0 where there is no cell
} stencil;

INLINE stencil stencil_at(WEIGHTS, uint column, uint row) {
  const long cell = (long)row * width + column;
  const real4 own =
      (real4)(column > 0 ? links[cell - 1].x : 0, column + 1 < width ? links[cell].x : 0,
              row > 0 ? links[cell - width].y : 0, row + 1 < height ? links[cell].y : 0);
  const real total = (own.x + own.y) + (own.z + own.w);
  const stencil found = {blocks[3 * cell] + total, blocks[3 * cell + 1],
                         blocks[3 * cell + 2] + total, own};
  return found;
}

// The neighbours' unknowns times their links.
INLINE real2 pull_on(stencil s, VECTOR(x), uint width, uint height, uint column, uint row) {
  const long cell = (long)row * width + column;
  return s.links.x * pair_at(PASS_VECTOR(x), cell - (column > 0)) +
         s.links.y * pair_at(PASS_VECTOR(x), cell + (column + 1 < width)) +
         s.links.z * pair_at(PASS_VECTOR(x), row > 0 ? cell - width : cell) +
         s.links.w * pair_at(PASS_VECTOR(x), row + 1 < height ? cell + width : cell);
}

__kernel GROUP_SIZE(ITEMS, 1) void apply_coupled(WEIGHTS, VECTOR(x), VECTOR(y)) {
  FOR_MY_STEPS (cell, width * height, 1) {
    const uint column = (uint)cell % width, row = (uint)cell / width;
    const stencil s = stencil_at(PASS_WEIGHTS, column, row);
    const real2 own = pair_at(PASS_VECTOR(x), cell);
    put_pair(PASS_VECTOR(y), cell,
             (real2)(s.xx * own.x + s.xy * own.y, s.xy * own.x + s.yy * own.y) -
                 pull_on(s, PASS_VECTOR(x), width, height, column, row));
  }
}

__kernel GROUP_SIZE(ITEMS, 1) void coupled_diagonal(WEIGHTS, VECTOR(diagonal)) {
  FOR_MY_STEPS (cell, width * height, 1) {
    const stencil s = stencil_at(PASS_WEIGHTS, (uint)cell % width, (uint)cell / width);
    put_pair(PASS_VECTOR(diagonal), cell, (real2)(s.xx, s.yy));
  }
}

// Over-relaxes the cells of one colour of a chessboard, each cell's unknowns one after the other.
__kernel GROUP_SIZE(ITEMS, 1) void relax_coupled(WEIGHTS, VECTOR(b), VECTOR(x), real omega,
                                                 uint colour) {
  const uint per_row = (width + 1) / 2;
  FOR_MY_STEPS (i, per_row * height, 1) {
    const uint row = (uint)i / per_row, column = (uint)i % per_row * 2 + (row + colour) % 2;
    if (column >= width)
      continue;
    const long cell = (long)row * width + column;
    const stencil s = stencil_at(PASS_WEIGHTS, column, row);
    const real2 known =
        pair_at(PASS_VECTOR(b), cell) + pull_on(s, PASS_VECTOR(x), width, height, column, row);
    real2 own = pair_at(PASS_VECTOR(x), cell);
    own.x += omega * ((known.x - s.xy * own.y) / s.xx - own.x);
    own.y += omega * ((known.y - s.xy * own.x) / s.yy - own.y);
    put_pair(PASS_VECTOR(x), cell, own);
  }
}
)CL"

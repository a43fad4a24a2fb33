R"CL(
// The list of points, and the square cells over the frame by which their neighbours are found. Each
// cell has a linked list of the points in it: `heads` and `links` hold an index plus 1, or 0.

typedef struct {
  long id; // 0 in a slot without a point
  float2 place, motion;
  int age, is_given;
} tracked_point;

typedef struct {
  int columns, rows;
  int side; // in full-size pixels; even
} cell_grid;

INLINE int2 cell_at(cell_grid cells, float2 place) {
  return (int2)(clamped((int)place.x / cells.side, 0, cells.columns - 1),
                clamped((int)place.y / cells.side, 0, cells.rows - 1));
}

INLINE int cell_index(cell_grid cells, int2 cell) {
  return cell.y * cells.columns + cell.x;
}

// Whether a mask, if the frame has one, hides any of a level's pixel.
INLINE bool is_masked(lattice l, __global const ushort* coverage, int slot, int x, int y) {
  return coverage && coverage[own_origin(l, slot) + y * l.pitch + x] < USHRT_MAX;
}
)CL"

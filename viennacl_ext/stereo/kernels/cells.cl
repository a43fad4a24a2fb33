R"CL(
// The ambiguity check works on cells of CELL x CELL pixels, and compares the images mostly by their
// horizontal gradients, which alone tell one disparity from another.
//
// Cells are counted from the top of the whole image, so planes that start lower begin `phase` rows
// into their grid. Pixels and cells beyond an edge repeat the nearest.

#define CELL_PIXELS (CELL * CELL)

// In a plane of blurred levels.
#define GREY_LEVEL 256
// A ramp of one grey level a pixel gives this gradient.
#define GRADIENT_ONE 32
// Steeper ones are cut off, so that sums of products fit.
#define STEEPEST 1023

typedef struct {
  int width, height; // of the planes
  int phase;
  int columns, rows; // of cells
} cell_grid;

INLINE int gradient_between(int before, int after) {
  return GREATER(-STEEPEST, LESSER((after >> 4) - (before >> 4), STEEPEST));
}

// The blurred levels of a cell, and of a column to either side.
typedef struct {
  int at[CELL][CELL + 2];
} cell_levels;

// Of the cell whose first pixel is (x, y). `rightwards` is -1 if the plane is mirrored.
INLINE void load_cell(IMAGE(const ushort, blurred), cell_grid grid, int x, int y, int rightwards,
                      cell_levels* levels) {
#pragma unroll
  for (int j = 0; j < CELL; ++j) {
    __global const ushort* row = CLAMPED_ROW(blurred, y + j, grid.height);
#pragma unroll
    for (int i = 0; i < CELL + 2; ++i)
      levels->at[j][i] = row[clamped_index(x + (i - 1) * rightwards, grid.width)];
  }
}

// What the left cell at (x, y) matches at this disparity.
INLINE void load_matched(IMAGE(const ushort, right), cell_grid grid, int x, int y, int disparity,
                         cell_levels* levels) {
  load_cell(PASS_IMAGE(right), grid, matched_column(x, disparity, grid.width), y, -1, levels);
}

// Pixels are counted row by row.
INLINE int gradient_of(const cell_levels* levels, int pixel) {
  return gradient_between(levels->at[pixel / CELL][pixel % CELL],
                          levels->at[pixel / CELL][pixel % CELL + 2]);
}
)CL"

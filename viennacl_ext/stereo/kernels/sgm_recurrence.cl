R"CL(
// The arithmetic of semi-global matching that both of its mappings share.
//
// Along a path, L(d) = cost(d) + min(L'(d), L'(d ± 1) + P1, min L' + P2) - min L', where L' belongs
// to the pixel before. Costs are at most MAX_COST and P2 at most 255 - MAX_COST, so L fits a byte.
// A P2 of 0 gives L = cost, which is how a path starts.
//
// Two opposite paths are a family, and their L are added in a byte that saturates. Family 0 runs
// along rows, 1 along columns, 2 down to the right and 3 down to the left.

// Costs have four bits: cutting them off there loses no accuracy, and halves what a GPU reads.
// Disparities that only pad the range cost the most, which keeps them from affecting the others.
#define MAX_COST 15

typedef struct {
  int min_disparity;
  int disparities;
  int gradient_limit;
  int neutral; // where either pixel is masked or outside its image
} cost_params;

typedef struct {
  int p1_along_rows;
  int p1_across_rows;
  int p1_nearer_below; // across rows, where the lower pixel has the larger disparity
  int p2;
  int p2_at_edges;
} path_params;

// How far x moves as a path of a family other than 0 goes one row down.
INLINE int slant_of(int family) {
  return family == 1 ? 0 : family == 2 ? 1 : -1;
}

// P2 between two pixels of a guide: depth tends to jump where intensity does.
INLINE uint jump_penalty(path_params prm, int a, int b) {
  const uint halving_contrast = 6;
  const uint contrast = LESSER(GREATER(a - b, b - a), 255);
  return GREATER(prm.p2 * halving_contrast / (halving_contrast + contrast), (uint)prm.p2_at_edges);
}

// What a first pass adds to a cost, given by how much its sum lost to the pixel's best.
#define FEEDBACK(T, loss) LESSER(((loss) + (T)8) >> 4, (T)8)

// The rows to aggregate, of planes that may hold more. The paths that cross the strip's top or
// bottom can be continued from, and handed on to, border rows: for each family but 0 and each
// column, L as `disparities` bytes.
typedef struct {
  int first;
  int rows;
} strip;

INLINE ulong border_index(int family, int x, int width, int disparities) {
  return ((ulong)(family - 1) * width + x) * disparities;
}
)CL"

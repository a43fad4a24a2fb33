R"CL(
// A model for linalg::least_squares, with a cell of a flow as an observation. The unknowns of x and
// then those of y are the motion at the middle and, if there are six, its change with a cell's
// place, which runs from -1 to 1 at most.

#define MODEL_PARAMETERS IMAGE(const float2, vectors), int columns, float2 middle, float per_cell
#define MODEL_ARGUMENTS PASS_IMAGE(vectors), columns, middle, per_cell
#define TERMS (UNKNOWNS / 2)

INLINE void observe(normal_sums* sums, long i, const real* x, MODEL_PARAMETERS) {
  const int column = (uint)i % columns, row = (uint)i / columns;
  const float2 seen = ROW(vectors, row)[column];
  const float2 place = ((float2)(column, row) - middle) * per_cell;
  const real terms[3] = {1, place.x, place.y};
#pragma unroll
  for (int axis = 0; axis < 2; ++axis) {
    real jacobian[UNKNOWNS] = {0};
    real residual = axis == 0 ? -seen.x : -seen.y;
#pragma unroll
    for (int term = 0; term < TERMS; ++term) {
      jacobian[axis * TERMS + term] = terms[term];
      residual += x[axis * TERMS + term] * terms[term];
    }
    add_row(sums, jacobian, residual, isfinite(seen.x) && isfinite(seen.y));
  }
}
)CL"

R"CL(
// What all kernels of the flow share. Matching works on a lattice of nodes, each in the middle of
// stride x stride pixels of one level of the pyramids, and lengths are in that level's pixels.
// Direction 0 goes from the first frame to the second and 1 back. Arrays of nodes hold the rows of
// direction 0 and then those of direction 1.

typedef struct {
  int columns, rows;
  int stride, level;
  int width, height; // of the level
  int pitch;         // of the pyramids
  int first, second; // the index of the level's top left pixel in each frame's pyramid
} lattice;

typedef struct {
  float2 match;        // the best candidate, refined
  float2 flow;         // what the fill made of the matches around
  float4 slope;        // of the flow: its change with x, then with y
  float trust;         // in the match, from 0 to 1
  float guide;         // the brightness
  float scatter;       // of the matches that the flow was fitted to
  float extrapolation; // the distance to their middle, in nodes
} node;

// Thresholds of brightness are in the steps of an 8-bit image.
#define GREY_STEP (1.0f / 257)

INLINE int own_origin(lattice l, int direction) {
  return direction == 0 ? l.first : l.second;
}

// OpenCL's own fmin(), round() and the like are calls on some CPU drivers.
INLINE float clamped_float(float value, float low, float high) {
  return GREATER(low, LESSER(value, high));
}

INLINE int rounded(float value) {
  return (int)(value + (value < 0 ? -0.5f : 0.5f));
}

INLINE float magnitude(float2 v) {
  return native_sqrt(squared(v));
}

// Of a private vector. With a constant `i`, that stays in registers.
#define ELEMENT(pack, i) ((float*)&(pack))[i]

INLINE float sum_of_eight(float8 values) {
  const float4 half_sums = values.lo + values.hi;
  return (half_sums.x + half_sums.z) + (half_sums.y + half_sums.w);
}

#if SPAN == 1

INLINE float8 eight_pixels(__global const ushort* first) {
  return (float8)(first[0], first[1], first[2], first[3], first[4], first[5], first[6], first[7]);
}

#else

typedef struct __attribute__((packed, may_alias)) {
  ushort8 pixels;
} pixel_run;

INLINE float8 eight_pixels(__global const ushort* first) {
  return CONVERTED(float8, CONVERTED(int8, ((__global const pixel_run*)first)->pixels));
}

#endif

// Of the nearest node that there is.
INLINE int node_index(lattice l, int direction, int column, int row) {
  return (direction * l.rows + clamped(row, 0, l.rows - 1)) * l.columns +
         clamped(column, 0, l.columns - 1);
}

INLINE float2 node_centre(lattice l, int column, int row) {
  return (float2)(column, row) * (float)l.stride + 0.5f * (l.stride - 1);
}

// The column and row of the node nearest to a point.
INLINE int2 node_at(lattice l, float2 point) {
  const float2 cell = (point + 0.5f) / (float)l.stride;
  return (int2)((int)clamped_float(cell.x, 0, l.columns - 1),
                (int)clamped_float(cell.y, 0, l.rows - 1));
}

INLINE float2 change_over(float4 slope, float2 step) {
  return slope.lo * step.x + slope.hi * step.y;
}

// A point of one level in the pixels of another, which are `scale` times as small.
INLINE float2 rescaled(float2 point, float scale) {
  return (point + 0.5f) * scale - 0.5f;
}

// How many pixels of `to` make one of `from`, along an axis.
INLINE float ratio_of_levels(lattice from, lattice to) {
  return (float)(1 << from.level) / (1 << to.level);
}

INLINE bool lies_inside(lattice l, float2 point, float border) {
  return point.x >= border && point.y >= border && point.x <= l.width - 1 - border &&
         point.y <= l.height - 1 - border;
}

// Marks a cell of the outputs as having no flow. Only the vectors are always wanted.
INLINE void write_unknown(IMAGE(float2, vectors), IMAGE(uchar, costs), IMAGE(uchar, occlusion),
                          int column, int row) {
  ROW(vectors, row)[column] = NAN;
  if (costs)
    ROW(costs, row)[column] = 255;
  if (occlusion)
    ROW(occlusion, row)[column] = 0;
}

// In a launch over the rows of both directions.
#define DIRECTION(l, y) ((y) >= (l).rows)
#define NODE_ROW(l, y) ((y)-DIRECTION(l, y) * (l).rows)
)CL"

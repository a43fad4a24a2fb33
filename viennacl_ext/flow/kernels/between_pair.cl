R"CL(
// What the interpolator's kernels share. A frame is held as a `colour` for each pixel, and a flow
// as a vector for each cell of CELL x CELL pixels, all in rows without gaps. Direction 0 leads from
// the first frame to the second, and 1 back.

#if CHANNELS == 1
typedef float colour;
#define FROM_FLOAT4(value) (value).x
#define BRIGHTNESS(value) (value)
#else
typedef float4 colour;
#define FROM_FLOAT4(value) (value)
#define BRIGHTNESS(value) (((value).x + (value).y + (value).z) * (1.0f / 3))
#endif

// What holds for the pair as a whole.
typedef struct {
  float4 gain, offset; // take the first frame's light to the second's
  float2 drift;        // the mean forward flow
  float level;         // of grey: the samples' worth of one step of an 8-bit frame
  int is_cut;
} pair_survey;

#define PAIR                                                                                       \
  int2 size, __global const colour *first, __global const colour *second,                          \
      __global const float2 *forward, __global const float2 *backward
#define PASS_PAIR size, first, second, forward, backward
#define FRAME(direction) ((direction) ? second : first)
#define FLOW(direction) ((direction) ? backward : forward)

// PoCL calls its floor() rather than inlining it.
INLINE int rounded_down(float value) {
  const int whole = (int)value;
  return whole - (value < whole);
}

INLINE int2 cells_of(int2 size) {
  return (size + CELL - 1) / CELL;
}

// Of the nearest element of an image.
INLINE int index_of(int2 size, int x, int y) {
  return clamped_index(y, size.y) * size.x + clamped_index(x, size.x);
}

INLINE bool is_inside(int2 size, float2 point) {
  return point.x >= -0.5f && point.y >= -0.5f && point.x < size.x - 0.5f && point.y < size.y - 0.5f;
}

INLINE float2 centre_of(int x, int y) {
  return (float2)(x, y) * CELL + 0.5f * (CELL - 1);
}

INLINE int2 cell_at(float2 point) {
  const float2 place = (point + 0.5f) * (1.0f / CELL);
  return (int2)(rounded_down(place.x), rounded_down(place.y));
}

INLINE float2 flow_at(__global const float2* flow, int2 size, float2 point) {
  const int2 cell = cell_at(point);
  return flow[index_of(cells_of(size), cell.x, cell.y)];
}

INLINE colour bilinear(__global const colour* frame, int2 size, float2 point) {
  const int x = rounded_down(point.x), y = rounded_down(point.y);
  const colour a = frame[index_of(size, x, y)], b = frame[index_of(size, x + 1, y)];
  const colour c = frame[index_of(size, x, y + 1)], d = frame[index_of(size, x + 1, y + 1)];
  const colour upper = a + (point.x - x) * (b - a), lower = c + (point.x - x) * (d - c);
  return upper + (point.y - y) * (lower - upper);
}

INLINE float size_of_change(colour change) {
  const colour each = MAGNITUDE(change);
  return BRIGHTNESS(each);
}

// What the change of light does not explain, in the second frame's light.
INLINE colour residual(__global const pair_survey* survey, colour in_first, colour in_second) {
  return in_second - (FROM_FLOAT4(survey->gain) * in_first + FROM_FLOAT4(survey->offset));
}

// Its size in grey levels, halfway between the two lights.
INLINE float mismatch(__global const pair_survey* survey, colour in_first, colour in_second) {
  return size_of_change(residual(survey, in_first, in_second)) /
         (survey->level * 0.5f * (1 + BRIGHTNESS(FROM_FLOAT4(survey->gain))));
}

// Between a point of the frame where `direction` starts and the one that `move` takes it to.
INLINE float mismatch_along(PAIR, __global const pair_survey* survey, int direction, float2 point,
                            float2 move) {
  return mismatch(survey, bilinear(first, size, direction ? point + move : point),
                  bilinear(second, size, direction ? point : point + move));
}

// Falls from 1 as two vectors differ, and is a half at `tolerance`.
INLINE float agreement(float2 one, float2 other, float tolerance) {
  return tolerance * tolerance / (tolerance * tolerance + squared(one - other));
}

// The forward-backward check, from 0 to 1. The way back may miss by some pixels, and by a share of
// its length.
#define ROUND_TRIP_PIXELS 1.0f
#define ROUND_TRIP_SHARE 0.05f
INLINE float consistency(PAIR, int direction, float2 point, float2 move) {
  if (!is_inside(size, point + move))
    return 0;
  return agreement(move, -flow_at(FLOW(!direction), size, point + move),
                   ROUND_TRIP_PIXELS + ROUND_TRIP_SHARE * sqrt(squared(move)));
}

// An item takes a pixel, which has `step` samples in `given`.
__kernel void load_frame(IMAGE(const SAMPLE, given), int step, int2 size,
                         __global colour* restrict frame) {
  FOR_MY_PIXELS (size.x, size.y) {
    __global const SAMPLE* pixel = ROW(given, y) + x * step;
#if CHANNELS == 1
    frame[y * size.x + x] = pixel[0];
#else
    frame[y * size.x + x] = (float4)(pixel[0], pixel[1], pixel[2], CHANNELS > 3 ? pixel[3] : 0);
#endif
  }
}
)CL"

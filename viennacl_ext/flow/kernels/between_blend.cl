R"CL(
// Makes the new frame from the paths. An item takes a pixel.

// Of Keys's cubic. A bilinear sample would make each new frame softer than its neighbours.
#define SHARPNESS 0.6f

INLINE colour cubic_along(__global const colour* row, int4 columns, float4 weights) {
  return weights.x * row[columns.x] + weights.y * row[columns.y] + weights.z * row[columns.z] +
         weights.w * row[columns.w];
}

INLINE colour bicubic(__global const colour* frame, int2 size, float2 point) {
  const int x = rounded_down(point.x), y = rounded_down(point.y);
  const int4 columns = (int4)(clamped_index(x - 1, size.x), clamped_index(x, size.x),
                              clamped_index(x + 1, size.x), clamped_index(x + 2, size.x));
  const float4 across = cubic_weights(point.x - x, SHARPNESS),
               down = cubic_weights(point.y - y, SHARPNESS);
  return down.x * cubic_along(frame + index_of(size, 0, y - 1), columns, across) +
         down.y * cubic_along(frame + index_of(size, 0, y), columns, across) +
         down.z * cubic_along(frame + index_of(size, 0, y + 1), columns, across) +
         down.w * cubic_along(frame + index_of(size, 0, y + 2), columns, across);
}

// How surely a frame shows the point that has this `move`. It does if its own flow there is the
// same, within some pixels and a share of the length; else another surface covers the point.
#define SAME_SURFACE_PIXELS 3.0f
#define SAME_SURFACE_SHARE 0.2f
#define LEAST_VISIBILITY 0.01f
#define HIDDEN 1e-3f // the factor beyond the frame, and on an overlay
#define SLIGHT 0.2f  // in pixels: a sample may lean so far towards an overlay
INLINE float visibility(__global const float2* flow, __global const uchar* overlay, int2 size,
                        float2 point, float2 move) {
  const int left = rounded_down(point.x + SLIGHT), right = rounded_down(point.x + 1 - SLIGHT);
  const int top = rounded_down(point.y + SLIGHT), bottom = rounded_down(point.y + 1 - SLIGHT);
  const uchar marks = overlay[index_of(size, left, top)] | overlay[index_of(size, right, top)] |
                      overlay[index_of(size, left, bottom)] |
                      overlay[index_of(size, right, bottom)];
  const float tolerance = SAME_SURFACE_PIXELS + SAME_SURFACE_SHARE * sqrt(squared(move));
  return (LEAST_VISIBILITY + agreement(flow_at(flow, size, point), move, tolerance)) *
         (is_inside(size, point) && !(marks & HIDES) ? 1 : HIDDEN);
}

// In grey levels: the mismatch that noise gives, and the one that a path is charged with if only
// one frame shows its point.
#define NOISE_MISMATCH 6.0f
#define UNCHECKED_MISMATCH 10.0f
INLINE float likelihood(float error) {
  return 1 / ((NOISE_MISMATCH + error) * (NOISE_MISMATCH + error));
}

// Adds the colour that a path predicts, by its weight, to `sum`. Gives that weight.
INLINE float add_prediction(PAIR, __global const pair_survey* survey, __global const uchar* overlay,
                            float time, float4 ends, colour* sum) {
  const colour a = bicubic(first, size, ends.xy), b = bicubic(second, size, ends.zw);
  const float2 seen = (float2)(visibility(forward, overlay, size, ends.xy, ends.zw - ends.xy),
                               visibility(backward, overlay, size, ends.zw, ends.xy - ends.zw));
  // Where one frame gives more than its share, it stands in for the other, in that one's light.
  const float excess = time * seen.y / (time * seen.y + (1 - time) * seen.x) - time;
  const colour shift = excess * residual(survey, a, b);
  const colour predicted =
      a + time * (b - a) + (excess > 0 ? shift / FROM_FLOAT4(survey->gain) : shift);

  const float best = GREATER(seen.x, seen.y), checked = LESSER(seen.x, seen.y) / best;
  const float weight =
      best * likelihood(checked * mismatch(survey, a, b) + (1 - checked) * UNCHECKED_MISMATCH);
  *sum += weight * predicted;
  return weight;
}

// A flow's edges are a few pixels off, so a pixel tries the paths of the cells round it too. These
// are their offsets, for each direction in turn.
#define CANDIDATES 8
__constant int2 candidate_cells[CANDIDATES] = {(int2)(0, 0),   (int2)(0, 0),  (int2)(4, 1),
                                               (int2)(-4, -1), (int2)(-3, 3), (int2)(3, -3),
                                               (int2)(-1, -4), (int2)(1, 4)};

INLINE int candidate_index(int2 cells, int x, int y, int which) {
  const int2 cell = (int2)(x, y) / CELL + candidate_cells[which];
  return which % 2 * cells.x * cells.y + index_of(cells, cell.x, cell.y);
}

// Paths whose ends scatter by less than this, in pixels, are taken as one, which saves most work.
#define LEAST_SCATTER 0.25f
// The weight of staying in place, which decides where no frame shows any path's point.
#define STAYING 0.01f

INLINE colour blended(PAIR, __global const pair_survey* survey, __global const uchar* overlay,
                      __global const float4* paths, float time, int x, int y) {
  const colour a = first[y * size.x + x], b = second[y * size.x + x], stayed = a + time * (b - a);
  if (overlay[y * size.x + x] & STAYS)
    return stayed;

  const int2 cells = cells_of(size);
  const int own = candidate_index(cells, x, y, 0);
  float4 mean = 0;
  float scatter = 0;
#pragma unroll
  for (int which = 1; which < CANDIDATES; ++which) {
    const float4 apart = paths[candidate_index(cells, x, y, which)] - paths[own];
    mean += apart / CANDIDATES;
    scatter += (squared(apart.xy) + squared(apart.zw)) / (2 * CANDIDATES);
  }
  const bool are_one = scatter < LEAST_SCATTER * LEAST_SCATTER;
  const float4 origin = (float4)(x, y, x, y) + (are_one ? mean : (float4)0);

  const int count = are_one ? 1 : CANDIDATES;
  float weights = STAYING * count / CANDIDATES * likelihood(mismatch(survey, a, b));
  colour sum = weights * stayed;
  for (int which = 0; which < count; ++which) {
    const int index = candidate_index(cells, x, y, which);
    weights += add_prediction(PASS_PAIR, survey, overlay, time, origin + paths[index], &sum);
  }
  return sum / weights;
}

INLINE SAMPLE to_sample(float value) {
  return (SAMPLE)(GREATER(0.0f, LESSER(value, (float)WHITE)) + 0.5f);
}

// At the times 0 and 1 and at a cut, it copies the nearer frame and reads no path.
__kernel void blend_frames(PAIR, __global const pair_survey* survey, __global const uchar* overlay,
                           __global const float4* paths, float time, OUTPUT_IMAGE(SAMPLE, made)) {
  const bool copies = time == 0 || time == 1 || survey->is_cut;
  FOR_MY_PIXELS (size.x, size.y) {
    const colour value = copies ? FRAME(time > 0.5f)[y * size.x + x]
                                : blended(PASS_PAIR, survey, overlay, paths, time, x, y);
    __global SAMPLE* pixel = ROW(made, y) + x * CHANNELS;
#if CHANNELS == 1
    pixel[0] = to_sample(value);
#else
    pixel[0] = to_sample(value.x);
    pixel[1] = to_sample(value.y);
    pixel[2] = to_sample(value.z);
    if (CHANNELS > 3)
      pixel[3] = to_sample(value.w);
#endif
  }
}
)CL"

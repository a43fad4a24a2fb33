R"CL(
// Tracks features, the patches on a lattice in the later left image, into the other three images.
// Disparity and flow predict a patch's place and affine warp in each; Lucas-Kanade then refines the
// place, gives its covariance and rejects patches without texture. An item takes a feature.

#define SIDE (2 * RADIUS + 1)
#define AREA (SIDE * SIDE)
#define MOST_ITERATIONS 6
#define LEAST_CORRELATION 0.8f
#define FARTHEST_SHIFT 2.0f // from where disparity or flow put it
#define ROUNDING_VARIANCE (1.0f / 6)
#define MOST_CHANGE 4 // of a patch that stays in place, in the noise between left and right

// All three with their means taken off.
typedef struct {
  float values[AREA], along_x[AREA], along_y[AREA];
  float mean, energy;
  float3 tensor;   // the sums of xx, xy and yy of the gradient
  float2 own_pull; // the sum of value times gradient
} patch;

// Where a patch's middle lies in an image, and what its steps to the right and down become.
typedef struct {
  float2 middle, right, down;
} placement;

INLINE void take_patch(IMAGE(const PIXEL, pixels), int x, int y, patch* own) {
  float3 mean = 0;
  for (int dy = -RADIUS, i = 0; dy <= RADIUS; ++dy)
    for (int dx = -RADIUS; dx <= RADIUS; ++dx, ++i) {
      __global const PIXEL* at = ROW(pixels, y + dy) + x + dx;
      own->values[i] = at[0];
      own->along_x[i] = 0.5f * (at[1] - at[-1]);
      own->along_y[i] = 0.5f * (at[pixels_pitch] - *(at - pixels_pitch));
      mean += (float3)(own->values[i], own->along_x[i], own->along_y[i]);
    }
  mean /= AREA;
  float energy = 0;
  float3 tensor = 0;
  float2 pull = 0;
  for (int i = 0; i < AREA; ++i) {
    const float value = own->values[i] -= mean.x;
    const float2 slope = (float2)(own->along_x[i] -= mean.y, own->along_y[i] -= mean.z);
    energy += value * value;
    tensor += slope.xxy * slope.xyy;
    pull += value * slope;
  }
  own->mean = mean.x;
  own->energy = energy;
  own->tensor = tensor;
  own->own_pull = pull;
}

INLINE bool lies_inside(placement at, int2 size) {
  const float2 reach = RADIUS * (fabs(at.right) + fabs(at.down));
  const float2 low = at.middle - reach, high = at.middle + reach;
  return low.x > 0.01f && low.y > 0.01f && high.x < size.x - 1.01f && high.y < size.y - 1.01f;
}

// Of a symmetric matrix held as xx, xy and yy.
INLINE float3 inverse_of(float3 m) {
  return (float3)(m.z, -m.y, m.x) / (m.x * m.z - m.y * m.y);
}

// Inverse compositional Lucas-Kanade for a translation, invariant to gain and bias. Moves `at` to
// the best fit and returns its covariance; NaN if the correlation is poor. `leeway` is the standard
// deviation of a prior on the shift. `misfit` gets the variance of what the fit leaves.
INLINE float3 lucas_kanade(const patch* own, IMAGE(const PIXEL, pixels), int2 size, float2 leeway,
                           placement* at, float* misfit) {
  const float2 start = at->middle, stiffness = 1 / (leeway * leeway);
  float2 shift = 0;
  float correlation = 0, noise = 0;
  for (int step = 0; step < MOST_ITERATIONS; ++step) {
    if (!lies_inside(*at, size))
      return NAN;
    float sum = 0, squares = 0, product = 0, pull_x = 0, pull_y = 0;
    for (int dy = -RADIUS; dy <= RADIUS; ++dy) {
      const float2 row_middle = at->middle + dy * at->down;
#pragma unroll
      for (int dx = -RADIUS; dx <= RADIUS; ++dx) {
        const float x = row_middle.x + dx * at->right.x, y = row_middle.y + dx * at->right.y;
        __global const PIXEL *upper = ROW(pixels, (int)y) + (int)x, *lower = upper + pixels_pitch;
        const float past_x = x - (int)x, top = upper[0] + past_x * (upper[1] - upper[0]);
        const float bottom = lower[0] + past_x * (lower[1] - lower[0]);
        const float value = top + (y - (int)y) * (bottom - top) - own->mean;
        const int i = (dy + RADIUS) * SIDE + dx + RADIUS;
        sum += value;
        squares += value * value;
        product += value * own->values[i];
        pull_x += value * own->along_x[i];
        pull_y += value * own->along_y[i];
      }
    }
    const float gain = sqrt(own->energy / (squares - sum * sum / AREA));
    correlation = gain * product / own->energy;
    noise = fmax(2 * own->energy * (1 - correlation) / AREA, ROUNDING_VARIANCE);
    const float2 prior = noise * stiffness;
    const float3 inverse = inverse_of(own->tensor + (float3)(prior.x, 0, prior.y));
    const float2 pull = gain * (float2)(pull_x, pull_y) - own->own_pull + prior * shift;
    const float2 move = inverse.xy * pull.x + inverse.yz * pull.y;
    shift -= move;
    at->middle = start + shift.x * at->right + shift.y * at->down;
    if (dot(move, move) < 1e-4f)
      break;
  }
  *misfit = noise;
  if (!(correlation >= LEAST_CORRELATION && length(shift) <= FARTHEST_SHIFT))
    return NAN;
  // Noise has a gradient too, which would pass for knowledge of the place along an edge.
  const float3 t = own->tensor;
  const float weakest = 0.5f * (t.x + t.z) - length((float2)(0.5f * (t.x - t.z), t.y));
  const float of_noise = fmin(0.25f * AREA * noise, weakest);
  const float2 added = noise * stiffness - of_noise;
  return noise * inverse_of(t + (float3)(added.x, 0, added.y));
}

// The disparity at a pixel, and its change to the right and down.
INLINE float3 surface_at(IMAGE(const float, disparity), int x, int y) {
  const float own = ROW(disparity, y)[x];
  const float2 before = (float2)(ROW(disparity, y)[x - RADIUS], ROW(disparity, y - RADIUS)[x]);
  const float2 after = (float2)(ROW(disparity, y)[x + RADIUS], ROW(disparity, y + RADIUS)[x]);
  const float2 bend = fabs(before + after - 2 * own);
  // A patch across the edge of an object has no one place.
  const bool flat = bend.x <= 1 && bend.y <= 1;
  return (float3)(flat ? own : NAN, (after - before) / (2 * RADIUS));
}

// From a left image into the right one.
INLINE placement across(placement at, float disparity, float2 slope) {
  at.middle.x -= disparity;
  at.right.x -= dot(slope, at.right);
  at.down.x -= dot(slope, at.down);
  return at;
}

INLINE placement along_flow(IMAGE(const float2, flow), int grid_shift, int x, int y) {
  const int grid = 1 << grid_shift, reach = GREATER(RADIUS >> grid_shift, 1);
  const int column = x >> grid_shift, row = y >> grid_shift;
  const float2 right = ROW(flow, row)[column + reach] - ROW(flow, row)[column - reach];
  const float2 down = ROW(flow, row + reach)[column] - ROW(flow, row - reach)[column];
  const placement at = {(float2)(x, y) + ROW(flow, row)[column],
                        (float2)(1, 0) + right / (2 * reach * grid),
                        (float2)(0, 1) + down / (2 * reach * grid)};
  return at;
}

#define VIEW(name)                                                                                 \
  IMAGE(const PIXEL, name##_left), IMAGE(const PIXEL, name##_right),                               \
      IMAGE(const float, name##_disparity)

__kernel void track_features(VIEW(earlier), VIEW(later), IMAGE(const float2, flow), int grid_shift,
                             int2 size, int2 lattice, int spacing, rectified_rig rig,
                             float least_variance, __global feature* restrict features) {
  const int index = get_global_id(0);
  if (index >= lattice.x * lattice.y)
    return;
  const feature none = {0, 0, NAN};
  features[index] = none;
  const int x = MARGIN + index % lattice.x * spacing, y = MARGIN + index / lattice.x * spacing;
  const float3 surface = surface_at(PASS_IMAGE(later_disparity), x, y);
  if (!isfinite(surface.x))
    return;

  patch own;
  take_patch(PASS_IMAGE(later_left), x, y, &own);
  const float2 anywhere = 3, along_row = (float2)(3, 0.3f);
  const placement here = {(float2)(x, y), (float2)(1, 0), (float2)(0, 1)};
  placement beside = across(here, surface.x, surface.yz);
  float noise, change;
  const float beside_variance =
      lucas_kanade(&own, PASS_IMAGE(later_right), size, along_row, &beside, &noise).x;
  if (!(beside_variance > 0))
    return;
  features[index].is_in_stereo = 1;

  placement before = along_flow(PASS_IMAGE(flow), grid_shift, x, y);
  if (!all(before.middle >= RADIUS && before.middle <= convert_float2(size - 1 - RADIUS)))
    return;
  const int2 pixel = convert_int2(before.middle + 0.5f);
  const float3 old_surface = surface_at(PASS_IMAGE(earlier_disparity), pixel.x, pixel.y);
  if (!isfinite(old_surface.x))
    return;
  const float3 covariance =
      lucas_kanade(&own, PASS_IMAGE(earlier_left), size, anywhere, &before, &change);
  // A patch that keeps its place and yet changes is a pattern that moves with the cameras, such as
  // a projector's dots, over a scene that does not.
  if (!(covariance.x > 0) ||
      (distance(before.middle, here.middle) < STILL_PIXELS && change > MOST_CHANGE * noise))
    return;
  placement before_beside = across(before, old_surface.x, old_surface.yz);
  const float last_variance =
      lucas_kanade(&own, PASS_IMAGE(earlier_right), size, along_row, &before_beside, &change).x;
  if (!(last_variance > 0))
    return;

  const float3 sight = sight_of(rig, x, y, x - beside.middle.x);
  const float per_pixel = 1 / (rig.focal_x * rig.baseline);
  const feature found = {sight.x,
                         sight.y,
                         sight.z,
                         (beside_variance + least_variance) * per_pixel * per_pixel,
                         {before.middle.x - rig.centre_x, before.middle.y - rig.centre_y,
                          before_beside.middle.x - rig.centre_x - rig.disparity_offset},
                         {covariance.x + least_variance, covariance.z + least_variance,
                          last_variance + least_variance},
                         covariance.y,
                         1};
  features[index] = found;
}
)CL"

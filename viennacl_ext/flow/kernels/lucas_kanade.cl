R"CL(
// Lucas-Kanade on a square patch, RADIUS from its middle to its rim, of PIXELs that count in steps
// of GREY_LEVEL. The PATCH_ITEMS items of a work-group share the pixels of one patch and all get
// the same results; if that is 1, each item has a patch of its own. With WEIGHTED, pixels have
// weights.

#define SIDE (2 * RADIUS + 1)
#define AREA (SIDE * SIDE)
#define SHARE ((AREA + PATCH_ITEMS - 1) / PATCH_ITEMS)
#define MOST_ITERATIONS 6
#define SETTLED 1e-4f                                      // a squared step, in pixels
#define ROUNDING_VARIANCE (GREY_LEVEL * GREY_LEVEL / 6.0f) // of the difference of two pixels

// FOR_MY_PATCH_PIXELS declares the offset dx and dy of each of this item's pixels, and its index i
// among them. `scratch` is PATCH_ITEMS + 1 float8s of local memory.
#if PATCH_ITEMS == 1

#define NO_SCRATCH 0
#define FOR_MY_PATCH_PIXELS                                                                        \
  for (int dy = -RADIUS; dy <= RADIUS; ++dy)                                                       \
  _Pragma("unroll") for (int dx = -RADIUS, i = (dy + RADIUS) * SIDE; dx <= RADIUS; ++dx, ++i)

INLINE float8 sum_over_patch(float8 own, __local float8* scratch) {
  return own;
}

#else

#define FOR_MY_PATCH_PIXELS                                                                        \
  _Pragma("unroll") for (int i = 0; i < SHARE;                                                     \
                         ++i) for (int at_ = i * PATCH_ITEMS + get_local_id(0),                    \
                                   dx = at_ % SIDE - RADIUS, dy = at_ / SIDE - RADIUS;             \
                                   at_ < AREA; at_ = AREA)

INLINE float8 sum_over_patch(float8 own, __local float8* scratch) {
  const int item = get_local_id(0);
  scratch[item] = own;
  barrier(CLK_LOCAL_MEM_FENCE);
  if (item < 8) {
    __local float* column = (__local float*)scratch + item;
    float sum = 0;
#pragma unroll
    for (int other = 0; other < PATCH_ITEMS; ++other)
      sum += column[8 * other];
    column[8 * PATCH_ITEMS] = sum;
  }
  barrier(CLK_LOCAL_MEM_FENCE);
  return scratch[PATCH_ITEMS];
}

#endif

// The values and gradients have their means taken off, and are then weighted.
typedef struct {
  float values[SHARE], along_x[SHARE], along_y[SHARE];
#if WEIGHTED
  float weights[SHARE];
#endif
  float area, mean, energy;
  float3 tensor;   // the sums of xx, xy and yy of the gradient
  float2 own_pull; // the sum of value times gradient
} patch;

#if WEIGHTED
#define WEIGHT(own) (own)->weights[i]
#else
#define WEIGHT(own) 1.0f
#endif

// Where a patch's middle lies in an image, and what its steps to the right and down become.
typedef struct {
  float2 middle, right, down;
} placement;

typedef struct {
  float correlation; // NaN if the patch has left the image, or is plain
  float noise;       // the variance of what the fit leaves
  float2 shift;      // from where it started, in the patch's own pixels
} patch_fit;

// With WEIGHTED, the weights must have been set.
INLINE void take_patch(IMAGE(const PIXEL, pixels), int x, int y, __local float8* scratch,
                       patch* own) {
  float4 sums = 0;
  FOR_MY_PATCH_PIXELS {
    __global const PIXEL* at = ROW(pixels, y + dy) + x + dx;
    own->values[i] = at[0];
    own->along_x[i] = 0.5f * (at[1] - at[-1]);
    own->along_y[i] = 0.5f * (at[pixels_pitch] - *(at - pixels_pitch));
    sums += WEIGHT(own) * (float4)(own->values[i], own->along_x[i], own->along_y[i], 1);
  }
  sums = sum_over_patch((float8)(sums, sums), scratch).lo;
  const float3 mean = sums.xyz / sums.w;
  float8 products = 0;
  FOR_MY_PATCH_PIXELS {
    const float value = own->values[i] - mean.x;
    const float2 slope = (float2)(own->along_x[i], own->along_y[i]) - mean.yz;
    own->values[i] = WEIGHT(own) * value;
    own->along_x[i] = WEIGHT(own) * slope.x;
    own->along_y[i] = WEIGHT(own) * slope.y;
    products += WEIGHT(own) * (float8)(slope.xxy * slope.xyy, value * value, value * slope, 0, 0);
  }
  products = sum_over_patch(products, scratch);
  own->area = sums.w;
  own->mean = mean.x;
  own->tensor = products.s012;
  own->energy = products.s3;
  own->own_pull = products.s45;
}

INLINE bool patch_lies_inside(placement at, int2 size) {
  const float2 reach = RADIUS * (fabs(at.right) + fabs(at.down));
  const float2 low = at.middle - reach, high = at.middle + reach;
  return low.x > 0.01f && low.y > 0.01f && high.x < size.x - 1.01f && high.y < size.y - 1.01f;
}

// Of a symmetric matrix held as xx, xy and yy.
INLINE float3 inverse_of(float3 m) {
  return (float3)(m.z, -m.y, m.x) / (m.x * m.z - m.y * m.y);
}

INLINE float least_eigenvalue(float3 m) {
  const float half_gap = 0.5f * (m.x - m.z);
  return 0.5f * (m.x + m.z) - sqrt(half_gap * half_gap + m.y * m.y);
}

// Inverse compositional Lucas-Kanade for a translation, invariant to gain and bias. Moves `at` to
// the best fit. `leeway` is the standard deviation of a prior on the shift.
INLINE patch_fit lucas_kanade(const patch* own, IMAGE(const PIXEL, pixels), int2 size,
                              float2 leeway, __local float8* scratch, placement* at) {
  const float2 start = at->middle, stiffness = 1 / (leeway * leeway);
  patch_fit fit = {NAN, NAN, (float2)0};
  for (int step = 0; step < MOST_ITERATIONS; ++step) {
    if (!patch_lies_inside(*at, size)) {
      fit.correlation = NAN;
      break;
    }
    float sum = 0, squares = 0, product = 0, pull_x = 0, pull_y = 0;
    FOR_MY_PATCH_PIXELS {
      const float x = at->middle.x + dy * at->down.x + dx * at->right.x;
      const float y = at->middle.y + dy * at->down.y + dx * at->right.y;
      __global const PIXEL *upper = ROW(pixels, (int)y) + (int)x, *lower = upper + pixels_pitch;
      const float past_x = x - (int)x, top = upper[0] + past_x * (upper[1] - upper[0]);
      const float bottom = lower[0] + past_x * (lower[1] - lower[0]);
      const float value = top + (y - (int)y) * (bottom - top) - own->mean;
      sum += WEIGHT(own) * value;
      squares += WEIGHT(own) * value * value;
      product += value * own->values[i];
      pull_x += value * own->along_x[i];
      pull_y += value * own->along_y[i];
    }
    const float8 all =
        sum_over_patch((float8)(sum, squares, product, 0, pull_x, pull_y, 0, 0), scratch);
    const float gain = sqrt(own->energy / (all.s1 - all.s0 * all.s0 / own->area));
    fit.correlation = gain * all.s2 / own->energy;
    fit.noise = fmax(2 * own->energy * (1 - fit.correlation) / own->area, ROUNDING_VARIANCE);
    const float2 prior = fit.noise * stiffness;
    const float3 inverse = inverse_of(own->tensor + (float3)(prior.x, 0, prior.y));
    const float2 pull = gain * all.s45 - own->own_pull + prior * fit.shift;
    const float2 move = inverse.xy * pull.x + inverse.yz * pull.y;
    fit.shift -= move;
    at->middle = start + fit.shift.x * at->right + fit.shift.y * at->down;
    if (dot(move, move) < SETTLED)
      break;
  }
  return fit;
}

// Of the place that lucas_kanade() found with this `leeway`.
INLINE float3 covariance_of(const patch* own, patch_fit fit, float2 leeway) {
  // Noise has a gradient too, which would pass for knowledge of the place along an edge.
  const float of_noise = fmin(0.25f * own->area * fit.noise, least_eigenvalue(own->tensor));
  const float2 added = fit.noise / (leeway * leeway) - of_noise;
  return fit.noise * inverse_of(own->tensor + (float3)(added.x, 0, added.y));
}
)CL"

R"CL(
// Sets up the linear systems whose solution is a step from a field towards the least of
//
//   sum over pixels of  gradient |grad I2(p + f) - grad I1(p)| + brightness |I2(p + f) - I1(p)|
//   + sum over edges of  smoothness |f(q) - f(p) - slope (q - p)|
//
// The differences of images are divided by their own gradients, which makes them distances. An item
// takes a pixel.

typedef struct {
  float gradient, brightness; // the weights of the two kinds of constancy
  float flat_gradient;        // added to a gradient before dividing by it
  float flat_brightness;
  float data_softness;  // below this distance, the data's penalty is a square
  float outlier;        // and above this one it fades
  float doubted_weight; // of the data under an untrusted node; a trusted one has 1 more
  float folding;        // the convergence of the field that halves the weight of the data
  float smoothness;
  float edge_contrast; // of brightness, that lowers the smoothness by a factor of e
  float least_link;    // the share of the smoothness that no edge takes away
  float link_softness; // below this step, its penalty is a square
  float jump;          // and above this one it fades
  float slope_scatter; // of a node's matches, at which only half of its slope is expected
  float inertia;       // the weight of a step's square
  float sharpness;     // of the interpolation: -a in Keys's kernel
} variational_params;

// In each of the three, x du + y dv + z should be 0. The first w weighs the first two together.
typedef struct {
  float4 gradient_x, gradient_y, brightness;
} constraints;

typedef struct {
  float value;
  float2 gradient;
  float xx, xy, yy;
} derivatives;

INLINE derivatives derivatives_of(const float patch[3][3]) {
  const derivatives found = {patch[1][1],
                             0.5f * (float2)(patch[1][2] - patch[1][0], patch[2][1] - patch[0][1]),
                             patch[1][0] - 2 * patch[1][1] + patch[1][2],
                             0.25f * (patch[0][0] - patch[0][2] - patch[2][0] + patch[2][2]),
                             patch[0][1] - 2 * patch[1][1] + patch[2][1]};
  return found;
}

INLINE float weighted(float4 weights, float a, float b, float c, float d) {
  return weights.x * a + weights.y * b + weights.z * c + weights.w * d;
}

INLINE derivatives other_derivatives(lattice l, frame_pair frames, float2 point, float sharpness) {
  const int x = (int)point.x, y = (int)point.y;
  const float4 across = cubic_weights(point.x - x, sharpness),
               down = cubic_weights(point.y - y, sharpness);
  float rows[6][3], patch[3][3];
  FOR_UP_TO (i, 6) {
    __global const ushort* row = frames.other + (y + i - 2) * l.pitch + x - 2;
    FOR_UP_TO (j, 3)
      rows[i][j] = weighted(across, row[j], row[j + 1], row[j + 2], row[j + 3]);
  }
  FOR_UP_TO (i, 3)
    FOR_UP_TO (j, 3)
      patch[i][j] = frames.offset + frames.gain * weighted(down, rows[i][j], rows[i + 1][j],
                                                           rows[i + 2][j], rows[i + 3][j]);
  return derivatives_of(patch);
}

INLINE derivatives own_derivatives(lattice l, frame_pair frames, int x, int y) {
  float patch[3][3];
  FOR_UP_TO (i, 3)
    FOR_UP_TO (j, 3)
      patch[i][j] = own_brightness(l, frames, x + j - 1, y + i - 1);
  return derivatives_of(patch);
}

INLINE float4 constraint(float2 gradient, float difference, float flat, float weight) {
  return (float4)((float3)(gradient, difference) * native_rsqrt(squared(gradient) + flat * flat),
                  weight);
}

// The smoothness term between a pixel and the next in its row, or the one below.
typedef struct {
  float2 step; // of the field, less what the slope expects
  float weight;
  float unused;
} smoothness_term;

INLINE smoothness_term smoothness_term_of(variational_params prm, float2 step, float2 expected,
                                          float contrast) {
  const smoothness_term made = {
      step - expected,
      prm.smoothness * (prm.least_link + native_exp(-fabs(contrast) / prm.edge_contrast)), 0};
  return made;
}

// Also clears the steps.
__kernel void linearise(lattice l, __global const node* nodes, int direction, lattice field,
                        __global const float2* flows, __global const ushort* pixels,
                        __global const int2* tones, variational_params prm,
                        __global constraints* restrict data,
                        __global smoothness_term* restrict smoothness,
                        __global float2* restrict steps) {
  const frame_pair frames = frames_of(field, pixels, tones, direction);
  FOR_MY_PIXELS (field.width, field.height) {
    const int index = y * field.width + x;
    __global const node* over = node_over(l, nodes, direction, field, x, y);
    const float4 slope = over->slope;
    const float2 flow = flows[index], target = (float2)(x, y) + flow;
    const derivatives own = own_derivatives(field, frames, x, y);
    const derivatives other =
        other_derivatives(field, frames, nearest_inside(field, target), prm.sharpness);
    const float2 right = flows[index + (x + 1 < field.width)];
    const float2 below = flows[y + 1 < field.height ? index + field.width : index];

    // Where the field converges, one surface slides under another and its pixels have no match.
    const float divergence = 0.5f * (right.x - flows[index - (x > 0)].x + below.y -
                                     flows[y > 0 ? index - field.width : index].y);
    const float fold = LESSER(divergence, 0) / prm.folding;
    const float weight =
        lies_inside(field, target, 0) ? (prm.doubted_weight + over->trust) / (1 + fold * fold) : 0;

    // A motion that stretches the image weakens its gradient.
    const float2 change = other.gradient - own.gradient +
                          (float2)(slope.x * other.gradient.x + slope.y * other.gradient.y,
                                   slope.z * other.gradient.x + slope.w * other.gradient.y);
    const float xy = 0.5f * (own.xy + other.xy);
    const constraints found = {
        constraint((float2)(0.5f * (own.xx + other.xx), xy), change.x, prm.flat_gradient,
                   prm.gradient * weight),
        constraint((float2)(xy, 0.5f * (own.yy + other.yy)), change.y, prm.flat_gradient, 0),
        constraint(0.5f * (own.gradient + other.gradient), other.value - own.value,
                   prm.flat_brightness, prm.brightness * weight)};
    data[index] = found;

    // Matches scatter round a plane that was fitted across two surfaces, whose slope neither has.
    const float scatter = over->scatter / prm.slope_scatter;
    const float4 expected = slope / (1 + scatter * scatter);
    smoothness[2 * index] = smoothness_term_of(prm, right - flow, expected.lo,
                                               own_brightness(field, frames, x + 1, y) - own.value);
    smoothness[2 * index + 1] = smoothness_term_of(
        prm, below - flow, expected.hi, own_brightness(field, frames, x, y + 1) - own.value);
    steps[index] = 0;
  }
}

// The weight that makes a square stand for a robust penalty.
INLINE float robust(float square, float softness, float fading) {
  return native_rsqrt((square + softness * softness) * (1 + square / (fading * fading)));
}

INLINE float residual_of(float4 constraint, float2 step) {
  return constraint.x * step.x + constraint.y * step.y + constraint.z;
}

// Adds a term's share to the right-hand side of one of its pixels, the first if `sense` is 1, and
// gives its weight.
INLINE float add_smoothness(float2* rhs, variational_params prm, smoothness_term term, float2 first,
                            float2 second, float sense) {
  const float weight =
      term.weight * robust(squared(term.step + (second - first)), prm.link_softness, prm.jump);
  *rhs += sense * weight * term.step;
  return weight;
}

// Fills a linalg::coupled_laplacian and its right-hand side, with the weights at `steps`.
__kernel void reweigh(lattice field, __global const constraints* data,
                      __global const smoothness_term* smoothness, __global const float2* steps,
                      variational_params prm, __global float* restrict blocks,
                      __global float2* restrict links, __global float2* restrict right_side) {
  FOR_MY_PIXELS (field.width, field.height) {
    const int index = y * field.width + x, above = index - field.width;
    const float2 step = steps[index];
    const float4 a = data[index].gradient_x, b = data[index].gradient_y, c = data[index].brightness;
    const float of_gradient =
        a.w * robust(squared((float2)(residual_of(a, step), residual_of(b, step))),
                     prm.data_softness, prm.outlier);
    const float of_brightness =
        c.w * robust(residual_of(c, step) * residual_of(c, step), prm.data_softness, prm.outlier);
    const float3 block =
        of_gradient * (a.xxy * a.xyy + b.xxy * b.xyy) + of_brightness * c.xxy * c.xyy;
    float2 rhs = -of_gradient * (a.xy * a.z + b.xy * b.z) - of_brightness * c.xy * c.z;

    float2 link = 0;
    if (x + 1 < field.width)
      link.x = add_smoothness(&rhs, prm, smoothness[2 * index], step, steps[index + 1], 1);
    if (y + 1 < field.height)
      link.y =
          add_smoothness(&rhs, prm, smoothness[2 * index + 1], step, steps[index + field.width], 1);
    if (x > 0)
      add_smoothness(&rhs, prm, smoothness[2 * index - 2], steps[index - 1], step, -1);
    if (y > 0)
      add_smoothness(&rhs, prm, smoothness[2 * above + 1], steps[above], step, -1);

    blocks[3 * (long)index] = block.x + prm.inertia;
    blocks[3 * (long)index + 1] = block.y;
    blocks[3 * (long)index + 2] = block.z + prm.inertia;
    links[index] = link;
    right_side[index] = rhs;
  }
}
)CL"

R"CL(
// A feature's reprojection residuals and their Jacobian. A step of the rigid motion is six numbers:
// a shift of the translation, and a rotation vector that is applied after the rotation.

#define MODEL_PARAMETERS                                                                           \
  __global const feature *features, int count, rectified_rig rig, rigid_motion base
#define MODEL_ARGUMENTS features, count, rig, base

INLINE void take_step(float* motion, const float* step) {
  // By Cayley's form, which is a rotation exactly and needs no sine.
  const float3 half_turn = 0.5f * (float3)(step[3], step[4], step[5]);
  const float gain = 2 / (1 + dot(half_turn, half_turn));
#pragma unroll
  for (int i = 0; i < 3; ++i) {
    float3 column = (float3)(motion[i], motion[3 + i], motion[6 + i]);
    const float3 swing = cross(half_turn, column);
    column += gain * (swing + cross(half_turn, swing));
    motion[i] = column.x;
    motion[3 + i] = column.y;
    motion[6 + i] = column.z;
    motion[9 + i] += step[i];
  }
}

// Three rows, each the six derivatives and then the residual, scaled and mixed so that their errors
// are independent and of size 1. Returns the residuals' squared length; NaN for no rows.
INLINE float rows_of(const feature* tracked, const float* motion, rectified_rig rig,
                     float rows[3][7]) {
  const float3 turned = rotated(motion, (float3)(tracked->x, tracked->y, 1));
  const float3 point = turned + tracked->z * translation_of(motion);
  if (!(point.z > 0))
    return NAN;
  const float nearness = 1 / point.z;
  const float ratios[3] = {point.x * nearness, point.y * nearness,
                           (point.x - rig.baseline * tracked->z) * nearness};
  float by_z[3];
#pragma unroll
  for (int k = 0; k < 3; ++k) {
    const float focal = k == 1 ? rig.focal_y : rig.focal_x;
    const float3 by_point = focal * nearness * (float3)(k != 1, k == 1, -ratios[k]);
    const float3 by_shift = tracked->z * by_point, by_turn = cross(turned, by_point);
    const float row[7] = {by_shift.x,
                          by_shift.y,
                          by_shift.z,
                          by_turn.x,
                          by_turn.y,
                          by_turn.z,
                          focal * ratios[k] - tracked->seen[k]};
#pragma unroll
    for (int j = 0; j < 7; ++j)
      rows[k][j] = row[j];
    by_z[k] = dot(by_point, translation_of(motion)) - (k == 2 ? rig.baseline * by_point.x : 0);
  }

  // Cholesky's factor of the errors' covariance, in which that of the depth reaches all three.
  const float v = tracked->z_variance;
  const float per_00 = rsqrt(tracked->variances[0] + v * by_z[0] * by_z[0]);
  const float l_10 = (tracked->covariance + v * by_z[1] * by_z[0]) * per_00;
  const float l_20 = v * by_z[2] * by_z[0] * per_00;
  const float per_11 = rsqrt(tracked->variances[1] + v * by_z[1] * by_z[1] - l_10 * l_10);
  const float l_21 = (v * by_z[2] * by_z[1] - l_20 * l_10) * per_11;
  const float per_22 =
      rsqrt(tracked->variances[2] + v * by_z[2] * by_z[2] - l_20 * l_20 - l_21 * l_21);
#pragma unroll
  for (int j = 0; j < 7; ++j) {
    rows[0][j] *= per_00;
    rows[1][j] = (rows[1][j] - l_10 * rows[0][j]) * per_11;
    rows[2][j] = (rows[2][j] - l_20 * rows[0][j] - l_21 * rows[1][j]) * per_22;
  }
  return rows[0][6] * rows[0][6] + rows[1][6] * rows[1][6] + rows[2][6] * rows[2][6];
}
)CL"

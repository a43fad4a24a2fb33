R"CL(
// Rigid motions for linalg::least_squares. The unknowns are a small step from `base`.
INLINE void observe(normal_sums* sums, long i, const real* step, MODEL_PARAMETERS) {
  const feature tracked = features[i];
  float motion[12], rows[3][7];
#pragma unroll
  for (int j = 0; j < 12; ++j)
    motion[j] = base.at[j];
  take_step(motion, step);
  const float squared = rows_of(&tracked, motion, rig, rows);
  if (!isfinite(squared))
    return;
  const float weight = loss_weight(sums, sqrt(squared));
#pragma unroll
  for (int k = 0; k < 3; ++k)
    add_weighted_row(sums, rows[k], rows[k][6], weight);
}
)CL"

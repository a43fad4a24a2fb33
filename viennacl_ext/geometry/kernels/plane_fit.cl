R"CL(
// Planes for linalg::least_squares.
INLINE void observe(normal_sums* sums, long i, const real* plane, MODEL_PARAMETERS) {
  const float3 seen = observed(i, MODEL_ARGUMENTS);
  const real jacobian[3] = {seen.x, seen.y, 1};
  add_row(sums, jacobian, misfit(plane, seen), seen.z > 0);
}
)CL"

R"CL(
// Planes for linalg::least_squares.

// The say scales the row and not its weight, so that the sum of the weights counts the inliers.
INLINE void observe(normal_sums* sums, long i, const real* plane, MODEL_PARAMETERS) {
  const float3 seen = observed(i, MODEL_ARGUMENTS);
  const real say = say_of(seen, prm), residual = misfit(plane, seen);
  const real jacobian[3] = {say * seen.x, say * seen.y, say};
  add_weighted_row(sums, jacobian, say * residual,
                   seen.z > 0 ? loss_weight(sums, fabs(residual)) : 0);
}
)CL"

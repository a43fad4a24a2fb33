R"CL(
// As linalg::loss.
enum { SQUARED, HUBER, CAUCHY, TUKEY };

// Of a residual that is `size` times the loss's scale.
INLINE real robust_weight(int loss, real size) {
  const real spare = 1 - size * size;
  return loss == HUBER    ? (size > 1 ? 1 / size : 1)
         : loss == CAUCHY ? 1 / (1 + size * size)
         : loss == TUKEY  ? (size > 1 ? 0 : spare * spare)
                          : 1;
}
)CL"

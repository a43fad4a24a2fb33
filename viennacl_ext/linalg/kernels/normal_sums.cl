R"CL(
// What a least-squares model's source can use; see normal_equations.

// The lower triangle of J'WJ by rows, then J'Wr, r'Wr and the sum of the weights.
#define TRIANGLE (UNKNOWNS * (UNKNOWNS + 1) / 2)
#define SUMS (TRIANGLE + UNKNOWNS + 2)

typedef struct {
  real at[SUMS];
  int loss;
  real scale;
} normal_sums;

// What the loss makes of a residual of this length.
INLINE real loss_weight(const normal_sums* sums, real length) {
  return robust_weight(sums->loss, length / sums->scale);
}

// A row that the loss is not applied to. For rows that stand or fall together, `weight` includes
// the loss_weight of their joint length. A row of weight 0 is skipped, as 0 times infinity is NaN.
INLINE void add_weighted_row(normal_sums* sums, const real* jacobian, real residual, real weight) {
  if (weight == 0)
    return;
#pragma unroll
  for (int i = 0; i < UNKNOWNS; ++i) {
    const real weighted = weight * jacobian[i];
#pragma unroll
    for (int j = 0; j < UNKNOWNS; ++j)
      if (j <= i)
        sums->at[i * (i + 1) / 2 + j] += weighted * jacobian[j];
    sums->at[TRIANGLE + i] += weighted * residual;
  }
  sums->at[SUMS - 2] += weight * residual * residual;
  sums->at[SUMS - 1] += weight;
}

// One row of J and its residual. A row of weight 0 is skipped, whatever it holds.
INLINE void add_row(normal_sums* sums, const real* jacobian, real residual, real weight) {
  if (weight != 0)
    add_weighted_row(sums, jacobian, residual, weight * loss_weight(sums, fabs(residual)));
}
)CL"

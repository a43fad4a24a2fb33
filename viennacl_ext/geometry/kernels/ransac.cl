R"CL(
// Follows a model's source; see detail::ransac. Names end in _ to keep clear of its parameters.

typedef struct {
  float values[VALUES];
  float score; // NaN if the draw failed
} scored_hypothesis;

// An item takes a hypothesis.
__kernel void draw_hypotheses(int count_, __global scored_hypothesis* hypotheses_,
                              MODEL_PARAMETERS) {
  if (get_global_id(0) >= count_)
    return;
  uint seed_ = get_global_id(0);
  scored_hypothesis own_ = {{0}, 0};
  own_.score = propose(&seed_, own_.values, MODEL_ARGUMENTS) ? 0 : NAN;
  hypotheses_[get_global_id(0)] = own_;
}

// A group takes a hypothesis.
__kernel GROUP_SIZE(ITEMS, 1) void score_hypotheses(int observations_,
                                                    __global scored_hypothesis* hypotheses_,
                                                    MODEL_PARAMETERS) {
  __local real shared_[ITEMS];
  const scored_hypothesis own_ = hypotheses_[get_group_id(0)];
  float sum_ = own_.score;
  for (int i_ = get_local_id(0); i_ < observations_ && !isnan(own_.score); i_ += ITEMS)
    sum_ += inlier_score(own_.values, i_, MODEL_ARGUMENTS);
  barrier(CLK_GLOBAL_MEM_FENCE);
  sum_ = group_sum(shared_, sum_);
  if (get_local_id(0) == 0)
    hypotheses_[get_group_id(0)].score = sum_;
}
)CL"

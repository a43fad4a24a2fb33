R"CL(
// Follows a model's source; see detail::consensus. Names end in _ to keep clear of its parameters.

typedef struct {
  float values[VALUES];
  float score; // NaN if the draw failed
} scored_guess;

// An item takes a guess.
__kernel void draw_guesses(int count_, __global scored_guess* guesses_, MODEL_PARAMETERS) {
  if (get_global_id(0) >= count_)
    return;
  uint seed_ = get_global_id(0);
  scored_guess own_ = {{0}, 0};
  own_.score = propose(&seed_, own_.values, MODEL_ARGUMENTS) ? 0 : NAN;
  guesses_[get_global_id(0)] = own_;
}

// A group takes a guess.
__kernel GROUP_SIZE(ITEMS, 1) void score_guesses(int observations_, __global scored_guess* guesses_,
                                                 MODEL_PARAMETERS) {
  __local real shared_[ITEMS];
  const scored_guess own_ = guesses_[get_group_id(0)];
  float sum_ = own_.score;
  for (int i_ = get_local_id(0); i_ < observations_ && !isnan(own_.score); i_ += ITEMS)
    sum_ += agreement(own_.values, i_, MODEL_ARGUMENTS);
  barrier(CLK_GLOBAL_MEM_FENCE);
  sum_ = group_sum(shared_, sum_, ITEMS);
  if (get_local_id(0) == 0)
    guesses_[get_group_id(0)].score = sum_;
}
)CL"

#pragma once

#include <viennacl_ext/linalg/detail/workbench.hpp>

#include <array>
#include <optional>
#include <vector>

namespace viennacl_ext::geometry::detail {

/// Draws many guesses of `Values` floats from a few observations each, and scores them all on the
/// device. The draws are the same on every run. Beside MODEL_PARAMETERS and MODEL_ARGUMENTS, as for
/// linalg::normal_equations, the model's source defines
///
///     INLINE bool propose(uint* seed, float* guess, MODEL_PARAMETERS);
///     INLINE float agreement(const float* guess, int i, MODEL_PARAMETERS);
template <std::size_t Values>
class consensus {
public:
  using guess = std::array<float, Values>;

  consensus(const context& ctx, int guesses, std::string_view model)
      : bench_(ctx), scored_(guesses),
        program_(bench_.build("consensus",
                              {
#include <viennacl_ext/geometry/kernels/random.cl>
                                  ,
                                  model,
#include <viennacl_ext/geometry/kernels/consensus.cl>
                              },
                              build_options().define("VALUES", Values))),
        on_device_(ctx, guesses * sizeof(scored_guess)) {
  }

  /// The guess with the highest sum of agreement over the observations, if that is positive. Waits.
  template <typename... Data>
  std::optional<guess> operator()(int observations, const Data&... data) {
    const auto guesses = static_cast<int>(scored_.size());
    draw_({guesses, bench_.on_cpu() ? 1 : 32}, guesses, on_device_, data...);
    score_(bench_.groups(guesses), observations, on_device_, data...);
    bench_.read(on_device_.handle(), 0, scored_.size(), scored_.data());
    scored_guess best{{}, 0};
    for (const scored_guess& each : scored_)
      if (each.score > best.score)
        best = each;
    return best.score > 0 ? std::optional(best.values) : std::nullopt;
  }

private:
  struct scored_guess {
    guess values;
    float score;
  };

  linalg::detail::workbench<float> bench_;
  std::vector<scored_guess> scored_;
  program program_;
  kernel draw_ = program_["draw_guesses"];
  kernel score_ = program_["score_guesses"];
  viennacl_ext::detail::buffer on_device_;
};

} // namespace viennacl_ext::geometry::detail

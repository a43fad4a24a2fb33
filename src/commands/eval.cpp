#include "commands/commands.hpp"

#include <viennacl_ext/flow/score.hpp>
#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/flow.hpp>
#include <viennacl_ext/stereo/score.hpp>

#include <nlohmann/json.hpp>

#include <iomanip>
#include <iostream>

namespace vclx {

namespace {

struct eval_command {
  struct figure {
    const char* name;
    double value;
    const char* unit; ///< null for a count
  };

  static constexpr int decimals = 3;

  std::string result, truth;
  bool json = false;

  void add_options(const command& parser) {
    parser.add_path("RESULT", result, "PFM, float TIFF, .flo or KITTI PNG").required();
    parser.add_path("TRUTH", truth, "The same").required();
    parser.add_flag("--json", json, "Print one JSON object");
  }

  std::vector<figure> score_stereo() const {
    const auto disparity = vx::io::read_disparity(result);
    const auto found = vx::stereo::score(disparity, vx::io::read_disparity(truth));
    return {{"pixels", static_cast<double>(found.pixels), nullptr},
            {"density", found.density, "%"},
            {"bad2", found.bad2, "%"},
            {"d1", found.d1, "%"},
            {"mean_error", found.mean_error, "px"}};
  }

  std::vector<figure> score_flow() const {
    const auto vectors = vx::io::read_flow(result);
    const auto found = vx::flow::score(vectors, vx::io::read_flow(truth));
    return {{"pixels", static_cast<double>(found.pixels), nullptr},
            {"grid", static_cast<double>(found.grid), nullptr},
            {"density", found.density, "%"},
            {"epe", found.epe, "px"},
            {"fl", found.fl, "%"}};
  }

  /// What is not finite becomes null.
  static void print_json(const std::vector<figure>& figures) {
    const double scale = std::pow(10, decimals);
    nlohmann::ordered_json object;
    for (const figure& each : figures)
      if (each.unit == nullptr)
        object[each.name] = std::llround(each.value);
      else
        object[each.name] = std::round(each.value * scale) / scale;
    std::cout << object << '\n';
  }

  static void print_table(const std::vector<figure>& figures) {
    for (const figure& each : figures)
      std::cout << std::left << std::setw(12) << each.name << std::fixed
                << std::setprecision(each.unit != nullptr ? decimals : 0) << each.value
                << (each.unit != nullptr ? std::string(" ") + each.unit : "") << '\n';
  }

  void run(const command& /*parser*/) const {
    (json ? print_json : print_table)(vx::io::holds_flow(result) ? score_flow() : score_stereo());
  }
};

} // namespace

void add_eval(const command& program) {
  add_command<eval_command>(program, "eval", "Score a disparity or flow file against the truth");
}

} // namespace vclx

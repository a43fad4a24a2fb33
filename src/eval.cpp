#include "commands.hpp"

#include <viennacl_ext/flow/score.hpp>
#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/flow.hpp>
#include <viennacl_ext/stereo/score.hpp>

#include <iomanip>
#include <iostream>
#include <memory>

namespace vclx {

namespace {

namespace vx = viennacl_ext;

struct eval_options {
  std::string result;
  std::string truth;
  bool json = false;
};

struct figure {
  const char* name;
  double value;
  const char* unit; ///< null for a count
};

std::vector<figure> score_stereo(const eval_options& options) {
  const auto result = vx::io::read_disparity(options.result);
  const auto found = vx::stereo::score(result, vx::io::read_disparity(options.truth));
  return {{"pixels", static_cast<double>(found.pixels), nullptr},
          {"density", found.density, "%"},
          {"bad2", found.bad2, "%"},
          {"d1", found.d1, "%"},
          {"mean_error", found.mean_error, "px"}};
}

std::vector<figure> score_flow(const eval_options& options) {
  const auto result = vx::io::read_flow(options.result);
  const auto found = vx::flow::score(result, vx::io::read_flow(options.truth));
  return {{"pixels", static_cast<double>(found.pixels), nullptr},
          {"grid", static_cast<double>(found.grid), nullptr},
          {"density", found.density, "%"},
          {"epe", found.epe, "px"},
          {"fl", found.fl, "%"}};
}

void evaluate(const eval_options& options) {
  const char* separator = "{";
  for (const figure& each :
       vx::io::holds_flow(options.result) ? score_flow(options) : score_stereo(options)) {
    const std::string value =
        vx::detail::concat(std::fixed, std::setprecision(each.unit != nullptr ? 3 : 0), each.value);
    if (options.json)
      std::cout << std::exchange(separator, ", ") << '"' << each.name
                << "\": " << (std::isfinite(each.value) ? value : "null");
    else
      std::cout << std::left << std::setw(12) << each.name << value
                << (each.unit != nullptr ? std::string(" ") + each.unit : "") << '\n';
  }
  if (options.json)
    std::cout << "}\n";
}

} // namespace

void add_eval(CLI::App& program) {
  const auto options = std::make_shared<eval_options>();
  CLI::App& command =
      *program.add_subcommand("eval", "Score a disparity or flow file against the truth");
  command.add_option("RESULT", options->result, "PFM, float TIFF, .flo or KITTI PNG")->required();
  command.add_option("TRUTH", options->truth, "The same")->required();
  command.add_flag("--json", options->json, "Print one JSON object");
  command.callback([options] { evaluate(*options); });
}

} // namespace vclx

#include "commands.hpp"

#include <viennacl_ext/io/disparity.hpp>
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

void evaluate(const eval_options& options) {
  const auto result = vx::io::read_disparity(options.result);
  const auto truth = vx::io::read_disparity(options.truth);
  const vx::stereo::scores found = vx::stereo::score(result, truth);

  std::cout << std::fixed << std::setprecision(3);
  if (!options.json) {
    std::cout << "pixels      " << found.pixels << "\ndensity     " << found.density
              << " %\nbad2        " << found.bad2 << " %\nd1          " << found.d1
              << " %\nmean_error  " << found.mean_error << " px\n";
    return;
  }
  std::cout << R"({"pixels": )" << found.pixels << R"(, "density": )" << found.density
            << R"(, "bad2": )" << found.bad2 << R"(, "d1": )" << found.d1 << R"(, "mean_error": )";
  if (std::isfinite(found.mean_error))
    std::cout << found.mean_error << "}\n";
  else
    std::cout << "null}\n";
}

} // namespace

void add_eval(CLI::App& program) {
  const auto options = std::make_shared<eval_options>();
  CLI::App& command = *program.add_subcommand("eval", "Score a disparity file against the truth");
  command.add_option("RESULT", options->result, "PFM, KITTI PNG or float TIFF")->required();
  command.add_option("TRUTH", options->truth, "The same")->required();
  command.add_flag("--json", options->json, "Print one JSON object");
  command.callback([options] { evaluate(*options); });
}

} // namespace vclx

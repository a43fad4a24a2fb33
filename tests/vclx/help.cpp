// What vclx says of itself, and to a command line that it cannot parse.

#include <vclx/workplace.hpp>

#include <viennacl_ext/flow/point.hpp>
#include <viennacl_ext/linalg/solvers/params.hpp>
#include <viennacl_ext/tracking/params.hpp>

namespace vclx_help_tests {

using namespace test;

std::vector<std::string> lines_in(const std::string& text) {
  std::vector<std::string> lines;
  std::istringstream stream(text);
  for (std::string line; std::getline(stream, line);)
    lines.push_back(line);
  return lines;
}

/// What the help gives as an option's default; empty if nothing.
std::string default_in(const std::string& help, std::string name) {
  const std::string opening = "(default: ";
  std::replace(name.begin(), name.end(), '_', '-');
  const std::size_t start =
      std::min(help.find("\n  --" + name + ' '), help.find("\n  --" + name + ','));
  BOOST_TEST_REQUIRE(start < help.size(), name);
  const std::string entry = help.substr(start, help.find("\n  -", start + 1) - start);
  const std::size_t at = entry.find(opening);
  if (at == std::string::npos)
    return "";
  const std::string rest = entry.substr(at + opening.size());
  return rest.substr(0, rest.find_first_of(";)"));
}

template <typename Table, typename Params>
void check_defaults(const std::string& help, const Table& table, const Params& usual) {
  for_each_parameter(table, [&](const auto& each) {
    const auto value = usual.*each.member;
    if constexpr (std::is_same_v<decltype(value), const bool>)
      BOOST_TEST(default_in(help, each.name) == (value ? "on" : "off"), each.name);
    else
      BOOST_TEST(default_in(help, each.name) == vx::concat(value), each.name);
  });
}

struct reading_help : workplace {
  std::string help_of(const std::string& subcommand) const {
    const outcome shown = vclx(subcommand + " --help");
    BOOST_TEST((shown.status == 0 && shown.err.empty()), subcommand);
    return shown.out;
  }

  /// As the program's help lists them.
  std::vector<std::string> subcommands() const {
    const std::vector<std::string> lines = lines_in(help_of(""));
    std::vector<std::string> names;
    for (auto line = std::find(lines.begin(), lines.end(), "Subcommands:");
         line != lines.end() && !line->empty(); ++line)
      if (line->find_first_not_of(' ') == 2)
        std::istringstream(*line) >> names.emplace_back();
    BOOST_TEST_REQUIRE(std::count(names.begin(), names.end(), "stereo") == 1);
    return names;
  }
};

BOOST_FIXTURE_TEST_SUITE(help, reading_help)

BOOST_AUTO_TEST_CASE(each_page_has_usage_and_examples_and_no_notation) {
  constexpr std::size_t most_columns = 100;
  std::vector<std::string> pages = subcommands();
  pages.emplace_back();
  for (const std::string& name : pages) {
    const std::string text = help_of(name);
    BOOST_TEST(has(text, "\nUsage: vclx " + name));
    BOOST_TEST(has(text, "\n  vclx " + name));
    for (const char* notation : {"TEXT", "INT ", "FLOAT", "REQUIRED", "OPTIONS",
                                 "Needs:", "Excludes:", "{", "Positionals"})
      BOOST_TEST(text.find(notation) == std::string::npos, name << " has " << notation);
    for (const std::string& line : lines_in(text))
      BOOST_TEST(line.size() <= most_columns, line);
  }
}

BOOST_AUTO_TEST_CASE(the_examples_lack_nothing_but_their_inputs) {
  const std::string prompt = "  vclx ";
  for (const char* name : {"left", "right"}) {
    std::filesystem::create_directory(here / name);
    vx::io::write_png(here / name / "0.png", frame.left);
  }
  for (const std::string& name : subcommands())
    for (const std::string& line : lines_in(help_of(name)))
      if (line.rfind(prompt, 0) == 0 && name != "demo" && name != "devices")
        fails(line.substr(prompt.size()), 1, ": cannot be read");
}

BOOST_AUTO_TEST_CASE(the_defaults_are_the_librarys) {
  const std::string stereo = help_of("stereo"), track = help_of("track");
  check_defaults(stereo, vx::stereo::sgm_parameters, vx::stereo::sgm_params());
  check_defaults(stereo, vx::stereo::bm_parameters, vx::stereo::bm_params());
  BOOST_TEST(default_in(stereo, "uniqueness") == vx::concat(vx::stereo::sgm_params().uniqueness));
  BOOST_TEST(default_in(stereo, "method") == "sgm");
  BOOST_TEST(default_in(stereo, "disparities") == "");
  check_defaults(track, vx::tracking::motion_parameters, vx::tracking::motion_params());
  check_defaults(track, vx::tracking::touch_parameters, vx::tracking::touch_params());
  BOOST_TEST(default_in(help_of("points"), "corners") ==
             vx::concat(vx::flow::point_params().corners));
  BOOST_TEST(default_in(help_of("solve"), "restart") ==
             vx::concat(vx::linalg::solver_params().restart));
  BOOST_TEST(default_in(help_of("map"), "ground_up") == "0,-1,0");
}

BOOST_AUTO_TEST_CASE(no_subcommand_gives_the_help) {
  const outcome bare = vclx("");
  BOOST_TEST(bare.status == 2);
  BOOST_TEST(has(bare.out, help_of("")));
}

BOOST_AUTO_TEST_CASE(a_mistyped_word_gets_a_suggestion) {
  fails("sterio", 2, "no subcommand sterio; did you mean stereo?");
  fails("sterio --help", 2, "did you mean stereo?");
  fails("folw l.png r.png -o f.flo", 2, "did you mean flow?");
  fails("odo", 2, "did you mean odometry?");
  fails("calibrate", 2, "no subcommand calibrate (see --help)");
  fails("stereo l.png r.png -o d.pfm --disparites=64", 2, "did you mean --disparities?");
  fails("stereo l.png r.png -o d.pfm --p3 5", 2, "stereo has no option --p3");
  fails("solve a.mtx --ouput x.mtx", 2, "no option --ouput; did you mean --output?");
}

BOOST_AUTO_TEST_CASE(the_parsers_refusals_are_in_plain_words) {
  const std::string stereo = "stereo l.png r.png -o d.pfm ";
  fails(stereo + "--method sgbm", 2, "--method: give sgm or bm, not sgbm");
  fails(stereo + "--p2", 2, "--p2 needs a value");
  fails(stereo + "--p2 90 --p2 80", 2, "--p2 is given twice");
  fails(stereo + "--fill=3", 2, "--fill takes no value");
  fails(stereo + "--fps 5x", 2, "--fps cannot be 5x");
  fails(stereo + "third.png", 2, "third.png is one argument too many");
}

BOOST_AUTO_TEST_SUITE_END()

} // namespace vclx_help_tests

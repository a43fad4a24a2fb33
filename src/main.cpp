#include "commands.hpp"
#include "console.hpp"

#include <iostream>

namespace {

enum exit_status { failed = 1, bad_usage = 2 };

int report(const std::string& reason, exit_status status) {
  vclx::complain(reason);
  return status;
}

int run(int argc, char** argv) {
  CLI::App program("Stereo matching, optical flow, odometry and tracking on any OpenCL device.",
                   "vclx");
  program.set_version_flag("--version", "vclx " VCLX_VERSION);
  program.require_subcommand(0, 1); // with a minimum, a misspelt one would go unnamed
  vclx::add_devices(program);
  vclx::add_demo(program);
  vclx::add_stereo(program);
  vclx::add_flow(program);
  vclx::add_eval(program);
  vclx::add_rectify(program);
  vclx::add_odometry(program);
  vclx::add_track(program);
  try {
    program.parse(argc, argv);
  } catch (const CLI::Success& request) {
    return program.exit(request);
  }
  if (program.get_subcommands().empty())
    throw CLI::RequiredError("A subcommand");
  return std::cout.flush() ? 0 : report("the standard output cannot be written", failed);
}

} // namespace

int main(int argc, char** argv) {
  try {
    return run(argc, argv);
  } catch (const CLI::ParseError& misuse) {
    return report(std::string(misuse.what()) + " (see --help)", bad_usage);
  } catch (const std::exception& failure) {
    return report(vclx::reason_of(failure), failed);
  }
}

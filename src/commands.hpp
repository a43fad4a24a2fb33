#pragma once
/// \file
/// The subcommands. Each adds itself to the program and runs as its callback; a CLI::ParseError
/// from it is bad usage, and any other exception a failed run.

#include <CLI/CLI.hpp>

namespace vclx {

void add_demo(CLI::App& program);
void add_devices(CLI::App& program);
void add_eval(CLI::App& program);
void add_flow(CLI::App& program);
void add_odometry(CLI::App& program);
void add_rectify(CLI::App& program);
void add_stereo(CLI::App& program);
void add_track(CLI::App& program);

} // namespace vclx

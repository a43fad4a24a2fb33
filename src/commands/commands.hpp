#pragma once
/// \file
/// The subcommands. Each adds itself to the program, which runs it once its options have their
/// values.

#include "options/command_line.hpp"

namespace vclx {

void add_demo(const command& program);
void add_devices(const command& program);
void add_eval(const command& program);
void add_flow(const command& program);
void add_interpolate(const command& program);
void add_map(const command& program);
void add_odometry(const command& program);
void add_points(const command& program);
void add_rectify(const command& program);
void add_solve(const command& program);
void add_stereo(const command& program);
void add_track(const command& program);

/// Adds a `Command`, whose `add_options(parser)` is called now and whose `run(parser)` does the
/// work.
template <typename Command>
void add_command(const command& program, const char* name, const char* description) {
  const auto own = std::make_shared<Command>();
  own->add_options(program.add_subcommand(name, description,
                                          [own](const command& parser) { own->run(parser); }));
}

} // namespace vclx

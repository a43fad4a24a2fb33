#pragma once
/// \file
/// --calib and its companions.

#include "input/source.hpp"
#include "options/command_line.hpp"

#include <viennacl_ext/io/calibration.hpp>

#include <mutex>

namespace vclx {

/// The contents of the files. Any thread may use it.
class rig_calibration {
public:
  rig_calibration(std::string files, vx::geometry::calibration read,
                  vx::geometry::image_state state, std::optional<double> zoom)
      : files_(std::move(files)), read_(std::move(read)), state_(state), zoom_(zoom) {}

  /// For the size of a frame's first image. Throws, naming the files, if they are for another; with
  /// `decides_run` that ends the run. The first call that does not warns of all that was assumed.
  vx::geometry::rectification for_frame(const frame& pair, bool decides_run) const;

private:
  std::string files_;
  vx::geometry::calibration read_;
  vx::geometry::image_state state_;
  std::optional<double> zoom_;
  mutable std::once_flag warned_;
};

class calibration_options {
public:
  /// Gives --calib.
  option add_to(const command& parser);

  std::vector<fs::path> files() const { return {files_.begin(), files_.end()}; }

  /// Null if none is given.
  std::unique_ptr<const rig_calibration> read() const;

private:
  std::vector<std::string> files_;
  vx::io::calibration_options reading_;
  double zoom_ = 0;
  bool rectified_ = false;
};

} // namespace vclx

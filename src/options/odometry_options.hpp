#pragma once
/// \file
/// What the subcommands that follow a rig through a recording all take.

#include "options/calibration_options.hpp"
#include "options/device_option.hpp"
#include "options/recording_options.hpp"

#include <viennacl_ext/geometry/depth_params.hpp>

namespace vclx {

/// A rig's recording, and how its poses are to be written.
struct rig_recording {
  enum input_index { left, right, left_mask };

  std::unique_ptr<rig_calibration> calibration;
  std::unique_ptr<source> pairs;
  std::string mask_name;
  bool has_one_mask = false, is_tum = false, is_of_body = false;
};

class odometry_options {
public:
  /// Adds the inputs' names, which must come before other positional ones.
  void add_names_to(const command& parser) { cameras_.add_names_to(parser); }
  void add_to(const command& parser);

  /// For poses alone. Throws usage_error.
  vx::geometry::depth_params params() const;

  rig_recording open(const command& parser, read_as kind) const;

  std::vector<fs::path> settings_files() const { return calibration_.files(); }
  const device_option& devices() const { return devices_; }

private:
  stereo_input_options cameras_;
  std::string mask_, preset_ = "default", pose_format_ = "kitti", pose_frame_ = "camera";
  option disparities_;
  calibration_options calibration_;
  device_option devices_;
};

} // namespace vclx

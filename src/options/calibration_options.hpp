#pragma once
/// \file
/// --calib and its companions.

#include "input/rig_calibration.hpp"
#include "options/command_line.hpp"

#include <viennacl_ext/io/calibration.hpp>

namespace vclx {

class calibration_options {
public:
  void add_to(const command& parser);

  bool is_given() const { return !files_.empty() || focal_ > 0; }

  /// Throws usage_error, naming `user`, unless one is given.
  void require_for(const std::string& user) const;

  /// With the masks that they bring.
  std::vector<fs::path> files() const;

  /// Null if none is given. Its unit of length counts only if `gives_lengths`.
  std::unique_ptr<rig_calibration> read(bool gives_lengths,
                                        vx::geometry::suitability_params check = {}) const;

private:
  std::vector<fs::path> masks() const;
  rig_calibration::reader of_numbers(bool gives_lengths) const;
  rig_calibration::reader of_files(bool gives_lengths) const;

  std::vector<std::string> files_;
  vx::io::calibration_options reading_;
  std::string lens_;
  std::vector<double> centre_;
  double zoom_ = 0, focal_ = 0, baseline_ = 0;
  bool rectified_ = false;
};

} // namespace vclx

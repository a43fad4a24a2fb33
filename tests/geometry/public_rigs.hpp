#pragma once

#include <support/public_data.hpp>

#include <viennacl_ext/io/calibration.hpp>

namespace test {

/// `names` are relative to `folder` of the public data.
inline viennacl_ext::geometry::calibration
public_calibration(const char* folder, std::initializer_list<const char*> names,
                   const viennacl_ext::io::calibration_options& options = {}) {
  std::vector<std::filesystem::path> files;
  for (const char* name : names)
    files.push_back(public_data() / folder / name);
  return viennacl_ext::io::read_calibration(files, options);
}

inline viennacl_ext::geometry::calibration euroc_calibration() {
  return public_calibration("calib/euroc-v1_01", {"cam0/sensor.yaml", "cam1/sensor.yaml"});
}

inline viennacl_ext::geometry::calibration opencv_calibration(const char* folder) {
  return public_calibration(folder, {"intrinsics.yml", "extrinsics.yml"}, {1.0});
}

} // namespace test

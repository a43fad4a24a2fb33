#pragma once

#include "video.hpp"

#include <viennacl_ext/io/tuio.hpp>
#include <viennacl_ext/tracking/params.hpp>
#include <viennacl_ext/tracking/tracker.hpp>

#include <CLI/CLI.hpp>

namespace vclx {

struct track_settings {
  viennacl_ext::tracking::detector_params detector;
  viennacl_ext::tracking::tracker_params tracker;
  viennacl_ext::tracking::homography to_screen;
  std::optional<viennacl_ext::io::tuio_params> tuio;
};

/// The options of `vclx track` that say how to track, and the file that can hold any option.
class track_options {
public:
  void add_to(CLI::App& command);

  /// Gives the settings file's values to the options that the command line left out.
  void read_file(CLI::App& command) const;
  const std::string& file() const { return file_; }

  /// The preset for frames of `size`, changed by the options given. Throws CLI::ValidationError for
  /// a value that cannot be honoured, or an option of the other preset.
  track_settings chosen(viennacl_ext::extent size) const;

  const camera_mode& camera() const { return camera_; }

private:
  template <typename Params, typename Value>
  CLI::Option* add(CLI::App& command, const std::string& name, Value Params::*member,
                   const char* help);

  std::string file_, preset_ = "motion", tuio_, profile_ = "both";
  std::vector<std::string> points_;
  viennacl_ext::extent screen_;
  camera_mode camera_;
  CLI::Option *min_area_ = nullptr, *max_area_ = nullptr;
  std::vector<std::function<void(track_settings&)>> changes_;
};

} // namespace vclx

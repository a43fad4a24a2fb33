#pragma once
/// \file
/// How the inputs are to be read: their times, and where the two cameras are.

#include "options/command_line.hpp"

#include <viennacl_ext/io/recorded_frame.hpp>

namespace vclx {

class recording_options {
public:
  void add_to(const command& parser);

  /// With `is_footage`, the frames must be one camera's, one after another.
  vx::io::recording_params params(bool is_footage) const;

private:
  vx::io::recording_params params_;
  std::string times_;
};

/// LEFT and RIGHT, or one input that holds both.
class stereo_input_options : public recording_options {
public:
  /// Adds the two names, which must come before other positional ones.
  void add_names_to(const command& parser);
  void add_to(const command& parser);

  vx::io::recording_params params(bool is_footage) const;

  /// The left and the right one. Throws usage_error.
  std::vector<vx::io::recording_input> inputs(vx::io::read_as kind) const;

private:
  std::string left_, right_, layout_;
};

} // namespace vclx

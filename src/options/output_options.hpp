#pragma once

#include "options/command_line.hpp"
#include "output/earlier_results.hpp"

namespace vclx {

/// --resume and --overwrite.
class rerun_options {
public:
  void add_to(const command& parser, bool can_resume);

  /// Throws usage_error, starting with `needed`, if no output is wanted and that is not null.
  output_plan plan(const command& parser, std::vector<output> outputs,
                   const char* needed = "--output or another output") const;

private:
  bool resume_ = false, overwrite_ = false;
};

/// An output that is a file for one frame, and a folder, a pattern or a stream for a sequence.
struct output_option {
  const char* flag;
  const char* help;
  /// The first is the default in a folder.
  std::vector<std::string> extensions;
  /// Nothing if it cannot be a stream.
  std::optional<stream_kind> streams = stream_kind::lossless_video;
  std::string path{};
  option parsed{};
};

/// Such outputs of a subcommand, of which at least one must be given, and --format.
class output_options {
public:
  explicit output_options(std::vector<output_option> options) : options_(std::move(options)) {}

  void add_to(const command& parser);

  bool has(std::size_t which) const { return !options_[which].path.empty(); }
  const std::string& path_of(std::size_t which) const { return options_[which].path; }
  option operator[](std::size_t which) const { return options_[which].parsed; }

  /// Throws usage_error for a name of the wrong kind.
  output_plan plan(const command& parser, bool of_sequence) const;

private:
  output output_for(const output_option& given, bool of_sequence) const;

  std::vector<output_option> options_;
  std::string format_;
  rerun_options rerun_;
};

} // namespace vclx

#pragma once
/// \file
/// From the names on the command line to the files of each frame.

#include "arguments.hpp"
#include "ranks.hpp"
#include "sequence.hpp"

#include <viennacl_ext/io/file.hpp>

#include <CLI/CLI.hpp>

#include <functional>
#include <set>

namespace vclx {

/// A file that is not given has an empty path.
struct frame_files {
  sequence_file lead; ///< the input that names the frame
  std::vector<std::filesystem::path> inputs, outputs;
  std::string fault; ///< why the frame cannot be done, if that is known already
};

struct output_option {
  const char* flag;
  const char* help;
  /// The first is the default in a folder.
  std::vector<std::string> extensions;
  std::string path{};
};

/// Throws file_error for an input that should have been a sequence; `reason` ends the message.
[[noreturn]] void refuse_as_sequence(const std::string& input, const std::string& reason = "");

/// Throws file_error if only one of them is.
bool are_sequences(const std::string& first, const std::string& second);

/// The frames of `inputs`. If the first is a sequence, other sequences are paired with it, and a
/// single file serves every frame.
std::vector<frame_files> frames_of(const std::vector<std::string>& inputs);

/// The files of a run, so that no output replaces an input or another output.
class used_names {
public:
  used_names(const std::vector<frame_files>& frames,
             const std::vector<std::filesystem::path>& other_inputs);

  /// Throws CLI::ValidationError if the name is in use.
  void claim(const char* flag, const std::filesystem::path& output);

private:
  std::set<std::filesystem::path> taken_;
};

/// The output options of a subcommand; the first is required.
class output_options {
public:
  explicit output_options(std::vector<output_option> options) : options_(std::move(options)) {}

  void add_to(CLI::App& command);

  /// Gives each frame its outputs. Throws CLI::ValidationError for a name of the wrong kind, or one
  /// that would replace an input or another output; then makes a sequence's folders.
  void name(std::vector<frame_files>& frames, bool of_sequence,
            const std::vector<std::filesystem::path>& other_inputs = {}) const;

  bool has(std::size_t option) const { return !options_[option].path.empty(); }
  bool resumes() const { return resume_; }

private:
  std::filesystem::path name_of(const output_option& option, const sequence_file& lead,
                                bool of_sequence) const;

  std::vector<output_option> options_;
  std::string format_;
  bool resume_ = false;
};

void add_resume(CLI::App& command, bool& resume);
bool has_all_outputs(const frame_files& frame);

/// Whether this rank has to do a frame that is not part of a sequence.
bool is_due(const frame_files& only, ranks::place rank, bool resume);

/// Finds an unwritable place before the work rather than after it.
void require_writable(const frame_files& frame);

/// Calls `write(file, index of the option)` for each output, and keeps all of the files or, as far
/// as the file system allows, none.
void write_outputs(const frame_files& frame,
                   const std::function<void(viennacl_ext::io::output_file&, std::size_t)>& write);

void make_output_folders(const std::vector<frame_files>& frames);
void make_folder(const std::filesystem::path& folder);

} // namespace vclx

#include "frames.hpp"

#include <list>

namespace vclx {

namespace {

namespace fs = std::filesystem;
namespace io = viennacl_ext::io;

void pair_with(std::vector<frame_files>& frames, const std::vector<std::string>& inputs,
               const sequence& leads, std::size_t input) {
  const sequence others = list_sequence(inputs[input]);
  const std::vector<partners> pairs = pair_up(leads, others);
  if (pairs.empty())
    throw viennacl_ext::error(
        io::detail::concat(inputs[0], " has ", leads.size(), " images and ", inputs[input], " has ",
                           others.size(), ", and their names do not say which belong together"));
  for (const auto& [lead, other] : pairs)
    if (lead && other)
      frames[*lead].inputs[input] = others[*other].path;
    else if (lead)
      frames[*lead].fault = "it has no partner in " + inputs[input];
    else if (input == 1 && other)
      frames.push_back({others[*other], {}, {}, "it has no partner in " + inputs[0]});
}

bool allows(const output_option& option, const std::string& extension) {
  return std::count(option.extensions.begin(), option.extensions.end(), extension) > 0;
}

std::string listed(const std::vector<std::string>& words) {
  std::string text = words.front();
  for (std::size_t i = 1; i < words.size(); ++i)
    text += (i + 1 < words.size() ? ", " : " or ") + words[i];
  return text;
}

fs::path resolved(const fs::path& path) {
  std::error_code reported_on_opening;
  return path.empty() ? path : fs::weakly_canonical(fs::absolute(path), reported_on_opening);
}

} // namespace

void refuse_as_sequence(const std::string& input, const std::string& reason) {
  std::error_code failure;
  const bool is_there = fs::exists(fs::status(input, failure));
  throw io::file_error(input, is_there ? "it must be a folder or a pattern" + reason
                                       : "cannot be read: " + failure.message());
}

bool are_sequences(const std::string& first, const std::string& second) {
  const bool many = is_sequence(first);
  if (many != is_sequence(second))
    refuse_as_sequence(many ? second : first, ", as the other input is");
  return many;
}

std::vector<frame_files> frames_of(const std::vector<std::string>& inputs) {
  const bool many = is_sequence(inputs[0]);
  const sequence leads = many ? list_sequence(inputs[0]) : sequence{{inputs[0], "0"}};
  std::vector<frame_files> frames;
  for (const sequence_file& lead : leads) {
    frames.push_back({lead, {inputs.begin(), inputs.end()}, {}, {}});
    frames.back().inputs[0] = lead.path;
  }
  for (std::size_t input = 1; many && input < inputs.size(); ++input)
    if (is_sequence(inputs[input]))
      pair_with(frames, inputs, leads, input);
  return frames;
}

used_names::used_names(const std::vector<frame_files>& frames,
                       const std::vector<fs::path>& other_inputs) {
  for (const frame_files& frame : frames) {
    taken_.insert(resolved(frame.lead.path));
    for (const fs::path& input : frame.inputs)
      taken_.insert(resolved(input));
  }
  for (const fs::path& input : other_inputs)
    taken_.insert(resolved(input));
}

void used_names::claim(const char* flag, const fs::path& output) {
  if (const fs::path file = resolved(output); !file.empty() && !taken_.insert(file).second)
    throw CLI::ValidationError(flag, output.string() + ": it is also an input or another output");
}

void output_options::add_to(CLI::App& command) {
  for (output_option& each : options_)
    add_path(command, each.flag, each.path, each.help)->required(&each == &options_.front());
  std::vector<std::string> formats;
  for (const std::string& extension : options_.front().extensions)
    formats.push_back(extension.substr(1));
  command.add_option("--format", format_, "Of the files in an output folder")
      ->check(CLI::IsMember(formats));
  add_resume(command, resume_);
}

fs::path output_options::name_of(const output_option& option, const sequence_file& lead,
                                 bool of_sequence) const {
  fs::path name = option.path;
  const bool formatted = !format_.empty() && allows(option, '.' + format_);
  if (const auto pattern = name_pattern::of(name); of_sequence && pattern)
    name = pattern->with(lead.number);
  else if (of_sequence && allows(option, io::detail::extension_of(name)))
    throw io::file_error(name, "a sequence needs a folder, or a pattern such as %06d" +
                                   option.extensions.front());
  else if (of_sequence)
    name /= lead.path.stem() += formatted ? '.' + format_ : option.extensions.front();

  const std::string extension = io::detail::extension_of(name);
  if (!allows(option, extension))
    throw io::file_error(option.path, "the name must end in " + listed(option.extensions));
  if (formatted && &option == &options_.front() && extension != '.' + format_)
    throw io::file_error(option.path, "the name disagrees with --format " + format_);
  return name;
}

void output_options::name(std::vector<frame_files>& frames, bool of_sequence,
                          const std::vector<fs::path>& other_inputs) const {
  used_names used(frames, other_inputs);
  for (frame_files& frame : frames)
    for (const output_option& each : options_) {
      fs::path& name = frame.outputs.emplace_back();
      if (each.path.empty() || !frame.fault.empty())
        continue;
      try {
        name = name_of(each, frame.lead, of_sequence);
      } catch (const io::file_error& refusal) {
        throw CLI::ValidationError(each.flag, refusal.what());
      }
      used.claim(each.flag, name);
    }
  if (of_sequence)
    make_output_folders(frames);
}

void add_resume(CLI::App& command, bool& resume) {
  command.add_flag("--resume", resume, "Skip the frames whose outputs are all there");
}

bool is_due(const frame_files& only, ranks::place rank, bool resume) {
  return rank.takes(0) && !(resume && has_all_outputs(only));
}

bool has_all_outputs(const frame_files& frame) {
  return frame.fault.empty() &&
         std::all_of(frame.outputs.begin(), frame.outputs.end(), [](const fs::path& name) {
           std::error_code reported_on_opening;
           return name.empty() || fs::is_regular_file(name, reported_on_opening);
         });
}

void require_writable(const frame_files& frame) {
  for (const fs::path& name : frame.outputs)
    if (!name.empty())
      const io::output_file writable(name);
}

void write_outputs(const frame_files& frame,
                   const std::function<void(io::output_file&, std::size_t)>& write) {
  std::list<io::output_file> files;
  for (std::size_t option = 0; option < frame.outputs.size(); ++option)
    if (!frame.outputs[option].empty())
      write(files.emplace_back(frame.outputs[option]), option);
  for (io::output_file& file : files)
    file.commit();
}

void make_output_folders(const std::vector<frame_files>& frames) {
  std::set<fs::path> folders;
  for (const frame_files& frame : frames)
    for (const fs::path& name : frame.outputs)
      if (name.has_parent_path())
        folders.insert(name.parent_path());
  std::for_each(folders.begin(), folders.end(), make_folder);
}

void make_folder(const fs::path& folder) {
  std::error_code refused;
  fs::create_directories(folder, refused);
  if (refused)
    throw io::file_error(folder, "cannot be made: " + refused.message());
}

} // namespace vclx

#include "output/used_files.hpp"

#include <viennacl_ext/io/file.hpp>

#include <array>
#include <fstream>
#include <map>

namespace vclx {

namespace {

/// Follows links, and each folder's only once.
class link_follower {
public:
  fs::path operator()(const fs::path& file) {
    try {
      if (fs::is_symlink(file))
        return vx::io::target_of(file);
      fs::path& folder = folders_[file.parent_path().string()];
      if (folder.empty())
        folder = vx::io::target_of(file.parent_path() / ".");
      return folder / file.filename();
    } catch (const std::runtime_error&) {
      return file; // it is reported when it is opened
    }
  }

private:
  std::map<std::string, fs::path> folders_;
};

/// Text may be of any encoding. Raw video and Netpbm begin as text does.
bool holds_other_than_text(const fs::path& file) {
  std::error_code absent;
  if (!fs::is_regular_file(file, absent))
    return false;
  std::array<char, 4096> buffer{};
  std::ifstream stream(file, std::ios::binary);
  const std::string_view start(buffer.data(), stream.read(buffer.data(), buffer.size()).gcount());
  const auto begins = [&](std::string_view magic) {
    return start.substr(0, magic.size()) == magic;
  };
  if (begins("\xFF\xFE") || begins("\xFE\xFF"))
    return false;
  return begins("YUV4MPEG") || begins("P5\n") || begins("P6\n") ||
         std::any_of(start.begin(), start.end(), [](unsigned char byte) { return byte < '\t'; });
}

/// Whether the folder or pattern `input` would give `file`, if that were there.
bool would_list(const fs::path& input, const fs::path& file) {
  std::error_code absent;
  const std::optional<vx::io::file_set> files = vx::io::file_set::of(input);
  return files && files->takes(file) && fs::equivalent(files->folder(), file.parent_path(), absent);
}

void check_table(const output& table, const fs::path& name, const fs::path& target) {
  for (const fs::path& each : {name, target})
    if (vx::io::has_video_extension(each) || vx::io::has_image_extension(each))
      throw usage_error(table.flag, name.string() + ": a table of text is written, not a video or "
                                                    "an image; give a name such as .csv or .txt");
  if (holds_other_than_text(target))
    throw usage_error(table.flag,
                      name.string() +
                          ": it holds something other than text, so no table replaces it");
}

} // namespace

used_files::used_files(const std::vector<output>& outputs, const source& frames,
                       const std::vector<std::size_t>& positions,
                       const std::vector<fs::path>& other_inputs) {
  link_follower follow;
  const auto take = [&](const std::vector<fs::path>& files) {
    for (const fs::path& file : files)
      if (!file.empty())
        inputs_.insert(follow(file).string());
  };
  take(other_inputs);
  take(frames.facts().inputs);
  for (const std::size_t position : positions)
    take(frames.label(position).files);

  std::unordered_set<std::string> written;
  const auto check = [&](const output& each, const frame_label& label) {
    const fs::path name = each.path_for(label), target = follow(name);
    if (inputs_.count(target.string()) > 0 || !written.insert(target.string()).second)
      throw usage_error(each.flag, name.string() + ": it is also an input or another output");
    if (each.role == output_role::table)
      check_table(each, name, target);
    for (const fs::path& input : frames.facts().inputs)
      if (frames.facts().is_sequence && would_list(input, target))
        throw usage_error(each.flag, concat(name.string(), ": it would be taken for a frame of ",
                                            input.string(), ", which is also an input"));
  };
  for (const output& each : outputs)
    if (each.is_wanted() && each.role != output_role::per_frame)
      check(each, {});
  for (const std::size_t position : positions)
    if (const frame_label label = frames.label(position); label.fault.empty())
      for (const output& each : outputs)
        if (each.is_wanted() && each.role == output_role::per_frame)
          check(each, label);
}

bool used_files::has_input(const fs::path& file) const {
  return inputs_.count(link_follower()(file).string()) > 0;
}

} // namespace vclx

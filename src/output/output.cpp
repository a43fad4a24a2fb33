#include "output/output.hpp"

#include <viennacl_ext/io/file.hpp>

#include <charconv>
#include <set>
#include <unistd.h>

namespace vclx {

namespace {

void refuse_standard_output(const char* flag, const std::string& path) {
  if (path == "-")
    throw usage_error(flag, "this output cannot go to the standard output; give a name, or ./-");
}

bool is_named_like_a_file(const fs::path& path) {
  static const std::set<std::string> extensions{".bag", ".bmp",  ".csv", ".exr",  ".flo", ".gz",
                                                ".h5",  ".json", ".npy", ".npz",  ".pcd", ".pfm",
                                                ".ply", ".tar",  ".txt", ".webp", ".zip"};
  return vx::io::has_image_extension(path) || vx::io::has_video_extension(path) ||
         extensions.count(vx::io::extension_of(path)) > 0;
}

} // namespace

std::string output::name_for(const frame_label& label) const {
  switch (part) {
  case frame_part::stem:
    return before + label.stem + after;
  case frame_part::number:
    return before + vx::io::padded(label.number, digits) + after;
  case frame_part::position:
    return before + vx::io::padded(std::to_string(label.position), digits) + after;
  default:
    return before + after;
  }
}

bool output::has_names_like(const std::string& name) const {
  if (part != frame_part::number)
    return true;
  const std::optional<name_pattern> pattern =
      name_pattern::of(concat(before, "%0", digits, 'd', after));
  return pattern &&
         pattern->number_of(fs::path(name).replace_extension(fs::path(after).extension()));
}

std::optional<std::size_t> output::position_in(const std::string& file_name) const {
  const bool is_temporary =
      fs::path(file_name).extension() == vx::io::output_file::temporary_extension;
  const std::size_t start = fs::path(before).filename().string().size() + (is_temporary ? 1 : 0);
  std::size_t position = 0;
  if (start >= file_name.size() ||
      std::from_chars(&file_name[start], &file_name[file_name.size()], position).ec != std::errc())
    return std::nullopt;
  return position;
}

output named_file(const char* flag, const std::string& path, output_role role) {
  if (path.empty())
    return {};
  refuse_standard_output(flag, path);
  return {flag, role, false, {}, path};
}

output files_in(const char* flag, const std::string& folder, const std::string& before,
                frame_part part, const std::string& after, output_role role) {
  if (folder.empty())
    return {};
  refuse_standard_output(flag, folder);
  std::error_code absent;
  if (is_named_like_a_file(folder) && !fs::is_directory(folder, absent))
    throw usage_error(flag, concat(folder, ": ", part == frame_part::none ? "this" : "a sequence",
                                   " needs a folder; to make one of that name, end it in /"));
  return {flag, role, true, folder, before, part, after};
}

output files_by(const char* flag, const name_pattern& pattern) {
  return {flag,
          output_role::per_frame,
          true,
          pattern.folder(),
          pattern.before(),
          frame_part::number,
          pattern.after(),
          pattern.digits()};
}

std::optional<output> stream_named(const char* flag, const std::string& path, stream_kind most) {
  std::error_code absent;
  if (path != "-" && (!vx::io::has_video_extension(path) || fs::is_directory(path, absent)))
    return std::nullopt;
  if (path == "-" && isatty(STDOUT_FILENO) != 0)
    throw usage_error(flag,
                      "raw frames do not suit a terminal; send the standard output elsewhere");
  const std::string extension = vx::io::extension_of(path);
  if (path != "-" && most == stream_kind::raw)
    throw usage_error(
        flag,
        path + ": no video holds these values; a sequence needs a folder, or - for raw frames");
  if (path != "-" && extension != ".mkv" &&
      (extension != ".mp4" || most != stream_kind::lossy_video))
    throw usage_error(
        flag, path + (most == stream_kind::lossy_video
                          ? ": a video's name must end in .mp4 or .mkv"
                          : ": these values need a lossless video, whose name ends in .mkv"));
  return output{flag, output_role::stream, false, {}, path};
}

output pictures_in(const char* flag, const std::string& path, frame_part part, stream_kind most) {
  const std::optional<output> stream = stream_named(flag, path, most);
  return stream ? *stream : files_in(flag, path, "", part, ".png");
}

} // namespace vclx

#pragma once
/// \file
/// Sequences of image files: folders, and patterns such as left/%06d.png.

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace vclx {

/// A name with one %d or %0Nd in its last part.
class name_pattern {
public:
  static std::optional<name_pattern> of(const std::filesystem::path& path);

  const std::filesystem::path& folder() const { return folder_; }
  /// `number` is decimal digits without leading zeros.
  std::filesystem::path with(const std::string& number) const;
  /// The number that gives this file's name, if there is one.
  std::optional<std::string> number_of(const std::filesystem::path& file) const;

private:
  std::filesystem::path folder_;
  std::string before_, after_;
  std::size_t digits_ = 0;
};

/// The name of a frame that has no file: 000000 and on.
std::string padded_number(std::size_t frame);

struct sequence_file {
  std::filesystem::path path;
  /// The pattern's number or the first that changes among the names; else its position.
  std::string number;
  bool is_numbered_by_name = false;
};

using sequence = std::vector<sequence_file>;

bool has_image_extension(const std::filesystem::path& path);

/// Whether `path` is a folder, or a pattern that is not itself the name of a file.
bool is_sequence(const std::filesystem::path& path);

/// The images of a folder or pattern, frame2 before frame10. Hidden files and those without an
/// image's extension are left out; so are, with a warning, a few that are named unlike the rest.
/// Throws file_error if none remains.
sequence list_sequence(const std::filesystem::path& path);

/// Indices into two sequences. One is missing where a file has no partner.
struct partners {
  std::optional<std::size_t> first, second;
};

/// Pairs files by name, else by number, else in order; so a missing file does not shift the rest.
/// Begins with the files of `first`, in order. Gives nothing if none of the three ways works.
std::vector<partners> pair_up(const sequence& first, const sequence& second);

} // namespace vclx

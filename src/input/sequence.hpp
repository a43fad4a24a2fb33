#pragma once
/// \file
/// Sequences of image files: folders, and patterns such as left/%06d.png.

#include "common.hpp"

#include <optional>
#include <string>
#include <vector>

namespace vclx {

/// A name with one %d or %0Nd in its last part.
class name_pattern {
public:
  static std::optional<name_pattern> of(const fs::path& path);

  const fs::path& folder() const { return folder_; }
  const std::string& before() const { return before_; }
  const std::string& after() const { return after_; }
  std::size_t digits() const { return digits_; }
  /// `number` is decimal digits without leading zeros.
  fs::path with(const std::string& number) const;
  /// The number that gives this file's name, if there is one.
  std::optional<std::string> number_of(const fs::path& file) const;

private:
  fs::path folder_;
  std::string before_, after_;
  std::size_t digits_ = 0;
};

/// With leading zeros up to so many digits.
std::string padded(const std::string& number, std::size_t digits);

/// Of the names of frames that have no files: 000000 and on.
inline constexpr std::size_t position_digits = 6;

struct sequence_file {
  fs::path path;
  /// The pattern's number or the first that changes among the names; else its position.
  std::string number;
  bool is_numbered_by_name = false;
};

using sequence = std::vector<sequence_file>;

bool has_image_extension(const fs::path& path);
bool has_video_extension(const fs::path& path);

/// Whether `path` is a folder, or a pattern that is not itself the name of a file.
bool is_sequence(const fs::path& path);

/// The images of a folder or pattern, frame2 before frame10. Hidden files and those without an
/// image's extension are left out; so are, with a warning, a few that are named unlike the rest.
/// Throws file_error if none remains.
sequence list_sequence(const fs::path& path);

/// Whether list_sequence(path) would give `file`, if that were there.
bool would_list(const fs::path& path, const fs::path& file);

/// Indices into two sequences. One is missing where a file has no partner.
struct partners {
  std::optional<std::size_t> first, second;
};

/// Pairs files by name, else by number, else in order; so a missing file does not shift the rest.
/// Begins with the files of `first`, in order. Gives nothing if none of the three ways works.
std::vector<partners> pair_up(const sequence& first, const sequence& second);

} // namespace vclx

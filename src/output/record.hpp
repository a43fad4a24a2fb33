#pragma once
/// \file
/// The hidden files in which vclx lists what it has written to a folder under names of its own
/// making. Each subcommand, and each pattern, adds to one of its own and reads them all.
///
/// An entry stands between zero bytes. It is the kind of output, three fingerprints in hexadecimal
/// and the file's name, with spaces between. It is added before its file takes that name, so no
/// kill leaves a file unlisted. What cannot be parsed is skipped.

#include "output/fingerprint.hpp"

#include <map>
#include <mutex>

namespace vclx {

/// What a result was made from.
struct origin {
  std::string kind; ///< the subcommand and its option, as in stereo:--depth
  fingerprint settings = 0;
  fingerprint inputs = 0;

  bool operator==(const origin& other) const {
    return kind == other.kind && settings == other.settings && inputs == other.inputs;
  }
};

struct record_entry {
  origin made_from;
  fingerprint content = 0;
};

/// By the file's name within the folder, oldest first.
using record_entries = std::multimap<std::string, record_entry>;

record_entries parse_record(std::istream& stream);

/// Any thread may use it.
class record {
public:
  /// `series` tells this record from the others in the folder.
  record(const fs::path& folder, const std::string& series);

  const fs::path& file() const { return file_; }
  fs::path folder() const { return file_.parent_path(); }

  /// Of all the folder's records, as they were when last read.
  record_entries entries() const;

  /// Whether all entries of this name, and at least one, have this origin.
  bool lists_only(const std::string& name, const origin& made_from) const;

  /// Nothing if vclx has written no such file; `likeliest` if that is among several. Entries that
  /// other processes have added since are found too.
  std::optional<origin> origin_of(const std::string& name, fingerprint content,
                                  const origin& likeliest = {});

  /// One thread of one process at a time.
  void add(const std::string& name, const record_entry& entry) const;

  /// Sorts the entries, and drops those whose files are gone or replaced. Nobody may add meanwhile.
  void tidy() const;

private:
  void read();

  fs::path file_;
  mutable std::mutex mutex_;
  record_entries entries_;
  std::uintmax_t bytes_read_ = 0;
};

} // namespace vclx

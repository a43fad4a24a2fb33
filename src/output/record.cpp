#include "output/record.hpp"

#include <viennacl_ext/io/file.hpp>

#include <fstream>
#include <set>

namespace vclx {

namespace {

constexpr std::string_view record_prefix = ".vclx-";

std::string entry_text(const std::string& name, const record_entry& entry) {
  return concat('\0', entry.made_from.kind, ' ', to_hex(entry.made_from.settings), ' ',
                to_hex(entry.made_from.inputs), ' ', to_hex(entry.content), ' ', name, '\0');
}

/// A record may have come with a folder from elsewhere.
bool stays_within_folder(const fs::path& name) {
  return !name.empty() && name.is_relative() && std::count(name.begin(), name.end(), "..") == 0;
}

} // namespace

record_entries parse_record(std::istream& stream) {
  record_entries entries;
  for (std::string text; std::getline(stream, text, '\0');) {
    std::istringstream fields(text);
    record_entry entry;
    std::string name;
    if (fields >> entry.made_from.kind >> std::hex >> entry.made_from.settings >>
            entry.made_from.inputs >> entry.content &&
        std::getline(fields.ignore(), name, '\0') && stays_within_folder(name))
      entries.emplace(name, entry);
  }
  return entries;
}

record::record(const fs::path& folder, const std::string& series)
    : file_(folder / concat(record_prefix, series)) {
  read();
}

record_entries record::entries() const {
  const std::lock_guard<std::mutex> lock(mutex_);
  return entries_;
}

bool record::lists_only(const std::string& name, const origin& made_from) const {
  const std::lock_guard<std::mutex> lock(mutex_);
  const auto [first, end] = entries_.equal_range(name);
  return first != end && std::all_of(first, end, [&](const auto& each) {
           return each.second.made_from == made_from;
         });
}

std::optional<origin> record::origin_of(const std::string& name, fingerprint content,
                                        const origin& likeliest) {
  const std::lock_guard<std::mutex> lock(mutex_);
  const auto find = [&] {
    std::optional<origin> latest;
    for (auto [each, end] = entries_.equal_range(name); each != end; ++each)
      if (each->second.content == content && !(latest == likeliest))
        latest = each->second.made_from;
    return latest;
  };
  std::error_code absent;
  if (!find() && fs::file_size(file_, absent) != bytes_read_)
    read();
  return find();
}

void record::add(const std::string& name, const record_entry& entry) const {
  std::ofstream stream(file_, std::ios::binary | std::ios::app);
  if (!(stream << entry_text(name, entry) << std::flush))
    throw vx::io::file_error(file_, "cannot be written: " + std::generic_category().message(errno));
}

void record::tidy() const {
  std::ifstream stream(file_, std::ios::binary);
  const std::string before = concat(stream.rdbuf());
  const record_entries own = parse_record(stream.seekg(0));
  std::string after;
  for (auto each = own.begin(); each != own.end();) {
    const std::string& name = each->first;
    const auto end = own.upper_bound(name);
    // Devices can differ in the last bits, so one origin may have several contents.
    std::set<std::string> kept;
    std::error_code absent;
    for (const bool is_there = fs::exists(folder() / name, absent); each != end; ++each)
      if (is_there && each->second.made_from == std::prev(end)->second.made_from)
        kept.insert(entry_text(name, each->second));
    for (const std::string& text : kept)
      after += text;
  }
  if (after == before)
    return;
  vx::io::output_file tidied(file_);
  tidied.write(after);
  tidied.commit();
}

void record::read() {
  std::error_code absent;
  bytes_read_ = fs::file_size(file_, absent);
  entries_.clear();
  for (const auto& listed : fs::directory_iterator(folder(), absent))
    // Lock files have an extension, and closing one would drop its locks.
    if (listed.path().filename().string().rfind(record_prefix, 0) == 0 &&
        !listed.path().has_extension() && listed.is_regular_file(absent)) {
      std::ifstream stream(listed.path(), std::ios::binary);
      entries_.merge(parse_record(stream));
    }
}

} // namespace vclx

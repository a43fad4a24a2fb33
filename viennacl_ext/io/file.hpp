#pragma once
/// \file
/// Whole files in, and files that appear whole or not at all.

#include <viennacl_ext/core/error.hpp>

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <filesystem>
#include <memory>
#include <random>
#include <string>
#include <string_view>
#include <system_error>

namespace viennacl_ext::io {

/// A file cannot be read or written. The message starts with its name.
class file_error : public error {
public:
  file_error(const std::filesystem::path& file, const std::string& reason)
      : error(file.string() + ": " + reason) {}
};

namespace detail {

using viennacl_ext::detail::concat;

struct file_closer {
  void operator()(std::FILE* file) const { std::fclose(file); }
};
using open_file = std::unique_ptr<std::FILE, file_closer>;

inline std::string last_system_error() {
  return std::generic_category().message(errno);
}

inline std::uintmax_t size_of(const std::filesystem::path& path) {
  std::error_code failure;
  const std::uintmax_t size = std::filesystem::file_size(path, failure);
  if (failure)
    throw file_error(path, "cannot be read: " + failure.message());
  return size;
}

/// The first `most` bytes of a regular file.
inline std::string read_bytes(const std::filesystem::path& path,
                              std::uintmax_t most = UINTMAX_MAX) {
  const std::uintmax_t size = size_of(path);
  const open_file file(std::fopen(path.string().c_str(), "rb"));
  std::string bytes(file ? std::min(size, most) : 0, '\0');
  if (!file || std::fread(bytes.data(), 1, bytes.size(), file.get()) != bytes.size())
    throw file_error(path, "cannot be read: " + last_system_error());
  return bytes;
}

/// With its dot, in lower case.
inline std::string extension_of(const std::filesystem::path& path) {
  std::string extension = path.extension().string();
  for (char& letter : extension)
    letter = std::tolower(letter, std::locale::classic());
  return extension;
}

} // namespace detail

/// A file that takes its name only on commit(). Until then an older file of that name is untouched,
/// and without it nothing is left behind. Making one early finds an unwritable place before the
/// work is done; committing several together keeps one failure from leaving half of them.
class output_file {
public:
  explicit output_file(std::filesystem::path path) : path_(std::move(path)) {
    std::error_code unreadable;
    target_ = std::filesystem::weakly_canonical(path_, unreadable); // write through a link
    if (unreadable)
      throw failure(unreadable.message());
    const auto existing = std::filesystem::status(target_, unreadable);
    if (std::filesystem::exists(existing) && !std::filesystem::is_regular_file(existing))
      throw failure("it is a folder or a device");
    temporary_ = target_.parent_path() / detail::concat('.', std::random_device()(), ".partial");
    file_.reset(std::fopen(temporary_.string().c_str(), "wbx"));
    if (!file_)
      throw failure(detail::last_system_error());
    if (std::filesystem::exists(existing))
      std::filesystem::permissions(temporary_, existing.permissions(), unreadable);
  }

  output_file(const output_file&) = delete;
  output_file& operator=(const output_file&) = delete;

  ~output_file() {
    file_.reset();
    std::error_code ignored;
    std::filesystem::remove(temporary_, ignored);
  }

  const std::filesystem::path& path() const { return path_; }

  /// Appends, and reports a full disk at once.
  void write(std::string_view bytes) {
    if (!file_)
      throw failure("it is committed already");
    if (std::fwrite(bytes.data(), 1, bytes.size(), file_.get()) != bytes.size() ||
        std::fflush(file_.get()) != 0)
      throw failure(detail::last_system_error());
  }

  void commit() {
    if (file_ && std::fclose(file_.release()) != 0)
      throw failure(detail::last_system_error());
    std::error_code refused;
    std::filesystem::rename(temporary_, target_, refused);
    if (refused)
      throw failure(refused.message());
  }

private:
  file_error failure(const std::string& reason) const {
    return {path_, "cannot be written: " + reason};
  }

  std::filesystem::path path_, target_, temporary_;
  detail::open_file file_;
};

namespace detail {

/// Calls `write` with an output_file, and commits it.
template <typename Write>
void write_whole(const std::filesystem::path& path, Write write) {
  output_file file(path);
  write(file);
  file.commit();
}

} // namespace detail

} // namespace viennacl_ext::io

#pragma once

#include <viennacl_ext/core/device.hpp>

#include <cstdlib>
#include <filesystem>
#include <fstream>
#include <iterator>
#include <random>

namespace viennacl_ext::detail {

/// One compiled program on the disk, for a driver that would otherwise compile it on every run.
/// Any failure to read or write only means compiling again.
class cached_binary {
public:
  /// Of the drivers tried, only Intel's for CPUs has no cache of its own.
  static std::filesystem::path folder_for(const device_info& device) {
    if (device.platform != "Intel(R) OpenCL" || device.kind != device_kind::cpu)
      return {};
    const char *base = std::getenv("XDG_CACHE_HOME"), *home = std::getenv("HOME");
    if (base != nullptr && base[0] == '/')
      return std::filesystem::path(base) / "viennacl_ext";
    return home == nullptr ? "" : std::filesystem::path(home) / ".cache/viennacl_ext";
  }

  /// `key` holds all that the binary depends on.
  cached_binary(const std::filesystem::path& folder, std::string key)
      : key_(std::move(key)), file_(folder / checksum(key_)) {}

  /// Empty unless the file is whole and of this key: a driver may crash on a damaged binary.
  std::string load() const {
    std::ifstream file(file_, std::ios::binary);
    std::string stated;
    std::getline(file, stated);
    std::string binary(std::istreambuf_iterator<char>(file), {});
    return stated == checksum(key_ + binary) ? binary : "";
  }

  /// The file appears whole, as other processes may be reading it.
  void store(const std::string& binary) const {
    std::error_code ignored;
    std::filesystem::create_directories(file_.parent_path(), ignored);
    const std::string unfinished = concat(file_.string(), '.', std::random_device()());
    std::ofstream(unfinished, std::ios::binary) << checksum(key_ + binary) << '\n' << binary;
    std::filesystem::rename(unfinished, file_, ignored);
    std::filesystem::remove(unfinished, ignored);
  }

private:
  static std::string checksum(const std::string& bytes) {
    return std::to_string(std::hash<std::string>()(bytes));
  }

  std::string key_;
  std::filesystem::path file_;
};

} // namespace viennacl_ext::detail

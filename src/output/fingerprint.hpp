#pragma once
/// \file
/// Hashes that tell whether two runs or files are the same. They are kept in files, so they must
/// not change between versions or machines.

#include "common.hpp"

#include <optional>
#include <vector>

namespace vclx {

using fingerprint = std::uint64_t;

fingerprint fingerprint_of_text(std::string_view text, fingerprint before = 0);

/// Of a regular file's length and bytes, or for a very long one those at its ends; nothing if it
/// cannot be read.
std::optional<fingerprint> fingerprint_of_file(const fs::path& file);

/// Of their contents in order, whatever their names.
fingerprint fingerprint_of_files(const std::vector<fs::path>& files, fingerprint before = 0);

/// Sixteen digits.
std::string to_hex(fingerprint value);

} // namespace vclx

#pragma once

#include <support/folder.hpp>

#include <viennacl_ext/core/error.hpp>

#include <cstdint>

namespace test {

inline const folder& scratch() {
  static const folder own;
  return own;
}

inline std::string_view as_text(const std::uint8_t* data, std::size_t size) {
  return {reinterpret_cast<const char*>(data), size};
}

/// A refusal is a right answer; any other exception is a finding.
template <typename Work>
void may_refuse(Work work) {
  try {
    work();
  } catch (const viennacl_ext::error&) {
    return;
  }
}

} // namespace test

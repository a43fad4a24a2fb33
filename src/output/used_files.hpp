#pragma once

#include "output/output.hpp"

#include <unordered_set>

namespace vclx {

/// The files that a run reads or writes, with links followed.
class used_files {
public:
  /// Throws usage_error if an output would fall on an input or another output, would later be taken
  /// for a frame, or is a table with the name or in the place of a recording. `positions` are the
  /// frames to look at.
  used_files(const std::vector<output>& outputs, const source& frames,
             const std::vector<std::size_t>& positions, const std::vector<fs::path>& other_inputs);

  bool has_input(const fs::path& file) const;

private:
  std::unordered_set<std::string> inputs_;
};

} // namespace vclx

#pragma once

#include <vclx/workplace.hpp>

namespace test {

namespace fs = std::filesystem;

/// Frame n is a pair of noise with a disparity of n, so each result says which files it came from.
struct numbered_pairs : workplace {
  void add(int frame_number, const std::string& left, const std::string& right) const {
    const auto wide = noise<std::uint8_t>({64 + frame_number, 24}, frame_number);
    for (auto [name, x] : {std::pair(left, 0), {right, frame_number}})
      if (!name.empty()) {
        fs::create_directories((here / name).parent_path());
        vx::io::write_png(here / name, wide.view().region(x, 0, {64, 24}));
      }
  }

  void add_numbered(int last) const {
    for (int n = 1; n <= last; ++n)
      add(n, "a/" + std::to_string(n) + ".png", "b/" + std::to_string(n) + ".png");
  }

  outcome match(const std::string& arguments, const std::string& before = "") const {
    return vclx("stereo --disparities 32 --preset fast " + arguments, before);
  }

  long frame_in(const std::string& name) const {
    return std::lround(vx::io::read_disparity(here / name)(40, 12));
  }

  /// Not counting the hidden file in which vclx records what it has written.
  long files_in(const char* name) const {
    return std::count_if(fs::directory_iterator(here / name), {}, [](const fs::path& file) {
      return file.filename().string().rfind(".vclx-stereo", 0) != 0 || file.has_extension();
    });
  }
};

} // namespace test

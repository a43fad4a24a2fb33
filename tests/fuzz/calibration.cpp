// Calibration and pose files. A form feed separates the files of a rig.

#include <fuzz/fuzzing.hpp>

#include <viennacl_ext/io/calibration.hpp>
#include <viennacl_ext/io/poses.hpp>

namespace vx = viennacl_ext;

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  std::vector<std::filesystem::path> files;
  for (const std::string_view text : vx::io::detail::split(test::as_text(data, size), "\f"))
    if (files.size() < 3)
      files.push_back(test::scratch().with(std::to_string(files.size()), text));
  if (!files.empty()) {
    test::may_refuse([&] { vx::io::read_poses(files.front()); });
    test::may_refuse([&] { vx::io::read_timed_poses(files.front()); });
  }
  test::may_refuse([&] {
    const vx::geometry::calibration read = vx::io::read_calibration(files);
    const bool has_size = read.raw && !read.raw->size.empty();
    vx::geometry::rectification how =
        rectification_for(read, has_size ? read.raw->size : vx::extent{1240, 480});
    how.rig.size = {3, 2};
    rectification_map(how, vx::geometry::side::right);
  });
  return 0;
}

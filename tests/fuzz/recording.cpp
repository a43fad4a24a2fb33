// Time files, patterns, and the names of two cameras' frames, which a form feed separates.

#include <fuzz/fuzzing.hpp>

#include <viennacl_ext/io/recording.hpp>

#include <fstream>

namespace io = viennacl_ext::io;
namespace fs = std::filesystem;

namespace {

fs::path folder_with(const std::string& name, std::string_view lines) {
  constexpr std::size_t most_files = 12, longest_stem = 80;
  fs::path folder = test::scratch() / name;
  remove_all(folder);
  create_directory(folder);
  const std::vector<std::string_view> stems = io::detail::split(lines, "\n/");
  for (std::size_t i = 0; i < std::min(stems.size(), most_files); ++i)
    std::ofstream(folder / (std::string(stems[i].substr(0, longest_stem)) + ".png")).close();
  return folder;
}

} // namespace

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(test::as_text(data, size));
  if (const auto pattern = io::name_pattern::of(text.substr(0, 255)))
    if (pattern->number_of(pattern->with("120")) != "120")
      std::abort();
  test::may_refuse([&] { io::detail::time_file(test::scratch().with("times", text)); });

  const std::vector<std::string_view> parts = io::detail::split(text, "\f");
  std::vector<io::recording_input> inputs;
  inputs.reserve(2);
  for (std::size_t i = 0; i < std::min<std::size_t>(parts.size(), 2); ++i)
    inputs.push_back({folder_with(std::to_string(i), parts[i])});
  io::recording_params prm;
  prm.times = parts.size() > 2 ? test::scratch().with("times", parts[2]) : "";
  test::may_refuse([&] {
    io::recording frames(inputs, prm);
    for (double last = -1; const std::optional<io::recorded_frame> frame = frames.next();)
      if (std::exchange(last, frame->time) > frame->time)
        std::abort();
  });
  return 0;
}

// What vclx itself parses: settings files, and the record of a folder.

#include <fuzz/fuzzing.hpp>

#include "options/recording_options.hpp"
#include "options/track_options.hpp"
#include "output/record.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(test::as_text(data, size));
  std::istringstream listing(text);
  for (const auto& entry : vclx::parse_record(listing))
    if (("/folder" / vclx::fs::path(entry.first)).lexically_normal().string().rfind("/folder", 0) !=
        0)
      std::abort();

  const vclx::command program("fuzz", "0", "");
  vclx::track_options options;
  vclx::recording_options recording;
  const vclx::command track = program.add_subcommand(
      "track", "", [&](const vclx::command& parser) { options.read_file(parser); });
  options.add_to(track);
  recording.add_to(track);
  const std::string file = test::scratch().with("file", text).string();
  const std::array words{"fuzz", "track", "--settings", file.c_str()};
  test::may_refuse([&] { program.run(words.size(), words.data()); });
  return 0;
}

// What vclx itself parses: settings files, and the patterns of sequences.

#include <fuzz/fuzzing.hpp>

#include "../../src/sequence.hpp"
#include "../../src/track_options.hpp"

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string text(test::as_text(data, size));
  if (const auto pattern = vclx::name_pattern::of(text.substr(0, 255)))
    if (pattern->number_of(pattern->with("120")) != "120")
      std::abort();

  CLI::App command;
  vclx::track_options options;
  options.add_to(command);
  command.parse(
      std::vector<std::string>{test::scratch().with("file", text).string(), "--settings"});
  try {
    test::may_refuse([&] { options.read_file(command); });
  } catch (const CLI::ParseError&) {
    return 0;
  }
  return 0;
}

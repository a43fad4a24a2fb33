// The search for what a name stands for in OpenCL C. The first line is the name.

#include <fuzz/fuzzing.hpp>

#include <viennacl_ext/core/detail/type_names.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::string_view text = test::as_text(data, size);
  for (const auto& type : viennacl_ext::detail::types_named(text.substr(0, text.find('\n')), text))
    if (type.bytes() == 0 || type.bytes() > sizeof(double[16]))
      std::abort();
  return 0;
}

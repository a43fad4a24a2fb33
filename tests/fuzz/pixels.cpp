// Every reader of images, disparity and flow.

#include <fuzz/fuzzing.hpp>
#include <io/encoders.hpp>

#include <viennacl_ext/io/disparity.hpp>
#include <viennacl_ext/io/flow.hpp>

namespace vx = viennacl_ext;

// NOLINTBEGIN(readability-identifier-naming)

/// Puts a file of each kind in the corpus, which is the first argument.
extern "C" int LLVMFuzzerInitialize(int* /*count*/, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[1];
  if (!is_directory(corpus))
    return 0;
  const vx::extent size{9, 7};
  for (const char* name : {"a.pfm", "a.png", "a.tif"})
    vx::io::write_disparity(corpus / name, vx::host_image<float>(size, 3));
  for (const char* name : {"b.flo", "b.png"})
    vx::io::write_flow(corpus / name, vx::host_image<vx::flow_vector>(size));
  test::write_tiff(corpus / "c.tif", vx::host_image<std::uint16_t>(size),
                   {"wb", 3, true, true, COMPRESSION_LZW});
  std::ofstream(corpus / "d.jpg") << test::jpeg_of(vx::host_image<vx::rgb>(size), true);
  for (const std::string text :
       {"P1 2 1 10", "P3 1 1 999 1 2 3", "P4 3 1\nx", "P5 # c\n2 1 255\nab"})
    std::ofstream(corpus / text.substr(0, 2)) << text;
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  const std::filesystem::path file = test::scratch().with("file", test::as_text(data, size));
  test::may_refuse([&] { vx::io::read_image(file); });
  test::may_refuse([&] { vx::io::read_grey(file); });
  test::may_refuse([&] { vx::io::read_disparity(file); });
  test::may_refuse([&] { vx::io::read_flow(file); });
  return 0;
}

// NOLINTEND(readability-identifier-naming)

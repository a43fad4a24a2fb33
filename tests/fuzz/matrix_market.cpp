// Matrix Market files, as a sparse matrix and as columns. What is read must survive being written.

#include <fuzz/fuzzing.hpp>

#include <viennacl_ext/io/matrix_market.hpp>

// NOLINTNEXTLINE(readability-identifier-naming)
extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  namespace io = viennacl_ext::io;
  const auto file = test::scratch().with("file", std::string(test::as_text(data, size)));
  test::may_refuse([&] { io::read_columns<float>(file, 3); });
  test::may_refuse([&] {
    const auto read = io::read_sparse_matrix(file);
    io::write_matrix_market(file, read);
    const auto again = io::read_sparse_matrix(file);
    if (again.starts != read.starts || again.columns != read.columns || again.values != read.values)
      std::abort();
  });
  return 0;
}

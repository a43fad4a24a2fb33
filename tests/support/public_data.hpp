#pragma once

#include <cstdlib>
#include <filesystem>
#include <iostream>

namespace test {

/// The folder of public test data. Without it the program ends with the status that CTest reports
/// as skipped, so tests that need it go in suites that run on their own (add_data_test).
inline std::filesystem::path public_data() {
  const char* folder = std::getenv("VIENNACL_EXT_DATA_DIR");
  if (folder == nullptr || !std::filesystem::is_directory(folder)) {
    std::cout << "skipped: VIENNACL_EXT_DATA_DIR names no folder of public test data" << std::endl;
    std::_Exit(77);
  }
  return folder;
}

} // namespace test

# Built as the README says, by hand, with nothing from CMake but the compiler's name.
add_test(NAME consumer COMMAND sh -c
  [["$0" -std=c++17 -I"$1" "$2/main.cpp" "$2/second_unit.cpp" -lOpenCL -o "$3" && cd / && "$3"]]
  ${CMAKE_CXX_COMPILER} ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/consumer)

# Never built; it puts these sources among those that clang-tidy checks.
add_library(consumer_sources OBJECT EXCLUDE_FROM_ALL main.cpp second_unit.cpp)
target_link_libraries(consumer_sources PRIVATE viennacl_ext)

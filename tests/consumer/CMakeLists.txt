# Built as the README says, by hand, with nothing from CMake but the compiler's name.
add_test(NAME consumer COMMAND sh -c
  [["$0" -std=c++17 -I"$1" "$2/main.cpp" "$2/second_unit.cpp" -lOpenCL -o "$3" && cd / && "$3"]]
  ${CMAKE_CXX_COMPILER} ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR} ${CMAKE_CURRENT_BINARY_DIR}/consumer)

if(VIENNACL_EXT_INSTALL AND VIENNACL_EXT_BUILD_TOOLS)
  foreach(way IN ITEMS installed fetched)
    add_test(NAME consumer_${way} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/use_package ${way}
                                          ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR} ${CMAKE_CXX_COMPILER})
  endforeach()
endif()

# Never built; it puts these sources among those that clang-tidy checks.
add_library(consumer_sources OBJECT EXCLUDE_FROM_ALL main.cpp second_unit.cpp)
target_link_libraries(consumer_sources PRIVATE viennacl_ext::viennacl_ext)

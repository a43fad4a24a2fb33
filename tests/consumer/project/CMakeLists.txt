# Someone else's project, which gets the library from REPOSITORY if that is set, or else installed.
cmake_minimum_required(VERSION 3.25)
project(consumer LANGUAGES CXX)

if(REPOSITORY)
  include(FetchContent)
  FetchContent_Declare(viennacl_ext GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(viennacl_ext)
else()
  find_package(viennacl_ext 0.1 REQUIRED COMPONENTS ${COMPONENTS})
endif()

add_executable(consumer ../main.cpp ../second_unit.cpp)
list(TRANSFORM COMPONENTS PREPEND viennacl_ext::)
target_link_libraries(consumer PRIVATE viennacl_ext::viennacl_ext ${COMPONENTS})

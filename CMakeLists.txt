cmake_minimum_required(VERSION 3.25)
project(viennacl_ext VERSION 0.1.0 LANGUAGES CXX
        DESCRIPTION "Stereo matching and linear algebra on ViennaCL and OpenCL")

option(VIENNACL_EXT_BUILD_TOOLS "Build vclx, the tutorials and the benchmarks" ${PROJECT_IS_TOP_LEVEL})
option(VIENNACL_EXT_BUILD_TESTS "Build the tests" ${PROJECT_IS_TOP_LEVEL})
option(VIENNACL_EXT_USE_CLBLAST "Multiply large matrices with CLBlast, if it is installed" ON)
set(VIENNACL_EXT_DATA_DIR "${PROJECT_SOURCE_DIR}/../shared/data"
    CACHE PATH "Public test data; the tests that need it are skipped if it is missing")

find_package(OpenCL REQUIRED)
find_path(ViennaCL_INCLUDE_DIR viennacl/forwards.h REQUIRED)

add_library(viennacl_ext INTERFACE)
add_library(viennacl_ext::viennacl_ext ALIAS viennacl_ext)
target_include_directories(viennacl_ext INTERFACE $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}>)
target_include_directories(viennacl_ext SYSTEM INTERFACE ${ViennaCL_INCLUDE_DIR})
target_compile_features(viennacl_ext INTERFACE cxx_std_17)
target_compile_definitions(viennacl_ext INTERFACE VIENNACL_WITH_OPENCL)
target_link_libraries(viennacl_ext INTERFACE OpenCL::OpenCL)

find_path(CLBlast_INCLUDE_DIR clblast.h)
find_library(CLBlast_LIBRARY clblast)
if(VIENNACL_EXT_USE_CLBLAST AND CLBlast_INCLUDE_DIR AND CLBlast_LIBRARY)
  target_compile_definitions(viennacl_ext INTERFACE VIENNACL_EXT_WITH_CLBLAST)
  target_include_directories(viennacl_ext SYSTEM INTERFACE ${CLBlast_INCLUDE_DIR})
  target_link_libraries(viennacl_ext INTERFACE ${CLBlast_LIBRARY})
endif()

if(NOT VIENNACL_EXT_BUILD_TOOLS AND NOT VIENNACL_EXT_BUILD_TESTS)
  return()
endif()

find_package(PNG REQUIRED)
find_package(JPEG REQUIRED)
find_package(TIFF 4.5 REQUIRED)
add_library(viennacl_ext_io INTERFACE)
add_library(viennacl_ext::io ALIAS viennacl_ext_io)
target_link_libraries(viennacl_ext_io INTERFACE viennacl_ext PNG::PNG JPEG::JPEG TIFF::TIFF)

# For the project's own programs only; users' flags are theirs.
set(CMAKE_CXX_STANDARD 17)
set(CMAKE_CXX_EXTENSIONS OFF)
add_compile_options(-Wall -Wextra -Wpedantic -Wshadow)
enable_testing()

if(VIENNACL_EXT_BUILD_TOOLS)
  add_subdirectory(src)
  add_subdirectory(examples)
endif()
if(VIENNACL_EXT_BUILD_TESTS)
  add_subdirectory(tests)
endif()

# Makes opencv::<module> of each module that is installed, for the benchmarks and tests that compare
# with it. Debian's packages of single modules have no CMake package.
find_path(OpenCV_INCLUDE_DIR opencv2/core.hpp PATH_SUFFIXES opencv4)
find_library(OpenCV_CORE_LIBRARY opencv_core)
foreach(module core calib3d imgproc video)
  string(TOUPPER ${module} name)
  find_library(OpenCV_${name}_LIBRARY opencv_${module})
  if(OpenCV_INCLUDE_DIR AND OpenCV_CORE_LIBRARY AND OpenCV_${name}_LIBRARY)
    add_library(opencv::${module} INTERFACE IMPORTED)
    target_include_directories(opencv::${module} INTERFACE ${OpenCV_INCLUDE_DIR})
    target_link_libraries(opencv::${module} INTERFACE ${OpenCV_${name}_LIBRARY} ${OpenCV_CORE_LIBRARY})
  endif()
endforeach()

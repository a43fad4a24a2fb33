# For scripts/compile-for-amd.
add_library(record_programs MODULE record_programs.cpp)
target_link_libraries(record_programs PRIVATE OpenCL::OpenCL ${CMAKE_DL_LIBS})
target_compile_features(record_programs PRIVATE cxx_std_17)

find_package(CLI11 REQUIRED)

add_executable(vclx main.cpp demo.cpp devices.cpp eval.cpp smooth.cpp stereo.cpp stereo_options.cpp)
target_link_libraries(vclx PRIVATE viennacl_ext::io CLI11::CLI11)
target_compile_definitions(vclx PRIVATE VCLX_VERSION="${PROJECT_VERSION}")
set_target_properties(vclx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

add_unit_test(core context.cpp current_context.cpp foreign_arrays.cpp image.cpp kernel_arguments.cpp
              matrix_view.cpp program.cpp viennacl_interop.cpp)
add_oclgrind_test(core_oclgrind core @tiny)
if(TARGET opencv::core)
  target_sources(test_core PRIVATE opencv.cpp)
  target_link_libraries(test_core PRIVATE opencv::core)
endif()

add_unit_test(seams ../support/faults.cpp frames.cpp lifetimes.cpp limits.cpp overlap.cpp
              params.cpp solver_recovery.cpp vision_recovery.cpp)
target_link_libraries(test_seams PRIVATE viennacl_ext::geometry viennacl_ext::parallel ${CMAKE_DL_LIBS})
add_oclgrind_test(seams_oclgrind seams @tiny)
add_oclgrind_test(seams_masks_oclgrind seams @small slow)
add_oclgrind_test(seams_small_device_oclgrind seams small_groups/matchers,flow,clouds slow)
set_tests_properties(seams_small_device_oclgrind PROPERTIES ENVIRONMENT
                     "OCLGRIND_MAX_WGSIZE=64;OCLGRIND_LOCAL_MEM_SIZE=16384")

add_test(NAME refused_forms COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/check_refusals ${CMAKE_CXX_COMPILER}
                                    ${PROJECT_SOURCE_DIR} ${CMAKE_CURRENT_SOURCE_DIR}/refused_forms.txt)

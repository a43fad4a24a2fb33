add_unit_test(parallel group.cpp split.cpp stream.cpp)
add_unit_test(parallel_divided divided.cpp ../support/faults.cpp)
target_link_libraries(test_parallel_divided PRIVATE ${CMAKE_DL_LIBS}
                      $<TARGET_NAME_IF_EXISTS:viennacl_ext::metis>)
add_oclgrind_test(parallel_divided_oclgrind parallel_divided @tiny slow)
add_unit_test(parallel_cold_start cold_start.cpp)
add_unit_test(parallel_thread_safe thread_safe.cpp)
target_link_libraries(test_parallel_thread_safe PRIVATE viennacl_ext::thread_safe)

foreach(name IN ITEMS parallel parallel_divided parallel_cold_start parallel_thread_safe)
  target_link_libraries(test_${name} PRIVATE viennacl_ext::parallel)
  set_tests_properties(${name} PROPERTIES LABELS threads ENVIRONMENT "${THREE_POCL_DEVICES}")
  add_dependencies(threaded_tests test_${name})
endforeach()

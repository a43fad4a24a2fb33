add_unit_test(linalg vectors.cpp matrices.cpp solver.cpp coupled.cpp fitting.cpp sharing.cpp)

add_test(NAME linalg_gpu_mapping COMMAND test_linalg)
set_tests_properties(linalg_gpu_mapping PROPERTIES ENVIRONMENT VIENNACL_EXT_GPU_MAPPING=1)
add_test(NAME linalg_small_groups COMMAND test_linalg)
set_tests_properties(linalg_small_groups PROPERTIES LABELS slow
                     ENVIRONMENT "VIENNACL_EXT_GPU_MAPPING=1;POCL_MAX_WORK_GROUP_SIZE=128")
add_oclgrind_test(linalg_tiny_oclgrind linalg @tiny)
add_oclgrind_test(linalg_oclgrind linalg @small slow)

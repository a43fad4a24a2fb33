add_unit_test(linalg vectors.cpp matrices.cpp solver.cpp coupled.cpp fitting.cpp sharing.cpp)

add_test(NAME linalg_gpu_mapping COMMAND test_linalg)
set_tests_properties(linalg_gpu_mapping PROPERTIES ENVIRONMENT VIENNACL_EXT_GPU_MAPPING=1)
add_test(NAME linalg_small_groups COMMAND test_linalg)
set_tests_properties(linalg_small_groups PROPERTIES LABELS slow
                     ENVIRONMENT "VIENNACL_EXT_GPU_MAPPING=1;POCL_MAX_WORK_GROUP_SIZE=128")
add_oclgrind_test(linalg_tiny_oclgrind linalg @tiny)
add_oclgrind_test(linalg_oclgrind linalg @small slow)

add_unit_test(solvers as_assembled.cpp dense.cpp krylov.cpp preconditioners.cpp sparse_algebra.cpp)
target_link_libraries(test_solvers PRIVATE viennacl_ext::geometry)
add_test(NAME solvers_gpu_mapping COMMAND test_solvers)
set_tests_properties(solvers_gpu_mapping PROPERTIES ENVIRONMENT VIENNACL_EXT_GPU_MAPPING=1)
add_test(NAME solvers_small_groups COMMAND test_solvers)
set_tests_properties(solvers_small_groups PROPERTIES LABELS slow
                     ENVIRONMENT "VIENNACL_EXT_GPU_MAPPING=1;POCL_MAX_WORK_GROUP_SIZE=64")
add_oclgrind_test(solvers_oclgrind solvers @small slow)
add_data_test(solvers_public public_matrices.cpp)

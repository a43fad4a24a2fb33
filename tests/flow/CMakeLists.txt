add_unit_test(flow estimator.cpp guidance.cpp oracle.cpp plain.cpp session.cpp tools.cpp)
add_oclgrind_test(flow_oclgrind flow @tiny slow)
add_vector_width_tests(flow flow matching_steps,pyramids)
add_data_test(flow_accuracy accuracy.cpp)

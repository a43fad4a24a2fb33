add_unit_test(flow estimator.cpp guidance.cpp oracle.cpp session.cpp tools.cpp)
add_oclgrind_test(flow_oclgrind flow @tiny slow)
add_data_test(flow_accuracy accuracy.cpp)

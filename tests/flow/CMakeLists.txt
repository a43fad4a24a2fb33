add_unit_test(flow budget.cpp estimator.cpp guidance.cpp interpolator.cpp oracle.cpp plain.cpp
              points.cpp session.cpp tools.cpp)
add_oclgrind_test(flow_oclgrind flow @tiny slow)
add_vector_width_tests(flow flow matching_steps,pyramids:estimating/a_cpus_blocks*)
add_data_test(flow_accuracy accuracy.cpp)
add_data_test(interpolation_accuracy interpolation_accuracy.cpp)

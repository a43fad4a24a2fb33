add_unit_test(stereo_oracle oracle.cpp)
add_oclgrind_test(stereo_oclgrind_sample stereo_oracle tiny)
add_oclgrind_test(stereo_oclgrind stereo_oracle small slow)

add_test(NAME stereo_every_lane_shape COMMAND test_stereo_oracle --run_test=every_lane_shape*)
set_tests_properties(stereo_every_lane_shape PROPERTIES LABELS slow
                     ENVIRONMENT "VIENNACL_EXT_RANGES=90 192 256 280 512 700 1025 2048")

add_vector_width_tests(stereo stereo_oracle small,wide_ranges*)

add_unit_test(stereo budget.cpp field.cpp matcher.cpp pipeline.cpp recovery.cpp score.cpp survey.cpp surveyor.cpp)
add_oclgrind_test(stereo_budget_oclgrind stereo budget/small slow)
add_oclgrind_test(stereo_pipeline_oclgrind stereo pipelines/tiny slow)
add_data_test(stereo_accuracy accuracy.cpp)

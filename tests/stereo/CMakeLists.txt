add_unit_test(stereo_oracle oracle.cpp)
add_oclgrind_test(stereo_oclgrind_sample stereo_oracle tiny)
add_oclgrind_test(stereo_oclgrind stereo_oracle small slow)

add_test(NAME stereo_every_lane_shape COMMAND test_stereo_oracle --run_test=every_lane_shape*)
set_tests_properties(stereo_every_lane_shape PROPERTIES LABELS slow
                     ENVIRONMENT "VIENNACL_EXT_RANGES=90 192 256 512 700 1025 2048")

# The CPU kernels take their vector width from the processor that PoCL compiles for.
if(CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
  foreach(target IN ITEMS "sse41;penryn" "avx2;haswell")
    list(GET target 0 library)
    list(GET target 1 processor)
    add_test(NAME stereo_${library} COMMAND test_stereo_oracle --run_test=small,wide_ranges*)
    set_tests_properties(stereo_${library} PROPERTIES LABELS slow ENVIRONMENT
                         "POCL_KERNELLIB_NAME=${library};POCL_LLVM_CPU_NAME=${processor}")
  endforeach()
endif()

add_unit_test(stereo budget.cpp matcher.cpp pipeline.cpp recovery.cpp score.cpp survey.cpp surveyor.cpp)
add_oclgrind_test(stereo_budget_oclgrind stereo budget/small slow)
add_oclgrind_test(stereo_pipeline_oclgrind stereo pipelines/tiny slow)
add_data_test(stereo_accuracy accuracy.cpp)

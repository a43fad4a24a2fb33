add_unit_test(recovery ../support/faults.cpp linalg.cpp)
target_link_libraries(test_recovery PRIVATE ${CMAKE_DL_LIBS})

find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)
find_program(OCLGRIND oclgrind)

set(THREE_POCL_DEVICES "POCL_DEVICES=pthread pthread pthread")

add_library(test_main OBJECT support/main.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_main PUBLIC viennacl_ext::viennacl_ext Boost::unit_test_framework)

# add_unit_test(<name> <source>...) builds the Boost.Test program test_<name> and runs it.
function(add_unit_test name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE test_main)
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

# add_data_test(<name> <source>...) does the same for a program that reads the public data, and
# reports it as skipped when that folder is missing.
function(add_data_test name)
  add_unit_test(${name} ${ARGN})
  set_tests_properties(${name} PROPERTIES SKIP_RETURN_CODE 77
                       ENVIRONMENT "VIENNACL_EXT_DATA_DIR=${VIENNACL_EXT_DATA_DIR}")
endfunction()

# add_oclgrind_test(<name> <unit test> <Boost.Test filter> [slow]) runs cases under Oclgrind, which
# reports races, stray accesses and misuse of the API but leaves the exit status alone. It runs
# unoptimised kernels, as version 21.10 misreads several of the optimiser's instructions.
function(add_oclgrind_test name unit_test filter)
  add_test(NAME ${name} COMMAND ${OCLGRIND} --data-races --check-api
                                --build-options "-cl-opt-disable -DVIENNACL_EXT_NO_INLINING"
                                $<TARGET_FILE:test_${unit_test}> --run_test=${filter})
  set_tests_properties(${name} PROPERTIES LABELS "oclgrind;${ARGN}" FAIL_REGULAR_EXPRESSION
                       "data race;Invalid ;divergence;Oclgrind - ;OCLGRIND FATAL")
  if(NOT OCLGRIND)
    set_tests_properties(${name} PROPERTIES DISABLED ON)
  endif()
endfunction()

add_subdirectory(core)
add_subdirectory(linalg)
add_subdirectory(imgproc)
add_subdirectory(stereo)
add_subdirectory(flow)
add_subdirectory(parallel)
add_subdirectory(geometry)
add_subdirectory(tracking)
add_subdirectory(synthetic)
add_subdirectory(io)
add_subdirectory(consumer)
if(VIENNACL_EXT_BUILD_TOOLS)
  add_subdirectory(vclx)
  add_subdirectory(fuzz)
endif()

find_package(Boost 1.74 REQUIRED COMPONENTS unit_test_framework)
find_program(OCLGRIND oclgrind)
find_program(FFMPEG_PROGRAM ffmpeg)

set(THREE_POCL_DEVICES "POCL_DEVICES=pthread pthread pthread")

add_compile_options(${LIGHT_OPTIMISATION})

add_library(test_main OBJECT support/main.cpp)
target_include_directories(test_main PUBLIC ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(test_main PUBLIC viennacl_ext::viennacl_ext Boost::unit_test_framework)

# A program's sources are compiled as one unit, as most of the time goes on the library's inline
# code, which they share. So each keeps its helpers in a namespace of its own.
function(add_test_program name)
  add_executable(test_${name} ${ARGN})
  target_link_libraries(test_${name} PRIVATE test_main)
  set_target_properties(test_${name} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
endfunction()

# add_unit_test(<name> <source>...) builds the Boost.Test program test_<name> and runs it.
function(add_unit_test name)
  add_test_program(${name} ${ARGN})
  add_test(NAME ${name} COMMAND test_${name})
endfunction()

add_test_program(public)
target_link_libraries(test_public PRIVATE viennacl_ext::io)

# add_data_test(<suite> <source>...) adds a suite that reads the public data to test_public, runs it,
# and reports it as skipped when that folder is missing.
function(add_data_test suite)
  target_sources(test_public PRIVATE ${ARGN})
  add_test(NAME ${suite} COMMAND test_public --run_test=${suite})
  set_tests_properties(${suite} PROPERTIES SKIP_RETURN_CODE 77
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

# add_vector_width_tests(<name> <unit test> <Boost.Test filter>) runs cases on narrower processors, as
# the CPU kernels take their vector width from the one that PoCL compiles for.
function(add_vector_width_tests name unit_test filter)
  if(NOT CMAKE_SYSTEM_PROCESSOR STREQUAL x86_64)
    return()
  endif()
  foreach(target IN ITEMS "sse41;penryn" "avx2;haswell")
    list(GET target 0 library)
    list(GET target 1 processor)
    add_test(NAME ${name}_${library} COMMAND test_${unit_test} --run_test=${filter})
    set_tests_properties(${name}_${library} PROPERTIES LABELS slow ENVIRONMENT
                         "POCL_KERNELLIB_NAME=${library};POCL_LLVM_CPU_NAME=${processor}")
  endforeach()
endfunction()

add_custom_target(threaded_tests)

# The longest first: a first run starts them in this order, and no core should idle at its end.
if(VIENNACL_EXT_BUILD_TOOLS)
  add_subdirectory(vclx)
  add_subdirectory(fuzz)
endif()
foreach(folder IN ITEMS seams parallel linalg stereo flow geometry consumer imgproc tracking core io
                        synthetic amdgcn)
  add_subdirectory(${folder})
endforeach()

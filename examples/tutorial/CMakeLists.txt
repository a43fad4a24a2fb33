add_compile_options(${LIGHT_OPTIMISATION})

function(add_tutorial name)
  add_executable(tutorial_${name} ${name}.cpp)
  target_link_libraries(tutorial_${name} PRIVATE viennacl_ext::viennacl_ext ${ARGN})
  add_test(NAME tutorial_${name} COMMAND tutorial_${name})
endfunction()

add_tutorial(01_stereo)
add_tutorial(02_faster_solver)
add_tutorial(03_own_kernel)
add_tutorial(04_thread_per_context viennacl_ext::parallel viennacl_ext::thread_safe)
add_tutorial(05_two_devices viennacl_ext::parallel)
add_tutorial(06_pinned_stream viennacl_ext::parallel)
add_tutorial(07_flow)
add_tutorial(08_ground_plane viennacl_ext::geometry)
add_tutorial(09_touches)
add_tutorial(11_time_stepping)
add_tutorial(12_swapping_a_solver)
add_tutorial(13_point_tracks)

if(TARGET viennacl_ext::mpi AND OPEN_MPI_LAUNCHER)
  add_executable(tutorial_14_divided_system 14_divided_system.cpp)
  target_link_libraries(tutorial_14_divided_system PRIVATE viennacl_ext::mpi)
  add_test(NAME tutorial_14_divided_system
           COMMAND ${LOCAL_MPIRUN} -n 2 $<TARGET_FILE:tutorial_14_divided_system>)
endif()

# It takes files, so the tests of vclx run it on theirs.
add_executable(tutorial_10_robot_loop 10_robot_loop.cpp)
target_link_libraries(tutorial_10_robot_loop PRIVATE viennacl_ext::calibration viennacl_ext::images)

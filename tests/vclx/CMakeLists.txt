add_unit_test(vclx command.cpp flow.cpp geometry.cpp help.cpp interpolate.cpp outputs.cpp
              ranks.cpp points.cpp sequences.cpp solve.cpp streams.cpp track.cpp)
target_link_libraries(test_vclx PRIVATE viennacl_ext::io)
add_library(early_thread MODULE early_thread.cpp)
target_compile_features(early_thread PRIVATE cxx_std_17)
target_compile_definitions(test_vclx PRIVATE VCLX="$<TARGET_FILE:vclx>"
                                             EARLY_THREAD="$<TARGET_FILE:early_thread>"
                                             ROBOT_LOOP="$<TARGET_FILE:tutorial_10_robot_loop>")
add_dependencies(test_vclx vclx early_thread tutorial_10_robot_loop)
add_dependencies(threaded_tests test_vclx)
set_tests_properties(vclx PROPERTIES LABELS threads ENVIRONMENT "${THREE_POCL_DEVICES}")
if(TARGET viennacl_ext::video)
  target_link_libraries(test_vclx PRIVATE viennacl_ext::video)
  if(FFMPEG_PROGRAM)
    target_compile_definitions(test_vclx PRIVATE FFMPEG="${FFMPEG_PROGRAM}")
  endif()
endif()
if(OPEN_MPI_LAUNCHER)
  list(JOIN LOCAL_MPIRUN " " mpirun)
  target_compile_definitions(test_vclx PRIVATE MPIEXEC="${mpirun}"
                             $<$<TARGET_EXISTS:viennacl_ext::mpi>:VCLX_HAS_MPI>)
endif()

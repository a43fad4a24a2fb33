add_executable(vclx
  arguments.cpp batch.cpp calibration.cpp console.cpp demo.cpp devices.cpp eval.cpp flow.cpp
  flow_input.cpp flow_job.cpp footage.cpp frames.cpp main.cpp odometry.cpp ranks.cpp rectify.cpp
  rig_stage.cpp sequence.cpp signals.cpp smooth.cpp stereo.cpp stereo_job.cpp stereo_options.cpp
  track.cpp track_options.cpp)
target_link_libraries(vclx PRIVATE viennacl_ext::io viennacl_ext::parallel CLI11::CLI11)
target_compile_definitions(vclx PRIVATE VCLX_VERSION="${PROJECT_VERSION}")
set_target_properties(vclx PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

if(FFmpeg_FOUND)
  target_sources(vclx PRIVATE video_ffmpeg.cpp)
  target_link_libraries(vclx PRIVATE PkgConfig::FFmpeg)
else()
  target_sources(vclx PRIVATE video_absent.cpp)
endif()

if(MPI_CXX_FOUND)
  set_source_files_properties(ranks.cpp PROPERTIES COMPILE_DEFINITIONS VCLX_WITH_MPI)
  target_link_libraries(vclx PRIVATE MPI::MPI_CXX)
endif()

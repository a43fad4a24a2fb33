add_executable(benchmark_command_speed command_speed.cpp)
target_link_libraries(benchmark_command_speed PRIVATE viennacl_ext::images viennacl_ext::parallel)

add_executable(benchmark_flow_accuracy flow_accuracy.cpp)
target_link_libraries(benchmark_flow_accuracy PRIVATE viennacl_ext::io)

add_executable(benchmark_flow_speed flow_speed.cpp)
target_link_libraries(benchmark_flow_speed PRIVATE viennacl_ext::io)

add_executable(benchmark_geometry_speed geometry_speed.cpp)
target_link_libraries(benchmark_geometry_speed PRIVATE viennacl_ext::geometry)

add_executable(benchmark_linalg_speed linalg_speed.cpp)
target_link_libraries(benchmark_linalg_speed PRIVATE viennacl_ext::viennacl_ext)

add_executable(benchmark_stereo_accuracy stereo_accuracy.cpp)
target_link_libraries(benchmark_stereo_accuracy PRIVATE viennacl_ext::io)

add_executable(benchmark_stereo_scale stereo_scale.cpp)
target_link_libraries(benchmark_stereo_scale PRIVATE viennacl_ext::parallel)

add_executable(benchmark_stereo_speed stereo_speed.cpp)
target_link_libraries(benchmark_stereo_speed PRIVATE viennacl_ext::io)

add_executable(benchmark_tracking_speed tracking_speed.cpp)
target_link_libraries(benchmark_tracking_speed PRIVATE viennacl_ext::viennacl_ext)

# Peers join in where they are installed already.
function(add_opencv_peer benchmark source module)
  if(TARGET opencv::${module})
    target_sources(${benchmark} PRIVATE ${source})
    target_compile_definitions(${benchmark} PRIVATE WITH_OPENCV)
    target_link_libraries(${benchmark} PRIVATE opencv::${module})
  endif()
endfunction()

if(TARGET opencv::calib3d AND TARGET opencv::video)
  add_opencv_peer(benchmark_command_speed peer_opencv.cpp calib3d)
  add_opencv_peer(benchmark_command_speed peer_dis.cpp video)
endif()
add_opencv_peer(benchmark_stereo_speed peer_opencv.cpp calib3d)
add_opencv_peer(benchmark_flow_speed peer_dis.cpp video)
add_opencv_peer(benchmark_tracking_speed peer_touch.cpp imgproc)

find_path(NVOF_INCLUDE_DIR nvOpticalFlowCuda.h)
if(NVOF_INCLUDE_DIR)
  find_package(CUDAToolkit REQUIRED)
  target_sources(benchmark_flow_speed PRIVATE peer_nvof.cpp)
  target_compile_definitions(benchmark_flow_speed PRIVATE WITH_NVOF)
  target_include_directories(benchmark_flow_speed SYSTEM PRIVATE ${NVOF_INCLUDE_DIR})
  target_link_libraries(benchmark_flow_speed PRIVATE CUDA::cuda_driver ${CMAKE_DL_LIBS})
endif()

find_path(LibSGM_INCLUDE_DIR libsgm.h)
find_library(LibSGM_LIBRARY sgm)
if(LibSGM_INCLUDE_DIR AND LibSGM_LIBRARY)
  find_package(CUDAToolkit REQUIRED)
  add_library(peer_libsgm STATIC peer_libsgm.cpp)
  target_compile_definitions(peer_libsgm INTERFACE WITH_LIBSGM)
  target_include_directories(peer_libsgm SYSTEM PRIVATE ${LibSGM_INCLUDE_DIR})
  target_link_libraries(peer_libsgm PRIVATE viennacl_ext::viennacl_ext ${LibSGM_LIBRARY} CUDA::cudart_static)
  target_link_libraries(benchmark_stereo_scale PRIVATE peer_libsgm)
  target_link_libraries(benchmark_stereo_speed PRIVATE peer_libsgm)
endif()

add_executable(benchmark_flow_accuracy flow_accuracy.cpp)
target_link_libraries(benchmark_flow_accuracy PRIVATE viennacl_ext::io)

add_executable(benchmark_flow_speed flow_speed.cpp)
target_link_libraries(benchmark_flow_speed PRIVATE viennacl_ext::io)

add_executable(benchmark_linalg_speed linalg_speed.cpp)
target_link_libraries(benchmark_linalg_speed PRIVATE viennacl_ext)

add_executable(benchmark_stereo_accuracy stereo_accuracy.cpp)
target_link_libraries(benchmark_stereo_accuracy PRIVATE viennacl_ext::io)

add_executable(benchmark_stereo_scale stereo_scale.cpp)
target_link_libraries(benchmark_stereo_scale PRIVATE viennacl_ext::parallel)

add_executable(benchmark_stereo_speed stereo_speed.cpp)
target_link_libraries(benchmark_stereo_speed PRIVATE viennacl_ext::io)

# Peers join in where they are installed already.
find_path(OpenCV_INCLUDE_DIR opencv2/calib3d.hpp PATH_SUFFIXES opencv4)
find_library(OpenCV_CORE_LIBRARY opencv_core)

function(add_opencv_peer benchmark source module)
  string(TOUPPER ${module} name)
  find_library(OpenCV_${name}_LIBRARY opencv_${module})
  if(OpenCV_INCLUDE_DIR AND OpenCV_${name}_LIBRARY AND OpenCV_CORE_LIBRARY)
    target_sources(${benchmark} PRIVATE ${source})
    target_compile_definitions(${benchmark} PRIVATE WITH_OPENCV)
    target_include_directories(${benchmark} SYSTEM PRIVATE ${OpenCV_INCLUDE_DIR})
    target_link_libraries(${benchmark} PRIVATE ${OpenCV_${name}_LIBRARY} ${OpenCV_CORE_LIBRARY})
  endif()
endfunction()

add_opencv_peer(benchmark_stereo_speed peer_opencv.cpp calib3d)
add_opencv_peer(benchmark_flow_speed peer_dis.cpp video)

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
  target_link_libraries(peer_libsgm PRIVATE viennacl_ext ${LibSGM_LIBRARY} CUDA::cudart_static)
  target_link_libraries(benchmark_stereo_scale PRIVATE peer_libsgm)
  target_link_libraries(benchmark_stereo_speed PRIVATE peer_libsgm)
endif()

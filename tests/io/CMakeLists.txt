add_unit_test(io images.cpp matrix_market.cpp disparity.cpp flow.cpp calibration.cpp geometry.cpp
              picture.cpp recording.cpp tiff_samples.cpp tracks.cpp)
target_link_libraries(test_io PRIVATE viennacl_ext::io)
if(TARGET viennacl_ext::video AND FFMPEG_PROGRAM)
  add_unit_test(video video.cpp)
  target_link_libraries(test_video PRIVATE viennacl_ext::images viennacl_ext::video)
endif()
add_data_test(io_public public_files.cpp)

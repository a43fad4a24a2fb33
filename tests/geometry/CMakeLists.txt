add_unit_test(geometry metres.cpp odometry.cpp pipeline.cpp rectification.cpp
              suitability.cpp trajectory.cpp)
target_link_libraries(test_geometry PRIVATE viennacl_ext::geometry viennacl_ext::parallel)
add_oclgrind_test(geometry_oclgrind geometry @tiny slow)
add_data_test(geometry_public public_rigs.cpp)
if(TARGET opencv::calib3d AND TARGET opencv::video)
  add_data_test(geometry_opencv opencv.cpp)
  target_link_libraries(test_public PRIVATE opencv::calib3d opencv::imgproc opencv::video)
endif()

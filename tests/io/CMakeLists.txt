add_unit_test(io images.cpp matrix_market.cpp disparity.cpp flow.cpp geometry.cpp picture.cpp tracks.cpp)
target_link_libraries(test_io PRIVATE viennacl_ext::io)
add_data_test(io_public public_files.cpp)

add_unit_test(imgproc blobs.cpp components.cpp filters.cpp range.cpp remapper.cpp smoother.cpp)
add_vector_width_tests(imgproc imgproc filters)
add_oclgrind_test(imgproc_oclgrind imgproc spirals:@tiny slow)

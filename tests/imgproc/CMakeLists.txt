add_unit_test(imgproc components.cpp remapper.cpp smoother.cpp)
add_oclgrind_test(imgproc_oclgrind imgproc spirals slow)

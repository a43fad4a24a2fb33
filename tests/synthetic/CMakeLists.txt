add_unit_test(synthetic render.cpp)

add_unit_test(core context.cpp image.cpp program.cpp)
add_unit_test(core_viennacl viennacl_interop.cpp)

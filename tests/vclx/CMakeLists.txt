add_unit_test(vclx command.cpp)
target_link_libraries(test_vclx PRIVATE viennacl_ext::io)
target_compile_definitions(test_vclx PRIVATE VCLX="$<TARGET_FILE:vclx>")
add_dependencies(test_vclx vclx)

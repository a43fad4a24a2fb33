function(refuse reason)
  message(FATAL_ERROR "${reason}. On Debian or Ubuntu, this installs all that the build needs:\n"
          " sudo apt-get install g++ python3-dev libviennacl-dev ocl-icd-opencl-dev libeigen3-dev"
          " libboost-thread-dev libpng-dev libjpeg-dev libtiff-dev libyaml-cpp-dev")
endfunction()

set(components thread_safe parallel calibration images)
foreach(component IN LISTS components)
  viennacl_ext_find_component(${component})
  if(NOT TARGET viennacl_ext::${component})
    refuse("${viennacl_ext_NOT_FOUND_MESSAGE}")
  endif()
endforeach()
list(TRANSFORM components PREPEND viennacl_ext::)

find_package(Python 3.11 QUIET COMPONENTS Interpreter Development.Module)
if(NOT Python_FOUND)
  refuse("Python's headers were not found")
endif()
find_package(nanobind CONFIG REQUIRED)

# Most of the time goes on the library's headers, so there are two units, of about equal weight.
set(images src/cuda.cpp src/depth.cpp src/flow.cpp src/maps.cpp src/pixels.cpp src/points.cpp)
set(rest src/calibration.cpp src/context.cpp src/files.cpp src/interpreter.cpp src/module.cpp
         src/solvers.cpp src/tracking.cpp)
nanobind_add_module(_core NOMINSIZE NB_SUPPRESS_WARNINGS ${images} ${rest})
target_compile_options(nanobind-static PRIVATE -w) # our warnings are for our code
set_target_properties(_core PROPERTIES UNITY_BUILD ON UNITY_BUILD_MODE GROUP)
set_source_files_properties(${images} PROPERTIES UNITY_GROUP images)
set_source_files_properties(${rest} PROPERTIES UNITY_GROUP rest)
target_link_libraries(_core PRIVATE ${components} $<TARGET_NAME_IF_EXISTS:viennacl_ext::video>
                                    $<TARGET_NAME_IF_EXISTS:viennacl_ext::metis>)

nanobind_add_stub(core_stub MODULE _core OUTPUT _core.pyi PYTHON_PATH $<TARGET_FILE_DIR:_core>
                  DEPENDS _core)
add_custom_command(
  OUTPUT parameters.py DEPENDS _core write_parameters.py
  COMMAND ${CMAKE_COMMAND} -E env PYTHONPATH=$<TARGET_FILE_DIR:_core> ${Python_EXECUTABLE}
          ${CMAKE_CURRENT_SOURCE_DIR}/write_parameters.py parameters.py)
add_custom_target(parameter_types ALL DEPENDS parameters.py)

install(TARGETS _core LIBRARY DESTINATION viennacl_ext)
install(FILES ${CMAKE_CURRENT_BINARY_DIR}/_core.pyi ${CMAKE_CURRENT_BINARY_DIR}/parameters.py
        DESTINATION viennacl_ext)

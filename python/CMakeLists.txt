# The package is put together in this folder of the build, which can then go on PYTHONPATH.
set(Python_FIND_UNVERSIONED_NAMES FIRST)  # The python3 that the user runs, and not the newest.
find_package(Python 3.9 REQUIRED COMPONENTS Interpreter Development.Module)
find_package(pybind11 2.9 CONFIG REQUIRED)
set(package ${CMAKE_CURRENT_BINARY_DIR}/cubesim)

Python_add_library(cubesim_python MODULE WITH_SOABI bindings.cpp)
set_target_properties(cubesim_python PROPERTIES OUTPUT_NAME _core LIBRARY_OUTPUT_DIRECTORY ${package}
                                                CXX_VISIBILITY_PRESET hidden)
target_link_libraries(cubesim_python PRIVATE cubesim_api pybind11::headers)
target_compile_definitions(cubesim_python PRIVATE CUBESIM_VERSION="${PROJECT_VERSION}")
# PyTorch brings its own fmt, and neither may call the other's.
target_link_options(cubesim_python PRIVATE LINKER:--exclude-libs,ALL)

file(GLOB files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} cubesim/*.py cubesim/*.pyi cubesim/py.typed)
foreach(file IN LISTS files)
  configure_file(${file} ${file} COPYONLY)
endforeach()

# For setup.py.
install(TARGETS cubesim_python DESTINATION cubesim COMPONENT python EXCLUDE_FROM_ALL)

if(CUBESIM_TESTS AND NOT CUBESIM_SANITIZE)
  file(GLOB tests CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/tests/python/*_test.py)
  foreach(test IN LISTS tests)
    cmake_path(GET test STEM name)
    add_test(NAME Python.${name} COMMAND Python::Interpreter -B -m unittest ${name}
             WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/tests/python)
    set_tests_properties(Python.${name} PROPERTIES ENVIRONMENT_MODIFICATION
                         "PYTHONPATH=set:${CMAKE_CURRENT_BINARY_DIR};PATH=path_list_prepend:${PROJECT_BINARY_DIR}")
  endforeach()
endif()

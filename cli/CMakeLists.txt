cubesim_layer(cli)
target_link_libraries(cubesim_cli PUBLIC cubesim_api cubesim_sim cubesim_plots Boost::program_options fmt::fmt)
target_compile_definitions(cubesim_cli PRIVATE CUBESIM_VERSION="${PROJECT_VERSION}")

add_executable(cubesim main.cpp)
target_link_libraries(cubesim PRIVATE cubesim_cli)
set_target_properties(cubesim PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
